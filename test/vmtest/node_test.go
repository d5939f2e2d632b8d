//go:build vm

package vmtest

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

const (
	operator   = "archipelago"
	stranger   = "stranger"
	home       = "/var/lib/archipelago/terminal_home"
	passphrase = "open sea"
	// asOperator goes before one command of root's, and saves the seconds that a login takes.
	asOperator = "runuser -u " + operator + " -- "
)

var steps = []struct {
	name string
	run  func(guest)
}{
	{"ColdBoot", coldBoot},
	{"Touch", touchAlone},
	{"Dashboard", visitDashboard},
	{"Logins", offScreen(logins)},
	{"FirstDay", firstDay},
	{"Review", reviewByTouch},
	{"Tools", offScreen(toolsWorkOffline)},
	{"Survival", counterSurvives},
	{"End", offScreen(endRemovesGrandchild)},
	{"MemoryLimit", offScreen(hogDiesAlone)},
	{"ToolsAfterUpgrade", offScreen(toolsWorkOffline)},
	{"Setup", offScreen(setupRunsOnANode)},
	{"SystemChanges", offScreen(sessionsChangeOnlyWhileAllowed)},
	{"Runs", offScreen(runLandsInItsOwnSlice)},
	{"ConfinedRuns", offScreen(runsAreConfined)},
	{"Apps", offScreen(appsRunInPodman)},
	{"ContainerDoctor", offScreen(containersOutliveTheDoctor)},
	{"Uninstall", offScreen(noUninstallReachesTheHome)},
	{"Gateway", offScreen(gatewayIsTheOwners)},
	{"GatewayPort", offScreen(gatewayPortIsReserved)},
	{"Administration", administrationIsTheOperators},
	{"LowSpace", offScreen(lowSpaceWarns)},
	{"Reserve", offScreen(reservePausesWriters)},
	{"Stranger", offScreen(strangerIsRefused)},
	{"Confinement", offScreen(sessionsAreConfined)},
	{"LockedConsole", lockedConsoleStays},
	{"LoginPrompt", failedXOffersALogin},
	{"EnableAndDisable", enableAndDisable},
	{"Firewall", noSessionWithoutTheRule},
	{"Reboot", rebootsOnRequest},
	{"PowerCut", powerCut},
	{"NoGPU", drawsWithoutGPU},
	{"Backup", offScreen(backupSurvivesAReset)},
	{"Removal", removalKeepsSessions},
}

// offScreen suspends the window during a step that does not use it. The toolkit wakes 60 times a second,
// which takes a fifth of an emulated processor.
func offScreen(step func(guest)) func(guest) {
	const signal = "pkill -%s -u archy-owner -x archy-terminal || true" // It may not have started yet.
	return func(g guest) {
		g.run(fmt.Sprintf(signal, "STOP"))
		defer g.run(fmt.Sprintf(signal, "CONT"))
		step(g)
	}
}

// TestNode follows one node from its image to the package's removal. Each step can also run alone.
func TestNode(t *testing.T) {
	g := installedNode(t)
	for _, step := range steps {
		t.Run(step.name, func(t *testing.T) {
			g := guest{g.machine, t}
			defer g.explainFailure(step.name)
			step.run(g)
		})
	}
}

// installedNode returns a node that has booted for the first time since the package went into its image.
func installedNode(t *testing.T) guest {
	dir := os.Getenv(keepVariable)
	if g, running := keptGuest(t, dir); running {
		return g
	}
	keep := dir != ""
	if !keep {
		dir = t.TempDir()
	}
	g := newGuest(t, dir)
	g.buildPackages()
	g.boot(virtioGPU)
	g.installAsImageBuilder()
	g.run("sync")
	g.cutPower()
	g.kept = keep
	g.boot(virtioGPU)
	return g
}

func (g guest) explainFailure(step string) {
	if g.t.Failed() {
		logs := "journalctl -b -n 60 --no-pager -o short-monotonic; tail " + g.home + "/.local/state/archy/helper.log"
		journal, _ := g.try("root", logs, nil)
		g.t.Log(journal)
		g.screendump(step + "-failed")
	}
}

