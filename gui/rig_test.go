package gui

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/client/clienttest"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
)

// desk is the window on a fake helper and a fake owner service.
type desk struct {
	*guitest.Window
	window        *window // It is nil until open.
	helper, owner *clienttest.Fake
	// intercept, if set, sees each call first. An error from it is the call's answer.
	intercept atomic.Pointer[interceptor]
}

type interceptor func(ctx context.Context, method string) error

// intercepted is a fake service behind the desk's interceptor.
type intercepted struct {
	*clienttest.Fake
	desk *desk
}

func (s intercepted) Call(ctx context.Context, method string, args ...any) (string, error) {
	if intercept := s.desk.intercept.Load(); intercept != nil {
		if err := (*intercept)(ctx, method); err != nil {
			return "", err
		}
	}
	return s.Fake.Call(ctx, method, args...)
}

// newEmptyDesk answers as a machine does on its first day.
// A screen that makes a call of its own needs an answer here, and a fuller one in newDesk.
func newEmptyDesk(w *guitest.Window) *desk {
	d := &desk{Window: w, helper: clienttest.New(), owner: clienttest.New()}
	d.helper.Answer("List", []wire.Session{})
	d.helper.Answer("Node", guitest.Node())
	d.helper.Answer("Settings", guitest.Settings())
	d.helper.Answer("Setup", []wire.Step{{ID: "git", Title: "Git identity", State: wire.StepPending}})
	d.helper.Answer("Runs", wire.RunList{})
	d.helper.Answer("Backup", wire.Backup{})
	d.helper.Answer("Disk", wire.Disk{Level: wire.DiskFine})
	d.helper.Answer("Notifications", wire.Notifications{})
	d.helper.Answer("Asks", []wire.Ask{})
	d.helper.Answer("Apps", wire.AppProjects{})
	d.helper.Answer("Suggest", wire.Suggestions{})
	d.helper.Answer("Usage", wire.Usage{Range: "month", Coverage: wire.NotMeasured})
	d.helper.Answer("Create", wire.Session{ID: "new", Name: "Work", State: wire.Detached})
	d.helper.Fail("Attach", wire.Errorf(wire.InUse, "It is open elsewhere."))
	d.answerOperations(map[string]any{"status": guitest.System(), "web pair": wire.Gateway{}, "app list": []wire.App{}})
	return d
}

// newDesk answers as a machine does that is in daily use.
func newDesk(w *guitest.Window) *desk {
	d := newEmptyDesk(w)
	d.helper.Answer("List", guitest.Sessions())
	d.helper.Handle("Get", func(args ...any) (any, error) {
		sessions := guitest.Sessions()
		return sessions[slices.IndexFunc(sessions, func(s wire.Session) bool { return s.ID == args[0] })], nil
	})
	d.helper.Answer("Setup", guitest.Steps())
	d.helper.Answer("StepForm", guitest.Form())
	d.helper.Answer("Apps", wire.AppProjects{Apps: []wire.AppProject{guitest.App()}, Missing: []string{"chromium"}})
	d.helper.Answer("Usage", guitest.Usage())
	d.helper.Answer("Backup", guitest.Backup())
	d.helper.Answer(
		"Notifications",
		wire.Notifications{Enabled: true, URL: "https://ntfy.sh/archy-tides", LongSeconds: 60},
	)
	d.helper.Answer("Folder", wire.Folder{Path: guitest.Home, Parent: "/home", Children: []string{"recipes", "tides"}})
	d.helper.Answer("Project", wire.Project{Repository: true, Committed: true, Entries: []string{"src/", "README.md"}})
	d.answerRuns()
	d.answerFiles()
	d.helper.Answer("SSHKey", sampleKey)
	d.answerChanges()
	d.answerOperations(map[string]any{
		"status":   guitest.System(),
		"web pair": guitest.Gateway(),
		"app list": guitest.InstalledApps(),
	})
	return d
}

const heldGoal = "Add the tides of other harbours, with a way to choose one and remember it between visits"

func (d *desk) answerRuns() {
	delivery := guitest.DeliveryRun()
	held := guitest.TaskRun("r2", heldGoal, wire.RunHeld, "The check failed three times.")
	done := guitest.TaskRun("r3", "Mend the footer", wire.RunDone, "Landed on main.")

	d.helper.Handle("Runs", func(args ...any) (any, error) {
		list := wire.RunList{Runs: []wire.RunSummary{delivery.RunSummary, held.RunSummary}, Finished: 1}
		if fmt.Sprint(args[0]) != "0" {
			list.Runs = append(list.Runs, done.RunSummary)
		}
		return list, nil
	})
	built := guitest.BuiltRun()
	runs := map[any]wire.Run{delivery.ID: delivery, held.ID: held, done.ID: done, built.ID: built}
	d.helper.Handle("Run", func(args ...any) (any, error) { return runs[args[0]], nil })
	d.helper.Handle("ActOnRun", func(args ...any) (any, error) { return runs[args[0]], nil })
	d.helper.Handle("RunEvidence", func(args ...any) (any, error) { return guitest.Evidence[fmt.Sprint(args[1])], nil })
}

// answerOperations gives the owner service an answer to each system operation.
func (d *desk) answerOperations(answers map[string]any) {
	d.owner.Handle("Perform", func(args ...any) (any, error) {
		answer, known := answers[fmt.Sprint(args[0])]
		if !known {
			return nil, wire.Errorf(wire.Failed, "The fake has no answer for %s.", args[0])
		}
		return answer, nil
	})
}

func (d *desk) interceptWith(intercept interceptor) { d.intercept.Store(&intercept) }

func (d *desk) open(screen Screen) {
	d.T.Helper()
	options := Options{
		Client: client.New(client.Options{Transport: intercepted{d.helper, d}}),
		Owner:  client.NewOwner(client.Options{Transport: intercepted{d.owner, d}}),
		Screen: screen,
	}
	d.window = furnish(d.Window.Window, d.Stage, options)
	d.T.Cleanup(func() {
		d.window.withdraw()
		d.window.release()
	})
	d.Settle()
}

// makeKiosk gives the window a lock in some state. It has no display, and so never locks by itself.
func (d *desk) makeKiosk(state wire.Lock, err error) {
	w := d.window
	w.withdraw()
	w.options.Kiosk = true
	w.lock = &lock{w: w, owner: w.options.Owner}
	w.lock.page = newLockPage(w.lock)
	w.lock.engage()
	w.lock.apply(state, err)
	d.Settle()
}

// showKeyboard opens the on-screen keyboard, which takes room from everything else.
func (d *desk) showKeyboard() {
	if !d.Look().Shows("Hide keyboard") {
		d.window.keyboard.Toggle()
	}
	d.See("Hide keyboard")
}
