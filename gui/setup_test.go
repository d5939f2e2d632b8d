package gui

import (
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
)

func TestWhatIsLeftOfTheFirstPath(t *testing.T) {
	online := wire.Node{Addresses: []string{"192.0.2.10"}}
	withAgent := []wire.Session{{Agent: &wire.SessionAgent{}}}
	taskDone := wire.Step{ID: taskStep, State: wire.StepDone}
	signIn := func(state wire.StepState, lapsed bool) wire.Step {
		return wire.Step{ID: signInStep, State: state, Lapsed: lapsed}
	}
	cases := map[string]struct {
		state state
		want  []string
	}{
		"a new machine":   {state{}, []string{"Network", "Codex sign-in", "First task"}},
		"with a cable":    {state{node: online}, []string{"Codex sign-in", "First task"}},
		"with a shell":    {state{node: online, sessions: []wire.Session{{}}}, []string{"Codex sign-in", "First task"}},
		"another's agent": {state{node: online, sessions: withAgent}, nil},
		"forgotten agent": {state{node: online, steps: []wire.Step{taskDone}}, nil},
		"declined": {
			state{steps: []wire.Step{signIn(wire.StepSkipped, false)}},
			[]string{"Network", "First task"},
		},
		"signed out again": {
			state{node: online, steps: []wire.Step{signIn(wire.StepPending, true), taskDone}},
			[]string{"Codex sign-in"},
		},
	}
	for name, c := range cases {
		if got := c.state.firstPathLeft(); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q are left, want %q", name, got, c.want)
		}
	}
}

// answerSteps gives the helper a pending step before and after the sign-in, which is in some state.
func (d *desk) answerSteps(signIn wire.StepState) {
	d.helper.Answer("Setup", []wire.Step{
		{ID: "git", Title: "Git identity", State: wire.StepPending},
		{ID: signInStep, Title: "Codex sign-in", State: signIn},
		{ID: "hooks", Title: "Agent hooks", State: wire.StepPending},
	})
}

func TestTheFirstPathLeadsFromTheNetworkToHome(t *testing.T) {
	guitest.AtEachTextSize(t, func(t *testing.T) {
		guitest.Run(t, "path", func(w *guitest.Window) {
			d := newEmptyDesk(w)
			d.helper.Answer("Node", wire.Node{Name: "harbour"})
			d.helper.Answer("StepForm", wire.Form{Action: "Install and sign in"})
			d.helper.Answer("StartStep", "ticket")
			d.helper.Answer("StepOutcome", wire.Step{ID: signInStep, State: wire.StepDone})
			d.answerSteps(wire.StepPending)
			d.open(Setup)
			d.See("Network", "Codex sign-in", "First task", "Connect")
			d.SeeNo("Git identity", "Give a task")

			d.helper.Answer("Node", guitest.Node())
			time.Sleep(networkRefresh)
			d.See("This machine has the address")
			d.Fits()
			d.Tap("Sign in")
			d.See("Step 2 of 3")

			d.answerSteps(wire.StepDone)
			d.Tap("Install and sign in")
			d.window.reload()
			d.SeeNo("Agent hooks")
			d.Tap("Give a task")
			d.wantScreen(Home)
		})
	})
}

func TestAShortScreenShowsAllOfASignInsQRCode(t *testing.T) {
	guitest.Run(t, "device", func(w *guitest.Window) {
		d := newDesk(w)
		progress := &wire.Progress{What: "Enter the code", Code: "TIDE-40404", Link: "https://example.org/device"}
		d.helper.Answer("Setup", []wire.Step{
			{ID: signInStep, Title: "Codex sign-in", State: wire.StepRunning, Progress: progress},
		})
		d.open(Setup)
		d.Tap("Sign in")
		d.See(progress.Code, progress.Link)
		d.Fits()

		d.Resize(fyne.NewSize(800, 480))
		d.Settle()
		p, _ := frontPage[*setupPage](d.window)
		code := kit.Find(d.Stage.View, p.open.progress.qr.Objects[0])
		if page := kit.Find(d.Stage.View, p.scroller); code.End().Y > page.End().Y {
			d.T.Errorf("the code ends at %v, and the page at %v", code.End(), page.End())
		}
	})
}

func TestTheFullListLeadsFromStepToStep(t *testing.T) {
	guitest.Run(t, "list", func(w *guitest.Window) {
		d := newDesk(w)
		d.helper.Answer("SkipStep", "")
		d.answerSteps(wire.StepDone)
		d.open(Setup)
		d.Tap("Show all steps")
		d.Fits()
		d.Tap("Git identity")
		d.See("Step 1 of 3")
		d.Tap("Skip")
		d.See("Step 3 of 3", "Agent hooks")
	})
}
