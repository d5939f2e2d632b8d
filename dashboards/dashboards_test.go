package dashboards

import (
	"errors"
	"testing"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
)

// mount shows a dashboard as a page of the window would.
func mount(w *guitest.Window, dashboard fyne.CanvasObject) {
	w.Stage.SetContent(kit.Stack(kit.NewScroller(kit.Gutter(dashboard))))
}

// runRig records what a run's dashboard has told the window.
type runRig struct {
	shown   []string
	rulings []wire.Ruling
}

// showRun answers each request of the dashboard with the samples, and with failure if there is one.
func showRun(w *guitest.Window, run wire.Run, failure error) *runRig {
	rig := &runRig{}
	services := RunServices{
		Evidence: func(digest string, got func(string, error)) {
			fyne.Do(func() { got(guitest.Evidence[digest], failure) })
		},
		Graph: func(_ bool, got func(wire.SourceGraph, error)) {
			fyne.Do(func() { got(guitest.SourceGraph(), failure) })
		},
		Diagnose: func(got func(wire.RunDiagnosis, error)) {
			fyne.Do(func() { got(wire.RunDiagnosis{Bytes: 3 << 20, Complete: true}, failure) })
		},
		Shown:  func(digest string) { rig.shown = append(rig.shown, digest) },
		Decide: func(_ string, ruling wire.Ruling) { rig.rulings = append(rig.rulings, ruling) },
		Dialog: w.Stage.ShowDialog,
	}
	dashboard := NewRun(run, services, kit.Column(0))
	dashboard.Show(run, guitest.Home)
	mount(w, dashboard.View)
	return rig
}

var errUnreadable = errors.New("the evidence cannot be read")

func TestEachViewOfARunFits(t *testing.T) {
	views := []struct {
		name    string
		taps    []string
		failure error
		shows   string
	}{
		{"review", []string{"Review"}, nil, "700 rows"},
		{"unreadable review", []string{"Review"}, errUnreadable, "The evidence cannot be read"},
		{"later phase", []string{"Build phase"}, nil, "Build has sealed nothing"},
		{"plan", []string{"Plan"}, nil, "Serves C1"},
		{"changes", []string{"Changes"}, nil, "as planned"},
		{"unreadable changes", []string{"Changes"}, errUnreadable, "The evidence cannot be read"},
		{"activity", []string{"Activity"}, nil, "the evidence take 3.0 MB"},
		{"evidence", []string{"Activity", "Output of the check"}, nil, "12 tests passed"},
	}
	guitest.AtEachTextSize(t, func(t *testing.T) {
		for _, view := range views {
			guitest.Run(t, view.name, func(w *guitest.Window) {
				showRun(w, guitest.DeliveryRun(), view.failure)
				w.Tap(view.taps...)
				w.See(view.shows)
				w.Fits()
			})
		}
	})
}

func TestOnlyEvidenceThatIsOnScreenCanBeApproved(t *testing.T) {
	guitest.Run(t, "read", func(w *guitest.Window) {
		rig := showRun(w, guitest.DeliveryRun(), nil)
		w.Tap("Approve")
		if len(rig.shown) != 1 || len(rig.rulings) != 1 || rig.rulings[0] != wire.Approved {
			w.T.Errorf("shown: %q, rulings: %q", rig.shown, rig.rulings)
		}
	})
	guitest.Run(t, "unreadable", func(w *guitest.Window) {
		rig := showRun(w, guitest.DeliveryRun(), errUnreadable)
		w.See("Evidence not loaded")
		view := w.Look()
		if view.Offers("Approve") || view.Offers("Evidence not loaded") || rig.shown != nil {
			w.T.Errorf("approval is offered among %q, or the checkpoint counts as shown: %q", view.Names(), rig.shown)
		}
	})
}

func TestUnknownUsageIsNotShownAsZero(t *testing.T) {
	reports := map[string]wire.Usage{
		"use is unknown":                 {Coverage: wire.NotMeasured},
		"Nothing was used in this range": {Coverage: wire.Measured},
	}
	for text, report := range reports {
		guitest.Run(t, text, func(w *guitest.Window) {
			dashboard := NewUsage(func(string) {}, func(wire.ModelPrice) {})
			mount(w, dashboard.View)
			dashboard.Show(guitest.Usage(), guitest.Home)
			w.See("By workspace", "~/Work/blog")

			dashboard.Show(report, guitest.Home)
			w.See(text)
			w.SeeNo("By workspace", "Total")
		})
	}
}

func TestEachStateOfAnAppsCheckFits(t *testing.T) {
	checks := map[string]*wire.AppCheck{
		"Check judges the manifest":          nil,
		"This goes on if you leave":          {Running: true, Stages: []wire.AppStage{{Name: "Build"}}},
		"Everything that was checked passed": {Passed: true},
		"The app has changed since":          {Passed: true, Outdated: true},
		"The page is wider than a phone":     guitest.App().Check,
	}
	damagedPicture := func(_ string, got func(string, error)) { fyne.Do(func() { got("not a picture", nil) }) }
	guitest.AtEachTextSize(t, func(t *testing.T) {
		for text, check := range checks {
			guitest.Run(t, text, func(w *guitest.Window) {
				dashboard := NewAppCheck(damagedPicture)
				mount(w, dashboard.View)
				dashboard.Show(check)
				w.See(text)
				w.Fits()
			})
		}
	})
}
