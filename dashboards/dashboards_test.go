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

// showRun answers each request of a run's details with the samples, and with failure if there is one.
func showRun(w *guitest.Window, run wire.Run, failure error) {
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
		Dialog: w.Stage.ShowDialog,
	}
	mount(w, NewRunDetails(run, services).View)
}

var errUnreadable = errors.New("the evidence cannot be read")

func TestEachDetailOfARunFits(t *testing.T) {
	views := []struct {
		name    string
		taps    []string
		failure error
		shows   string
	}{
		{"phases", nil, nil, "sealed as 5f2c9e1ab7d3"},
		{"unreadable document", nil, errUnreadable, "The evidence cannot be read"},
		{"later phase", []string{"Build phase"}, nil, "Build has sealed nothing"},
		{"plan", []string{"Plan"}, nil, "Serves C1"},
		{"source", []string{"Source"}, nil, "as planned"},
		{"unreadable source", []string{"Source"}, errUnreadable, "The evidence cannot be read"},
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
