package gui

import (
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
)

func TestAppsFollowsTheHealthOfTheNodesApps(t *testing.T) {
	guitest.Run(t, "health", func(w *guitest.Window) {
		d := newDesk(w)
		wantChanges := d.recordChanges(guitest.System())
		d.open(Apps)
		d.See("Bitcoin Knots", "Healthy", "Unhealthy", "lnd", "Stopped")
		d.Tap("lnd")
		d.SeeNo("Stop it")
		d.Tap("Start it")
		wantChanges("app start [lnd]")
		d.Tap("Bitcoin Knots", "Stop it")
		wantChanges()
		d.Tap("Stop")
		wantChanges("app stop [bitcoin]")

		d.owner.Fail("Perform", wire.Errorf(wire.Unavailable, "The node's backend is down."))
		time.Sleep(installedRefresh)
		d.See("The node's backend is down", "Tide table")
		d.SeeNo("Healthy")
	})
}

func TestAppsAsksForTheNodesPasswordOnlyOnATap(t *testing.T) {
	guitest.Run(t, "signed out", func(w *guitest.Window) {
		d := newDesk(w)
		d.owner.Fail("Perform", wire.Errorf(wire.SignIn, "The node needs the dashboard's password for that."))
		d.owner.Answer("Unlock", "")
		d.owner.Answer("State", wire.Lock{})
		d.open(Apps)
		d.SeeNo("Dashboard password", "The node has no apps")
		d.Fits()
		d.Tap("Sign in to the node")
		d.Type("harbour")
		d.recordChanges(guitest.System())
		d.Tap("Sign in")
		d.See("Bitcoin Knots")
	})
}

func TestInstallingOnThisNodeAsksForNoAddress(t *testing.T) {
	guitest.Run(t, "here", func(w *guitest.Window) {
		d := newDesk(w)
		wantChanges := d.recordChanges(guitest.System())
		d.open(Apps)
		d.window.options.Demo = true // It stops short of the terminal, which a bubble cannot wait on.
		install := installation{w: d.window, back: Apps}

		d.window.state.node.SSH = false
		install.askHere("ada")
		d.See("Install on this node", "Installing needs SSH")
		d.SeeNo("user@node.local")
		d.Fits()
		d.Tap("Turn SSH on")
		wantChanges("ssh on []")
		d.Tap("Cancel")

		d.window.state.node.SSH = true
		install.askHere("ada")
		d.Tap("See the plan")
		d.See("A demo installs nothing")
		wantChanges()
		d.Tap("Use another node")
		d.See("user@node.local")
	})
}

func TestGitsNameIsOfferedWhereCommitsAreMade(t *testing.T) {
	const offer = "Give your name"
	answerName := func(d *desk, name string) {
		field := wire.Field{Name: "name", Label: "Your name", Kind: wire.TextField, Required: true, Value: name}
		d.helper.Answer("StepForm", wire.Form{Action: "Save", Fields: []wire.Field{field}})
	}
	guitest.Run(t, "known", func(w *guitest.Window) {
		d := newDesk(w)
		answerName(d, "Ada")
		d.open(Apps)
		d.Tap("Tide table")
		d.SeeNo(offer)
	})
	guitest.Run(t, "declined", func(w *guitest.Window) {
		d := newDesk(w)
		answerName(d, "")
		d.helper.Answer("SkipStep", "")
		d.open(Apps)
		d.Tap("Tide table")
		d.Fits()
		d.Tap("Not now")
		d.SeeNo(offer)
	})
	guitest.Run(t, "leads back to what was typed", func(w *guitest.Window) {
		d := newDesk(w)
		answerName(d, "")
		d.open(Apps)
		d.Tap("Work on Archipelago", "What do you want to change?")
		d.Type("Mend the clock")
		d.Tap(offer)
		d.See("Your name")
		d.Tap("Close this step")
		d.wantScreen(Apps)
		if field, isField := d.Stage.Focused().(*kit.Field); !isField || field.Text != "Mend the clock" {
			d.T.Errorf("the focus is on %+v", d.Stage.Focused())
		}
	})
}
