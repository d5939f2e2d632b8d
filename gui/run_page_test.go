package gui

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
)

// openBuiltRun opens the sample run that is ready to land.
func (d *desk) openBuiltRun() {
	d.open(Runs)
	d.window.openRun(guitest.BuiltRun().ID)
	d.Settle()
}

// runActions returns the verb and the digest of each action that the helper has been sent.
func (d *desk) runActions() (actions []string) {
	for _, args := range d.helper.Calls("ActOnRun") {
		action := decoded[wire.RunAction](args[1])
		actions = append(actions, fmt.Sprint(action.Action, " ", action.Decision.Digest, " ", action.Decision.Ruling))
	}
	return actions
}

func TestEachStateOfARunFits(t *testing.T) {
	never := func(ctx context.Context, method string) error {
		if method == "Run" {
			<-ctx.Done()
		}
		return ctx.Err()
	}
	states := []struct {
		name    string
		prepare func(*desk)
		taps    []string
		shows   []string
	}{
		{
			"summary",
			nil,
			nil,
			[]string{"Ready for review", "The API now", "Tests passed", "Leap seconds", "src/api.ts"},
		},
		{"changes", nil, []string{"src/api.ts"}, []string{"8443", "Approve and land"}},
		{"details", nil, []string{"Details"}, []string{"sealed as 77aa01", "Approve and land"}},
		{"refusal", nil, []string{"Request changes"}, []string{"Go back to Build"}},
		{"loading", func(d *desk) { d.interceptWith(never) }, nil, []string{"Loading…"}},
		{"failed", func(d *desk) { d.helper.Fail("Run", errNoRoom) }, nil, []string{"The disk is full", "Try again"}},
	}
	guitest.AtEachTextSize(t, func(t *testing.T) {
		for _, state := range states {
			guitest.Run(t, state.name, func(w *guitest.Window) {
				d := newDesk(w)
				if state.prepare != nil {
					state.prepare(d)
				}
				d.openBuiltRun()
				d.Tap(state.taps...)
				d.See(state.shows...)
				d.Fits()
			})
		}
	})
}

func TestARunIsReviewedAndLandedInThreeTapsFromHome(t *testing.T) {
	guitest.Run(t, "story", func(w *guitest.Window) {
		d := newDesk(w)
		d.helper.Answer("List", []wire.Session{})
		d.helper.Answer("Runs", wire.RunList{Runs: []wire.RunSummary{guitest.BuiltRun().RunSummary}})
		d.open(Home)
		d.Tap("Review")
		d.SeeNo("77aa01", "Visit", "delivery", "Accepted")
		d.Tap("src/api.ts")
		d.See("8443")
		d.Tap("Approve and land")
		if got, want := d.runActions(), []string{"shown 77aa01 ", "decide 77aa01 approved"}; !slices.Equal(got, want) {
			d.T.Errorf("the helper got %q, want %q", got, want)
		}
		wantRequests(d, "Change", wire.ChangeRequest{Subject: wire.Subject{Run: "r4"}, Checkpoint: "77aa01"})
		if !d.Look().Control("Summary").Selected {
			d.T.Error("the tab that shows the outcome is not in front")
		}
	})
}

func TestOnlyWhatHasComeOnScreenCanBeApproved(t *testing.T) {
	for method, run := range map[string]string{"RunEvidence": "r1", "Change": "r4"} {
		guitest.Run(t, method, func(w *guitest.Window) {
			d := newDesk(w)
			d.helper.Fail(method, errNoRoom)
			d.open(Runs)
			d.window.openRun(run)
			d.See("The disk is full")
			view := d.Look()
			if view.Offers("Approve") || view.Offers("Approve and land") || d.runActions() != nil {
				d.T.Errorf("approval is offered among %q, or the helper got %q", view.Names(), d.runActions())
			}

			d.answerRuns()
			d.answerChanges()
			d.Tap("Try again")
			if view := d.Look(); !view.Offers("Approve") && !view.Offers("Approve and land") {
				d.T.Errorf("approval is not offered among %q", view.Names())
			}
		})
	}
}

func TestARunsCommentsGoAsOneRequestForChanges(t *testing.T) {
	guitest.Run(t, "story", func(w *guitest.Window) {
		d := newDesk(w)
		d.openBuiltRun()
		d.Tap("Changes 5")
		d.touchLine("8443")
		d.Type("Keep the port")
		d.touchLine("import { table }")
		d.Type("Unused")
		d.Tap("Summary", "Request changes (2)", "Your reason")
		d.Type("Nearly")
		d.Tap("Cancel", "Request changes (2)", "Send")
		want := wire.SendComments{
			Subject:    wire.Subject{Run: "r4"},
			Text:       "Nearly",
			Checkpoint: "77aa01",
			BackTo:     "build",
		}
		wantRequests(d, "SendComments", want)
	})
}

func TestAGoalThatWasNotStartedIsKept(t *testing.T) {
	guitest.Run(t, "story", func(w *guitest.Window) {
		d := newDesk(w)
		d.helper.Answer("StartRun", guitest.BuiltRun())
		d.open(Runs)
		d.Tap("New run")
		d.Type("First line\nsecond")
		d.Tap("Cancel", "New run")
		d.Type(" line")
		d.Tap("Start", "All runs", "New run")
		goal := requestsOf[wire.NewRun](d, "StartRun")[0].Goal
		if left := d.itemShowing("What should be done?").Value; goal != "First line\nsecond line" || left != "" {
			d.T.Errorf("the goal was %q, and the next form starts with %q", goal, left)
		}
	})
}
