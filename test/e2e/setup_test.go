package e2e

import (
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/machine"
	"archipelago-terminal/test/testrig"
)

func TestSetupByPointerAloneEndsWithCodexAnswering(t *testing.T) {
	d := newDesk(t)
	model := d.home.InstallCodex()
	d.must(d.helper().SetComfort(t.Context(), wire.Comfort{TouchKeyboard: new(true)}))
	d.open("--screen", "setup", "--size", "1280x800")
	step := func(title string, taps ...string) {
		t.Helper()
		d.See(title)
		d.SeeNo("Loading…")
		d.Screenshot(strings.Fields(title)[1])
		for _, name := range taps {
			d.Tap(name)
		}
	}
	d.Tap("Show all steps")
	d.Tap("Keyboard")
	step("Step 1 of", "Save")
	network := "Skip"
	if len(machine.Addresses()) > 0 {
		network = "Check"
	}
	step("Step 2 of", network)
	step("Step 3 of", "Keep these")
	step("Step 4 of", "Save")
	step("Step 5 of", "Your name")
	d.Spell("al\n")
	d.Tap("Save")
	d.See("“Email” needs an answer")
	d.Tap("Email")
	d.Spell("a@b\n")
	step("Step 6 of", "Neovim", "Save")
	step("Step 7 of", "Set up the shell")
	step("Step 8 of", "Skip")
	step("Step 9 of", "With your phone", "Sign in")
	d.fits("device-code", testrig.DeviceCode)
	d.Tap("Cancel")
	d.See("Cancelled")
	d.Tap("With an API key")
	d.Tap("API key")
	d.Spell("fakekey\n")
	step("Step 10 of", "Save")
	step("Step 11 of", "Save")
	step("Step 12 of", "Design a page", "Start")
	d.Read(testrig.ModelAnswer)
	d.Screenshot("answered")
	d.must(model.Heard("Bearer fakekey", "Design a start page"))
	d.waitForFile(".gitconfig", containing("name = al"))
	d.waitForFile(".gitconfig", containing("a@b"))
}

func TestAppsSignsInAndDrivesTheNodeAndSystemLendsThatToSessions(t *testing.T) {
	d := newDesk(t)
	node := d.home.NewNode(testrig.NodeState{Password: "harbour"})
	d.open("--screen", "apps", "--size", "1440x900")
	d.Tap("Sign in to the node")
	d.waitForFocus("Dashboard password")
	d.Type("harbour\n")
	d.See("Healthy")
	d.Screenshot("apps")
	d.Tap("lnd")
	d.Tap("Show its log")
	d.fits("log", "synced to tip")
	d.Key("Escape")
	d.Tap("lnd")
	d.Tap("Start it")
	d.See("has begun to start lnd")
	if got := node.Params("package.start"); got != `{"id":"lnd"}` {
		t.Errorf("the node was sent %s", got)
	}
	d.Tap("Settings")
	d.Tap("System")
	d.Tap("Allow for 15 min")
	d.Tap("Allow")
	d.See("for 15 more min")
	d.Tap("Stop allowing")
	d.SeeNo("more min")
}
