//go:build vm

package vmtest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"archipelago-terminal/internal/display/inspect"
)

var pairingCode = regexp.MustCompile(`^[0-9A-Z]{5}-[0-9A-Z]{5}$`)

// firstDay is by touch alone. The guest has no model to ask, so Codex only opens, and a script does the run.
func firstDay(g guest) {
	const app, config = home + "/Work/ebb", home + "/.config/archy"
	g.t.Cleanup(func() {
		g.run("rm -f " + config + "/agents.toml; archy web disable")
		g.run(`archy session list --json | jq -r '.[] | select(.name | test("^ebb")) | .id' |
			xargs -rn1 archy session end --yes`)
	})
	g.unlockByTouch()
	g.tap("Set up this machine", "Codex sign-in", "With an API key", "API key")
	g.tapOut("fake")
	g.await("grep fake " + home + "/.codex/auth.json")

	g.tap("Home")
	g.awaitHomeAfterSignIn()
	g.tap("Build an app", "The app's name")
	g.tapOut("ebb")
	g.tap("t", "i", "d", "e", "Hide keyboard", "Plain", "Build it")
	g.read("Codex")
	agent := g.session("ebb")

	// The build waits for a file, so the window is sure to die in the middle of it.
	const waitingBuild = `build = ['sh', '-c', 'echo \$\$ >>../builds; until test -e ../built; do sleep 1; done']`
	g.run(`sed -i "/^\[commands\]/a ` + waitingBuild + `" ` + app + "/archy-app.toml")
	g.tap("Preview the app")
	build := g.await("grep . " + home + "/Work/builds")
	g.run("pkill -KILL -u archy-owner -x archy-terminal")
	g.tap("Sign in")
	g.tapOut(passphrase)
	g.run("kill -0 " + build + "; touch " + home + "/Work/built")
	g.tap("Apps", "ebb", "Preview")
	g.awaitPreview()
	g.want("cat "+home+"/Work/builds", build)
	g.tap("Back", "Open the agent")
	g.read("Codex")

	l := g.login(operator, "archy session resume ebb --takeover")
	l.read("Codex")
	g.see("Taken over")
	l.typeKeys("\x02d")
	l.read("keeps running")

	g.tap("Settings", "Tablet", "Turn on")
	var code string
	g.look(func(view inspect.Window) error {
		i := slices.IndexFunc(view.Items, func(item inspect.Item) bool { return pairingCode.MatchString(item.Name) })
		if i < 0 {
			return fmt.Errorf("there is no code among %q", view.Names())
		}
		code = view.Items[i].Name
		return nil
	})
	g.run(asTablet("127.0.0.1:7443", code, agent.ID) + " | grep Codex")
	if now := g.session("ebb"); *now.PID != *agent.PID {
		g.t.Errorf("the agent began as %d, and is %d", *agent.PID, *now.PID)
	}

	g.run("runuser -u archy -- sh -ec 'git -C " + app + " checkout archy-app.toml; mkdir -p " + config + "'")
	g.run(`runuser -u archy -- tee ` + config + `/agents.toml <<'END'
[[agent]]
name = "script"
title = "Script"
command = ["sh", "-c", "echo flow >tide; archy run submit"]
END`)
	g.tap("Runs", "Start a run", "What should be done?", "f", "l", "o", "w", "Hide keyboard")
	g.see("~/Work/ebb") // The form starts where an agent last worked.
	g.tap("More options", "Script", "Start")
	// The form suggests the starter's own tests as the check, so the run lands without asking.
	g.see("Landed on")
	g.want("cat "+app+"/tide", "flow")
	g.screendump("landed")

	g.tap("Usage")
	g.see("Codex")
	g.see("use is unknown")
}

// awaitHomeAfterSignIn waits for the setup tile to go, which moves every control below it.
// Codex saves its key some time before the window learns of the sign-in.
func (g guest) awaitHomeAfterSignIn() {
	g.t.Helper()
	g.look(func(view inspect.Window) error {
		if !view.Offers("Build an app") || view.Offers("Set up this machine") {
			return fmt.Errorf("there is no Home without the setup tile in %q", view.Names())
		}
		return nil
	})
}

// awaitPreview tries again as an owner would, since an emulated Chromium can outlast the helper's patience.
func (g guest) awaitPreview() {
	g.t.Helper()
	g.look(func(view inspect.Window) error {
		if view.Offers("Try again") {
			g.t.Logf("the preview said %q", view.Names())
			g.tap("Try again")
		} else if view.Offers("Rebuild and reload") && !view.Shows("Starting the app") {
			return nil
		}
		return errors.New("the preview is not live")
	})
	g.awaitDrawing("preview")
}
