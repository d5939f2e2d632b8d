package gui

import (
	"context"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// careCount is how many troubles of the machine itself need the owner.
func (s *state) careCount() int {
	count := len(s.disk.Paused)
	if s.backup.Problem != "" {
		count++
	}
	return count
}

// careCard is Home's list of those troubles, each with an action that resolves it.
type careCard struct {
	w                   *window
	view                *fyne.Container
	disk, backup        *fyne.Container
	diskText, backupWhy *kit.Label
	carryOn             *kit.Button
}

func newCareCard(w *window) *careCard {
	c := &careCard{w: w, diskText: kit.NewListing("", kit.Body), backupWhy: kit.NewListing("", kit.Body)}
	c.carryOn = kit.NewButton("Carry on", kit.IconPlay, kit.Primary,
		func() { command(w.client.ResumePaused, w.stage.Report) })
	cleanUp := kit.NewButton("Clean up", kit.IconTerminal, kit.Standard, c.cleanUp)
	openBackup := kit.NewButton("Open Backup", kit.IconBackup, kit.Standard, func() { w.navigate(Backup) })
	c.disk = kit.Inset(kit.Column(12, c.diskText, kit.Grid(8, 150, cleanUp, c.carryOn)))
	c.backup = kit.Inset(kit.Beside(12, 300, c.backupWhy, openBackup))
	c.view = kit.Card(kit.Column(16, c.disk, c.backup))
	return c
}

func (c *careCard) update() {
	s := &c.w.state
	c.diskText.SetText(s.disk.Message)
	c.backupWhy.SetText(s.backup.Problem)
	kit.SetVisible(c.disk, len(s.disk.Paused) > 0)
	kit.SetVisible(c.backup, s.backup.Problem != "")
	kit.SetVisible(c.view, s.careCount() > 0)
}

// cleanUp opens a new session, since the most recent one is likely to be the paused one.
func (c *careCard) cleanUp() {
	c.w.terminal.open(func(ctx context.Context) (wire.Session, error) {
		return c.w.client.Create(ctx, wire.NewSession{Dir: "~"})
	})
}

// announceCare tells the owner, once, of a new pause, warning or failed backup.
func (w *window) announceCare(before, now state) {
	if !before.loaded {
		return
	}
	var message string
	switch {
	case len(now.disk.Paused) > len(before.disk.Paused), before.disk.Message == "" && now.disk.Message != "":
		message = now.disk.Message
	case now.backup.Problem != "" && before.backup.Problem == "" && w.screen != Backup:
		message = "The backup needs you."
	default:
		return
	}
	if w.screen != Home { // Home has it in view already.
		w.stage.Say(message, kit.Warning)
	}
	w.notify(message)
}
