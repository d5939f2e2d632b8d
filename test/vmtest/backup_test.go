//go:build vm

package vmtest

import "strings"

const (
	backupDisk       = "/media/archy"
	backupRepository = backupDisk + "/archy-backup"
	withPassphrase   = "RESTIC_PASSWORD='high and dry' "
)

// workInProgress leaves uncommitted work, a finished run, and a Codex that has a key but no model to reach.
const workInProgress = `mkdir -p ~/.config/archy ~/.codex ~/.cache project; cd project; echo one >file
echo 'echo two >file; archy run submit' >~/agent.sh
printf '[[agent]]\nname = "script"\ncommand = ["sh", "%s/agent.sh"]\n' ~ >~/.config/archy/agents.toml
archy run init; archy run start --unconfined --agent script --check 'grep two file' Count on
until archy run list | grep done; do sleep 2; done
echo uncommitted >notes; echo cached >~/.cache/file
echo '{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}' >~/.codex/auth.json
cat >~/.codex/config.toml <<END
model_provider = "absent"
check_for_update_on_startup = false
[model_providers.absent]
name = "absent"
base_url = "http://127.0.0.1:18080/v1"
wire_api = "responses"
requires_openai_auth = true
[projects."$PWD"]
trust_level = "trusted"
END`

// resetHome does to the home what a factory reset and the next boot do.
func (g guest) resetHome() {
	g.run(`manager=user@$(id -u archy).service
		systemctl stop archy-helper.service $manager
		rm -rf ` + g.home + `
		systemctl restart archy-account.service
		systemctl start $manager archy-helper.service`)
}

// plugInBackupDisk attaches a labelled disk, which the package mounts by itself.
func (g guest) plugInBackupDisk() {
	g.run("losetup --find /opt/backup.img")
	g.await("mountpoint " + backupDisk + "; archy backup status | grep " + backupRepository)
}

func (g guest) unplugBackupDisk() {
	g.run(`systemctl stop archy-backup-disk.service
		losetup --detach $(losetup --associated /opt/backup.img | cut -d: -f1)`)
	g.await("test ! -e /dev/disk/by-label/ARCHYBACKUP")
}

func (g guest) failsWith(command, reason string) {
	g.t.Helper()
	if output, err := g.try("root", command, nil); err == nil || !strings.Contains(output, reason) {
		g.t.Errorf("%s printed %q (%v), want a failure with %q", command, output, err, reason)
	}
}

func backupSurvivesAReset(g guest) {
	project := g.home + "/Work/project"
	g.resetHome()
	g.run("truncate --size 48M /opt/backup.img; mkfs.ext4 -q -L ARCHYBACKUP /opt/backup.img")
	g.plugInBackupDisk()
	g.t.Cleanup(func() {
		g.resetHome()
		g.unplugBackupDisk()
	})
	g.wantInSession(workInProgress, "")
	talk := g.run("archy agent --json --dir " + project + " -- about apples | jq -r .id")
	conversation := g.await("archy session show --json " + talk + " | jq -r '.agent.conversation // empty' | grep .")
	g.await("grep -rl 'about apples' " + g.home + "/.codex/sessions")

	const records = `archy run list --json | jq -c '.. | objects | select(.goal) | [.id, .state]'
		archy session list --json | jq -r '.[].id' | sort`
	files := "cd " + project + "; find . -type f -printf '%p %m %u %T@ ' -exec sha256sum {} ';' | sort | sha256sum"
	recordsBefore, filesBefore := g.run(records), g.run(files)
	g.run(withPassphrase + "archy backup create --to " + backupRepository)
	g.failuresLeaveBackupsGood()

	g.resetHome()
	g.want("archy session list --json; test ! -e "+project, "[]")
	g.run(withPassphrase + "archy backup restore --yes --from " + backupRepository)
	g.want(files, filesBefore)
	g.want(records, recordsBefore)
	g.run("test ! -e " + g.home + "/.codex/auth.json -a ! -e " + g.home + "/.cache/file")

	g.wantInSession(`echo '{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}' >~/.codex/auth.json`, "")
	g.run("archy agent resume " + talk)
	g.await("archy session capture " + talk + " | grep 'about apples'")
	const resumed = "jq -r '.agent | select(.running) | .conversation'"
	g.await("archy session show --json " + talk + " | " + resumed + " | grep -x " + conversation)
}

// failuresLeaveBackupsGood fails in each way. The restore that follows proves the first backup good.
func (g guest) failuresLeaveBackupsGood() {
	g.failsWith("RESTIC_PASSWORD=wrong archy backup create", "not the passphrase")

	g.unplugBackupDisk()
	g.failsWith("archy backup create", "is missing")
	g.run("archy helper status | grep 'The last backup failed'")
	g.plugInBackupDisk()

	large := g.home + "/Work/large"
	g.run("truncate --size 100G " + large)
	g.failsWith(`archy backup create & client=$!
		until archy backup status | grep -q 'Backing up'; do sleep 1; done
		kill -KILL $(systemctl show --value --property MainPID archy-helper.service)
		wait $client`, "was interrupted")

	g.run("head --bytes 8M /dev/urandom >" + large)
	const free = "$(df --output=avail -B1 " + backupDisk + " | tail -1)"
	g.run("fallocate --length $((" + free + " - 500000)) " + backupDisk + "/filler")
	g.failsWith("archy backup create", "is full")
	g.run("rm " + large)
	g.want("archy backup list --json | jq length", "1")
}

func reservePausesWriters(g guest) {
	const filler = "/var/lib/archipelago/filler"
	const free = "$(df --output=avail -B1 /dev/vdb | tail -1)"
	quiet := g.start("quiet", "sleep 9999")
	reserve := g.run("archy disk status --json | jq .reserve")
	g.run("fallocate --length $((" + free + " - " + reserve + " - 4000000)) " + filler)
	g.t.Cleanup(func() { g.run("rm -f " + filler + " " + g.home + "/Work/hog") })
	g.want("archy disk status --json | jq -r .level", "low")

	hog := g.start("hog", "while sleep 0.1; do head --bytes 1M /dev/zero >>hog; done")
	g.await("archy disk status --json | jq -r '.paused[].name' | grep -x hog")
	size := g.run("stat --format %s " + g.home + "/Work/hog")
	g.failsWith("archy disk resume", "still nearly full")
	g.run("archy welcome | grep 'Paused “hog”'; test " + free + " -gt $((" + reserve + " / 2))")
	g.want("stat --format %s "+g.home+"/Work/hog", size)
	if g.session(quiet.ID).Paused || !g.session(hog.ID).Paused {
		g.t.Error("the wrong session is paused")
	}

	g.run("rm " + filler + "; archy disk resume")
	g.await("test $(stat --format %s " + g.home + "/Work/hog) -gt " + size)
	g.run("archy session end --yes hog")
}
