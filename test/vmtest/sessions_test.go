//go:build vm

package vmtest

import (
	"fmt"
	"strings"

	"archipelago-terminal/api/wire"
)

func counterSurvives(g guest) {
	c := g.startCounter("counter")
	g.run("grep -q '/archy.slice/archy-.*slice/' /proc/" + c.pid + "/cgroup")

	helperRestarts := []string{
		"systemctl restart archy-helper", "systemctl kill --signal KILL archy-helper", "archy helper stop",
	}
	for _, restart := range helperRestarts {
		old := g.mainPID("archy-helper")
		g.run(restart)
		g.await("test ! -e /proc/" + old)
		c.survived(restart)
	}

	window := g.awaitWindow("")
	windowRestarts := []string{"systemctl restart archy-kiosk", "kill -KILL $(pgrep -u archy-owner -x archy-terminal)"}
	for _, restart := range windowRestarts {
		g.run(restart)
		window = g.awaitWindow(window)
		g.want("pgrep -c -u archy-owner -x Xorg", "1")
		c.survived(restart)
	}

	login := g.login(operator, "archy session resume counter")
	g.await("archy session show counter | grep -w running")
	g.run("loginctl terminate-user " + operator)
	login.awaitEnd()
	g.await("archy session show counter | grep -w detached")
	c.survived("a logout")

	miseVersions := map[string]string{"1": "1.0", "2": pinned(g, "mise")}
	for _, version := range []string{"1", "2"} {
		old := g.mainPID("archy-helper")
		g.run("/opt/install /opt/" + version + ".deb")
		g.want("dpkg-query --show --showformat '${Version}' archipelago-terminal", version)
		g.await("test ! -e /proc/" + old)
		g.want("readlink /var/lib/archipelago-terminal/payload/mise/current", miseVersions[version])
		window = g.awaitWindow(window)
		c.survived("installing version " + version)
	}
}

func endRemovesGrandchild(g guest) {
	bystander := g.startCounter("bystander")
	g.start("parent", `sleep 3
		(trap '' HUP TERM; env -i setsid bash -c 'echo $$ >grandchild; exec sleep 9999' &)
		sleep 9999`)
	grandchild := g.await("grep . " + home + "/Work/grandchild")
	slice := g.run("dirname $(cut -d: -f3 /proc/" + grandchild + "/cgroup)")
	g.run("test -d /sys/fs/cgroup" + slice)
	g.as(operator, "archy session end parent --yes")
	g.run("test ! -e /proc/" + grandchild)
	g.await("test ! -d /sys/fs/cgroup" + slice)
	bystander.survived("ending another session")
}

func hogDiesAlone(g guest) {
	bystander := g.startCounter("neighbour")
	config := home + "/.config/archy/config.toml"
	g.run(`printf '[limits]\nmemory_mb = 128\n' >` + config)
	defer g.run("rm " + config)
	helper := g.mainPID("archy-helper")
	session := g.start("hog", `sleep 9999 & echo $! >sibling
		sleep 3
		python3 -c 'print(len(b"x" * (400 << 20)))'; echo $? >hog.status
		wait`)
	if status := g.await("grep . " + home + "/Work/hog.status"); status != "137" {
		g.t.Errorf("the process that took 400 MiB exited with %s, want 137", status)
	}
	g.run("sleep 5; kill -0 $(cat " + home + "/Work/sibling)")
	if now := g.session("hog"); !now.State.Live() || *now.PID != *session.PID {
		g.t.Errorf("its session is %+v, want it live as before", now)
	}
	g.want("systemctl show --value --property MainPID archy-helper", helper)
	bystander.survived("another session's memory limit")
}

func lowSpaceWarns(g guest) {
	g.run("archy helper status")
	g.want("findmnt -no SOURCE --target "+home+"; stat -c '%U %a' "+home, "/dev/vdb\narchy 700")
	g.want("archy helper status | grep -c 'is free' || true", "0")
	g.run("fallocate -l $(($(df --output=avail -B1 /dev/vdb | tail -1) - 20000000)) /var/lib/archipelago/filler")
	defer g.run("rm /var/lib/archipelago/filler")
	g.want("archy helper status | grep -c 'Only .* is free'", "1")
}

func powerCut(g guest) {
	c := g.startCounter("victim")
	// The power goes while the helper is writing.
	g.run(`systemd-run --quiet bash -c '
		while archy session pin victim && archy session unpin victim; do echo >>/run/writes; done'`)
	g.await("test $(wc -l </run/writes) -ge 3")
	g.cutPower()
	g.boot(virtioGPU)

	if after := g.session(c.ID); after.State != wire.Interrupted || after.PID != nil {
		g.t.Errorf("after the power cut the session is %+v, want it interrupted", after)
	}
	g.wantWholeDatabase()
	g.awaitWindow("")
	g.want("pgrep -c -u archy 'tmux|bash' || true", "0")
	g.want("cat "+home+"/Work/victim.pid", c.pid)

	g.as(operator, "archy session reopen victim")
	g.want(fmt.Sprintf("sleep 3; cat %s/Work/victim.pid", home), c.pid)
}

func (g guest) wantWholeDatabase() {
	g.t.Helper()
	database := g.home + "/.local/state/archy/archy.db"
	g.want("runuser -u archy -- sqlite3 -readonly "+database+" 'PRAGMA integrity_check'", "ok")
}

func removalKeepsSessions(g guest) {
	c := g.startCounter("stayer")
	const checksum = "cd " + home + "; sha256sum .bashrc Work/stayer.pid; stat -c '%U %a' . Work"
	g.run("echo '# mine' >>" + home + "/.bashrc")
	before := g.run(checksum)
	for _, removal := range []string{"--remove", "--purge"} {
		g.run("dpkg " + removal + " archipelago-terminal; test ! -e /usr/bin/archy")
		c.stillCounts()
		g.want(checksum, before)
		g.await("! pgrep -u archy-owner -x Xorg")
		if greeting := g.as(operator, "bash -lic true 2>&1"); strings.Contains(greeting, "archy") {
			g.t.Errorf("after dpkg %s a login prints %q", removal, greeting)
		}
		g.run("test ! -L /usr/bin/codex; /opt/install /opt/1.deb")
		c.survived("dpkg " + removal + " and a new install")
		g.want("systemctl is-enabled archy-kiosk", "enabled")
	}
}