// buildPackages makes two versions of the package, and the window that can say where its controls are.
func (g guest) buildPackages() {
	g.buildPrograms()
	g.host("go", "build", "-ldflags=-s", "-tags", "inspect", "-o", g.file("inspectable"), ".")
	g.host("kiosk/debian/build", g.dir, g.dir, "2")
	// The older one stands for a release with other tools. Only one is large, since emulation unpacks slowly.
	older := testrig.NewHome(g.t)
	older.ServeDownload("mise", "1.0")
	older.Archy("payload", "install", "mise", "--root", g.file("older"))
	g.host("env", "PAYLOAD="+g.file("older"), "kiosk/debian/build", g.dir, g.dir, "1")
}

func (g guest) buildPrograms() {
	g.host("env", "CGO_ENABLED=0", "go", "build", "-o", g.file("archy"), "./cmd/archy")
	g.host("go", "build", "-o", g.file("archy-terminal"), ".")
}

func (g guest) installAsImageBuilder() {
	for _, version := range []string{"1", "2"} {
		g.send(g.file("archipelago-terminal_"+version+"_amd64.deb"), "/opt/"+version+".deb")
	}
	g.send(g.file("install"), "/opt/install")
	g.send(g.file("inspectable"), "/opt/inspectable")
	g.makeNode()
	// The chroot has no /run, so no systemd and no bus, and the data disk is not mounted.
	const install = `unshare --mount sh -ec '
		mount --bind / /mnt; mount --rbind /dev /mnt/dev; mount -t proc proc /mnt/proc
		chroot /mnt /opt/install /opt/2.deb'`
	g.run(install)
	g.want(install, "Archipelago Terminal is already installed 2.")
}

func (g guest) makeNode() {
	g.send("test/vmtest/testdata/touchscreen", "/usr/local/bin/touchscreen")
	g.send("test/vmtest/testdata/make-node", "/opt/make-node")
	g.run("/opt/make-node")
}

// start has the operator start a session that runs a script, and ends it with the test.
func (g guest) start(name, script string) (session wire.Session) {
	g.t.Helper()
	_, err := g.try("root", "cat >/opt/"+name+".sh", strings.NewReader(script))
	g.check(err)
	output := g.run(asOperator + "archy session new --json --name " + name + " -- bash /opt/" + name + ".sh")
	g.check(json.Unmarshal([]byte(output), &session))
	g.t.Cleanup(func() {
		_, _ = g.try("root", "archy session end --yes "+session.ID, nil) // It may be over, or the package gone.
	})
	return session
}

func (g guest) session(ref string) (session wire.Session) {
	g.t.Helper()
	g.check(json.Unmarshal([]byte(g.run("archy session show --json "+ref)), &session))
	return session
}

// counter is a session that writes its pid once, and then counts.
type counter struct {
	guest
	wire.Session
	pid string
}

func (g guest) startCounter(name string) counter {
	g.t.Helper()
	const script = "echo $$ >>%s.pid; sync; while sleep 0.5; do echo $((++n)) >>%[1]s.count; done"
	session := g.start(name, fmt.Sprintf(script, name))
	return counter{g, session, g.await("grep . " + g.home + "/Work/" + name + ".pid")}
}

// stillCounts checks that the one process that was started is alive and at work.
func (c counter) stillCounts() {
	c.t.Helper()
	files := c.home + "/Work/" + c.Name
	c.want("cat "+files+".pid", c.pid)
	c.run("kill -0 " + c.pid)
	c.await(fmt.Sprintf("test $(wc -l <%s.count) -gt %s", files, c.await("wc -l <"+files+".count")))
}

// survived also checks that the helper knows it.
func (c counter) survived(event string) {
	c.t.Helper()
	c.stillCounts()
	if now := c.session(c.ID); !now.State.Live() || fmt.Sprint(*now.PID) != c.pid {
		c.t.Fatalf("after %s the session is %+v, want it live with pid %s", event, now, c.pid)
	}
}

func (g guest) mainPID(unit string) string {
	g.t.Helper()
	return g.run("systemctl show --value --property MainPID " + unit)
}

// awaitWindow returns the pid of the kiosk's window, once that is not the old one.
func (g guest) awaitWindow(old string) string {
	g.t.Helper()
	return g.await("pgrep -u archy-owner -x archy-terminal | grep -vx '" + old + "'")
}
