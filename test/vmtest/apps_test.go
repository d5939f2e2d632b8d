//go:build vm

package vmtest

import "path/filepath"

const debianImage = "localhost/debian-tools:1"

// withSQL defines sql, whose query comes from outside the container, through its port and with its password.
const withSQL = `sql() {
		podman run --rm --network host ` + debianImage + ` psql "$url" --quiet --tuples-only --no-align --command "$1"
	}
	cd tide
	`

// appsRunInPodman works as a session does: without root, and inside its account's mount namespace.
func appsRunInPodman(g guest) {
	g.send(filepath.Join(g.base, "image.tar"), "/opt/image.tar")
	g.wantInSession(`podman import --change 'CMD start-database' --change 'STOPSIGNAL SIGINT' \
			/opt/image.tar `+debianImage+` >/dev/null
		archy app new tide --starter plain
		echo made`, "made")

	g.wantInSession(withSQL+`url=$(archy dev db start postgres --image `+debianImage+`)
		echo "$url" >../url
		sql "CREATE TABLE tide AS SELECT 'ebb'"
		podman ps --format '{{.Ports}}' | cut -d: -f1`, "127.0.0.1")

	// The session that started it has ended, and the node's doctor has run.
	g.run("systemctl start archipelago-doctor.service")
	g.wantInSession(withSQL+`url=$(cat ../url)
		test "$(sql 'TABLE tide')" = ebb
		archy dev db stop postgres
		archy dev db list | grep -q stopped
		url=$(archy dev db start postgres)
		test "$url" = "$(cat ../url)"
		sql 'TABLE tide'`, "ebb")
	g.databaseComesBackFromABackup()

	g.wantInSession(`podman build --quiet --pull=never --build-arg BASE=`+debianImage+` \
			--tag localhost/tide:1 tide >/dev/null
		echo built`, "built")
	g.wantInSession(`mkdir data; podman unshare chown 1000:1000 data
		podman run --detach --name tide --read-only --cap-drop all --security-opt no-new-privileges --memory 256m \
			--publish 127.0.0.1:8400:8080 --volume "$PWD/data:/data" localhost/tide:1 >/dev/null
		curl -fsS --retry 60 --retry-all-errors --retry-delay 2 --json '{"title":"Rope"}' \
			http://127.0.0.1:8400/api/items >/dev/null 2>&1
		grep -q Rope data/data.json
		podman exec tide wget -qO- http://127.0.0.1:8080/healthz
		podman rm --force tide >/dev/null`, `{"status":"ok"}`)
}

// databaseComesBackFromABackup backs up the running database, erases it, and finds its row again.
func (g guest) databaseComesBackFromABackup() {
	const repository, records = "/var/tmp/database-backup", home + "/.local/share/archy/databases"
	defer g.run("rm -rf " + repository)
	g.run(withPassphrase + "archy backup create --once --to " + repository)
	g.want("ls "+records+" | grep -vc '.json$' || true", "0")
	g.wantInSession(withSQL+`url=$(cat ../url)
		sql "INSERT INTO tide VALUES ('after the backup')"
		archy dev db stop postgres --delete-data --yes >/dev/null
		podman volume ls --quiet | wc -l`, "0")
	g.run(withPassphrase + "archy backup restore --yes --from " + repository + " --workspace " + records)
	g.wantInSession(withSQL+`url=$(archy dev db start postgres)
		rows=$(sql 'TABLE tide')
		archy dev db stop postgres >/dev/null
		echo "rows: $rows"`, "rows: ebb")
}
