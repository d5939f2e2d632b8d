//go:build vm

package vmtest

import (
	"errors"
	"fmt"
	"image"
	"time"

	"archipelago-terminal/internal/display/inspect"
)

func coldBoot(g guest) {
	g.awaitWindow("")
	g.await("pgrep -u root -x Xorg")
	time.Sleep(15 * time.Second) // The dashboard's X server asks for the screen as it starts.
	g.want("cat /sys/class/tty/tty0/active", "tty7")
	// Under emulation “Starting…” can stand for some time, so the picture must outlast a pause.
	booted := g.awaitDrawing("cold-boot")
	g.eventually(func() error {
		time.Sleep(45 * time.Second)
		before := booted
		booted = g.awaitDrawing("cold-boot")
		if likeness(before, booted) < 0.999 {
			return errors.New("the screen is still changing")
		}
		return nil
	})

	// The packaged window cannot be read, so its picture is held against that of one that can.
	g.useInspectableWindow()
	g.see("sudo archy owner set-passphrase")
	g.see("10.0.2.15")
	known := g.awaitDrawing("welcome")
	if same := likeness(known, booted); same < 0.999 {
		g.t.Errorf("only %.1f %% of the screen after a cold boot matches the welcome panel", 100*same)
	}
}

// useInspectableWindow restarts the kiosk, locked, with a build that can say where its controls are.
// That build stays installed until the test ends.
func (g guest) useInspectableWindow() {
	const dropIn = "/run/systemd/system/archy-kiosk.service.d"
	g.run(`ln -sf /opt/inspectable /usr/local/bin/archy-terminal; mkdir -p ` + dropIn + `
		printf '[Service]\nEnvironment=` + inspect.SocketVariable + `=/run/archy-kiosk/inspect\n' \
			>` + dropIn + `/inspect.conf
		systemctl daemon-reload; systemctl restart archy-kiosk`)
	g.t.Cleanup(func() { g.run("rm /usr/local/bin/archy-terminal") })
}

func (g guest) unlockByTouch() {
	g.as(operator, "echo "+passphrase+" | sudo archy owner set-passphrase")
	g.useInspectableWindow()
	g.tap("Sign in")
	g.tapOut(passphrase)
	g.await("archy owner status --json | grep '\"locked\": false'")
}

func touchAlone(g guest) {
	g.unlockByTouch()
	g.tap("Terminal")
	g.read("archy@node")
	g.tapOut("touch made")
	g.await("stat -c %U " + home + "/Work/made | grep -x archy")
	g.screendump("terminal")

	session := g.session("Work")
	l := g.login(operator, "archy session resume --takeover")
	l.read("touch made")
	l.typeKeys("echo $$ >resumed\r")
	if shell := g.await("grep . " + home + "/Work/resumed"); shell != fmt.Sprint(*session.PID) {
		g.t.Errorf("over SSH the shell is %s, want the one started by touch, %d", shell, *session.PID)
	}
	l.typeKeys("\x02d")
	l.read("keeps running")
}

func visitDashboard(g guest) {
	g.unlockByTouch()
	// Even unlocked, a dashboard that restarts does not take the screen.
	g.run("systemctl restart archipelago-kiosk")
	g.await("pgrep -u root -x Xorg")
	g.want("sleep 15; cat /sys/class/tty/tty0/active", "tty7")

	g.tap("Dashboard")
	g.see("hold one finger")
	g.tap("Show dashboard")
	g.awaitDashboard()
	middle := image.Pt(640, 400)
	g.touch(middle, time.Second)
	g.want("sleep 4; cat /sys/class/tty/tty0/active", "tty1")
	g.touch(middle, 5*time.Second)
	g.awaitConsole(7)
	g.awaitDrawing("back")

	// With no dashboard, an unlocked screen gives way to the keyboard, and a locked one does not.
	defer g.withoutDashboard()()
	g.run("sleep 3")
	g.press("ctrl-alt-f2")
	g.awaitConsole(2)
	g.run("archy owner lock")
	g.press("ctrl-alt-f7")
	g.awaitConsole(7)
	g.awaitDrawing("locked-again")
	g.press("ctrl-alt-f2")
	g.want("sleep 5; cat /sys/class/tty/tty0/active", "tty7")
}

func (g guest) awaitDashboard() {
	g.t.Helper()
	g.eventually(func() error {
		picture := g.screendump("dashboard")
		blue := share(picture, func(x, y int) bool {
			red, _, blue, _ := picture.At(x, y).RGBA()
			return red == 0 && blue == 0xffff
		})
		if blue < 0.9 {
			return fmt.Errorf("%.0f %% of the screen is the stand-in's blue", 100*blue)
		}
		return nil
	})
}

func enableAndDisable(g guest) {
	const status = "archy kiosk status --json | tr -d ' \n\"'"
	g.refused(operator, "archy kiosk disable", "needs root")
	g.as(operator, "sudo archy kiosk disable")
	g.awaitDashboard()
	g.run("/opt/install /opt/1.deb")
	g.want(status, "{enabled:false,running:false,front:terminal,showing:dashboard,dashboard:true}")

	g.as(operator, "sudo archy kiosk enable --front dashboard")
	g.want("sleep 10; "+status, "{enabled:true,running:true,front:dashboard,showing:dashboard,dashboard:true}")
	g.touch(image.Pt(100, 100), 5*time.Second)
	g.awaitWindow("")
	g.awaitDrawing("from-behind")
	g.as(operator, "sudo archy kiosk enable --front terminal")
	g.want(status, "{enabled:true,running:true,front:terminal,showing:terminal,dashboard:true}")
}

func drawsWithoutGPU(g guest) {
	g.run("mkdir -p /etc/archipelago; echo ARCHIPELAGO_KIOSK_SCALE=1.25 >/etc/archipelago/kiosk-display.conf; sync")
	g.cutPower()
	g.boot(noGPU)
	g.run("grep modesetting /etc/X11/xorg.conf.d/20-archipelago-kiosk-tearfree.conf")
	g.run("test ! -e /dev/dri")
	g.want("grep -z FYNE_SCALE /proc/"+g.awaitWindow("")+"/environ | tr -d '\\0'", "FYNE_SCALE=1.25")
	g.useInspectableWindow()
	g.see("10.0.2.15")
	g.look(func(view inspect.Window) error {
		if view.Size != image.Pt(1024, 768) {
			return fmt.Errorf("the window is %v, and does not fill the framebuffer", view.Size)
		}
		return nil
	})
	g.awaitDrawing("no-gpu")
}
