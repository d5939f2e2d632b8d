//go:build vm

package vmtest

import "strings"

// startContainer leaves a container running that ends as soon as its monitor passes on a signal.
const startContainer = `mkdir -p tiny/bin; cp /bin/busybox tiny/bin
	tar -C tiny -c . | podman import - localhost/tiny >/dev/null 2>&1
	podman run --detach --replace --name waiter --pull=never --network none localhost/tiny \
		/bin/busybox sh -c 'trap exit TERM; while :; do sleep 5; done' >/dev/null
	`

// containersOutliveTheDoctor also runs a container as another account, to show that the stand-in does end those.
func containersOutliveTheDoctor(g guest) {
	g.run("systemctl is-active archipelago-doctor.timer; loginctl enable-linger " + stranger)
	defer g.run("loginctl disable-linger " + stranger)
	g.start("container", "set -e\n"+startContainer+
		"podman inspect --format '{{.State.Pid}}' waiter >container.pid; podman exec waiter /bin/busybox sleep 9999")
	container := g.await("grep . " + home + "/Work/container.pid")
	command := g.await("pgrep -u archy -fx '/bin/busybox sleep 9999'")
	g.as(stranger, startContainer)

	g.run("systemctl start archipelago-doctor.service")
	g.await("! pgrep -u " + stranger + " -x conmon")
	g.run("sleep 10; kill -0 " + container + "; kill -0 " + command)
	g.wantFinding("containers", "ok: ")
	// The monitor still does its work: it reports the exit, and has Podman clean up.
	g.run("kill " + container)
	g.wantInSession(`podman wait waiter >/dev/null; podman rm waiter >/dev/null
		podman run --rm --pull=never --network none localhost/tiny /bin/busybox sh -c 'exit 7' || echo $?`, "7")

	// A container that goes round the monitor is in danger, and the doctor says so.
	g.run("systemctl stop archipelago-doctor.timer")
	defer g.run("systemctl start archipelago-doctor.timer")
	g.start("exposed", `podman --conmon /usr/bin/conmon \
		run --rm --pull=never --network none localhost/tiny /bin/busybox sleep 9999`)
	exposed := g.await("pgrep -u archy -fx '/bin/busybox sleep 9999'")
	g.wantFinding("containers", "warn: ")
	g.run("kill -KILL " + exposed)
}

func noUninstallReachesTheHome(g guest) {
	g.wantInSession("echo kept >precious; echo $HOME", home)
	g.run("uninstall-app terminal; uninstall-app archy-terminal")
	g.refused("root", "uninstall-app "+strings.TrimPrefix(home, "/var/lib/archipelago/"), "Invalid app id")
	g.want("cat "+home+"/Work/precious", "kept")
}
