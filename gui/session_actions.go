package gui

import (
	"context"
	"crypto/rand"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// openAction returns the action that opens a session, whatever its state.
func (w *window) openAction(s wire.Session) kit.Action {
	switch {
	case s.State.Live():
		resume := func() { w.terminal.enterSession(s) }
		return kit.Action{Name: "Resume", Icon: kit.IconPlay, Kind: kit.Primary, Do: resume}
	case s.WorkspaceMissing:
		return kit.Action{Name: "Find workspace", Icon: kit.IconFolder, Do: func() { w.askWorkspace(s) }}
	case s.Resumable():
		return w.resumeConversationAction(s)
	case s.State == wire.Interrupted:
		return kit.Action{Name: "Reopen workspace", Icon: kit.IconReopen, Do: func() { w.terminal.reopen(s, "") }}
	default:
		return kit.Action{Name: "New shell here", Icon: kit.IconReopen, Do: func() { w.terminal.reopen(s, "") }}
	}
}

// sessionActions returns a session's menu. Actions that cannot be undone come last, after a divider.
func (w *window) sessionActions(s wire.Session) []kit.Action {
	actions := []kit.Action{
		{Name: "Rename…", Icon: kit.IconPencil, Do: func() { w.askName(s) }},
		{Name: pinWord(s), Icon: kit.IconPin, Do: func() { w.togglePin(s) }},
	}
	switch {
	case s.Resumable() && s.State.Live():
		actions = append(actions, w.resumeConversationAction(s))
	case s.Resumable():
		reopen := kit.Action{Name: "Reopen workspace", Icon: kit.IconReopen, Do: func() { w.terminal.reopen(s, "") }}
		actions = append(actions, reopen)
	case s.Agent != nil && s.Agent.Running:
		actions = append(actions, kit.Action{Name: "Hand off…", Icon: kit.IconNextPane, Do: func() { w.askHandoff(s) }})
	}
	if s.InWorktree {
		land := kit.Action{Name: "Land this worktree…", Icon: kit.IconRuns, Do: func() { w.askLand(s) }}
		actions = append(actions, land)
	}
	if !s.State.Live() {
		forget := kit.Action{
			Name: "Forget session…",
			Icon: kit.IconTrash,
			Kind: kit.Destructive,
			Do:   func() { w.askForget(s) },
		}
		return append(actions, kit.Action{}, forget)
	}
	record := kit.Action{Name: "Record a transcript…", Icon: kit.IconRecord, Do: func() { w.askRecord(s) }}
	if s.Recording != "" {
		record.Name = "Stop recording"
		record.Do = func() { w.setRecording(s, false) }
	}
	end := kit.Action{Name: "End session", Icon: kit.IconPower, Kind: kit.Destructive, Do: func() { w.end(s, false) }}
	return append(actions, record, kit.Action{}, end)
}

func (w *window) togglePin(s wire.Session) {
	command(func(ctx context.Context) error { return w.client.SetPinned(ctx, s.ID, !s.Pinned) }, w.stage.Report)
}

// end ends an idle session at once, and asks first about one that is busy.
func (w *window) end(s wire.Session, confirmed bool) {
	send := func(ctx context.Context) error { return w.client.End(ctx, s.ID, rand.Text(), confirmed) }
	command(send, func(err error) {
		if wire.KindOf(err) != wire.Busy {
			w.stage.Report(err)
			return
		}
		const warning = "Something is still running in this session. " +
			"Ending it stops every program there, with whatever those have not saved."
		w.stage.Ask("End "+quoted(s.Name)+"?",
			kit.Action{Name: "End session", Icon: kit.IconPower, Kind: kit.Destructive, Do: func() { w.end(s, true) }},
			kit.NewParagraph(warning, kit.Body),
			kit.NewParagraph("Files in "+w.shortPath(s.Workspace)+" are kept.", kit.Body))
	})
}

func (w *window) askForget(s wire.Session) {
	w.stage.Ask("Forget "+quoted(s.Name)+"?",
		kit.Action{Name: "Forget", Icon: kit.IconTrash, Kind: kit.Destructive, Do: func() {
			command(func(ctx context.Context) error { return w.client.Forget(ctx, s.ID) }, w.stage.Report)
		}},
		kit.NewParagraph("It leaves this list. Files in "+w.shortPath(s.Workspace)+" are kept.", kit.Body))
}

func (w *window) askRecord(s wire.Session) {
	confirm := kit.Action{Name: "Record", Icon: kit.IconRecord, Kind: kit.Primary, Do: func() {
		w.setRecording(s, true)
	}}
	warning := "All that " + quoted(s.Name) +
		" prints from now on is saved to a private file, including any password or key that appears on screen."
	w.stage.Ask("Record a transcript?", confirm, kit.NewParagraph(warning, kit.Body))
}

func (w *window) setRecording(s wire.Session, on bool) {
	command(func(ctx context.Context) error { return w.client.SetRecording(ctx, s.ID, on) }, func(err error) {
		w.stage.Report(err)
		if err == nil && !on {
			w.stage.Say("The transcript is in "+w.shortPath(s.Recording), kit.Success)
		}
	})
}

func (w *window) askName(s wire.Session) {
	name := kit.NewField("Session name")
	name.SetText(s.Name)
	form := w.showForm("Rename session", "Rename", name, []fyne.CanvasObject{name}, func(done func(error)) {
		typed := name.Text
		command(func(ctx context.Context) error { return w.client.Rename(ctx, s.ID, typed) }, done)
	})
	form.submitOnEnter(name)
	name.SelectAll()
}

// askWorkspace recovers a session whose folder is gone. Nothing is ever created in its place.
func (w *window) askWorkspace(s wire.Session) {
	note := w.shortPath(s.Workspace) + " is missing. " +
		"If it is on a disk that is not mounted, mount that first; if it has moved, choose its new place."
	w.pickFolder("Find the workspace", "", note, func(dir string) { w.terminal.reopen(s, dir) })
}
