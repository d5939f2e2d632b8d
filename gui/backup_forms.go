package gui

import (
	"fmt"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// destinationField asks where a repository is, and offers the disks that are plugged in.
func (w *window) destinationField() (*kit.Field, fyne.CanvasObject) {
	b := w.state.backup
	field := kit.NewField("Folder, or sftp:USER@HOST:PATH")
	field.SetText(b.Destination)
	view := kit.Column(8, field)
	for _, disk := range b.Disks {
		view.Add(kit.NewPicker(disk, kit.IconFolder, func() { field.SetText(disk) }))
	}
	if b.Destination == "" && len(b.Disks) == 1 {
		field.SetText(b.Disks[0])
	}
	if w.state.node.Installed && len(b.Disks) == 0 {
		view.Add(kit.NewListing("For a USB disk, name it ARCHYBACKUP, plug it in, and open this again.", kit.Caption))
	}
	return field, kit.Labelled("Where", view)
}

// passphraseField may stay empty for the saved destination.
func (w *window) passphraseField() (*kit.Field, fyne.CanvasObject) {
	field := kit.NewSecretField("Passphrase")
	if w.state.backup.Destination == "" {
		return field, kit.Labelled("The backup's passphrase", field)
	}
	return field, kit.Labelled("The backup's passphrase, unless it is the saved one", field)
}

// askBackupDestination keeps its form open until the repository has been opened, so a mistake costs no typing.
func (w *window) askBackupDestination() {
	where, whereView := w.destinationField()
	first, firstView := w.passphraseField()
	again := kit.NewSecretField("The same again")
	signIns := w.state.backup.SignIns
	var toggle *kit.Toggle
	toggle = kit.NewToggle("Include sign-ins", "Agents' logins, SSH keys and tokens.", func(on bool) {
		signIns = on
		toggle.Set(on)
	})
	toggle.Set(signIns)
	advice := kit.NewParagraph(wire.PassphraseAdvice, kit.Body)
	body := []fyne.CanvasObject{whereView, advice, firstView, again, toggle.View}

	send := func(done func(error)) {
		if err := w.checkBackupForm(where.Text, first.Text, again.Text); err != nil {
			done(err)
			return
		}
		wanted := wire.BackupRequest{
			Action: wire.CreateBackup, Destination: where.Text, Passphrase: first.Text, SignIns: new(signIns),
		}
		answered := false
		answer := func(err error) {
			if !answered {
				answered = true
				done(err)
			}
		}
		w.runBackupJob(wanted, func(job wire.BackupJob) {
			if job.Percent > 0 {
				answer(nil)
			}
		}, func(_ wire.BackupJob, err error) { answer(err) })
	}
	form := w.showForm("Set up the backup", "Back up", nil, body, send)
	form.problem.Quoting()
	form.submitOnEnter(where, first, again)
	where.OnSubmitted = func(string) { w.stage.Focus(first) }
	first.OnSubmitted = func(string) { w.stage.Focus(again) }
}

func (w *window) checkBackupForm(destination, first, again string) error {
	if destination == "" {
		return wire.Errorf(wire.Invalid, "Say where the backup is to go.")
	}
	if destination == w.state.backup.Destination && first == "" && again == "" {
		return nil
	}
	return wire.CheckNewPassphrase(first, again)
}

func (w *window) askRestoreSource() {
	where, whereView := w.destinationField()
	passphrase, passphraseView := w.passphraseField()
	closed := false
	send := func(done func(error)) {
		wanted := wire.BackupRequest{Action: wire.ListBackups, Destination: where.Text, Passphrase: passphrase.Text}
		if wanted.Passphrase == "" && (where.Text == "" || where.Text != w.state.backup.Destination) {
			done(wire.Errorf(wire.Invalid, "Say where the backup is, and type its passphrase."))
			return
		}
		w.runBackupJob(wanted, func(wire.BackupJob) {}, func(job wire.BackupJob, err error) {
			if closed {
				return
			}
			if err == nil && len(job.Snapshots) == 0 {
				err = wire.Errorf(wire.NotFound, "There are no backups there yet.")
			}
			done(err)
			if err == nil {
				w.showRestore(wanted, job.Snapshots)
			}
		})
	}
	form := w.showForm("Restore from", "Open", nil, []fyne.CanvasObject{whereView, passphraseView}, send)
	form.layer.OnClosed = func() { closed = true }
	form.problem.Quoting()
	form.submitOnEnter(where, passphrase)
	where.OnSubmitted = func(string) { w.stage.Focus(passphrase) }
}

// restoreForm previews a restore again after each choice, and can start only the one that it shows.
type restoreForm struct {
	*form
	w          *window
	wanted     wire.BackupRequest
	workspaces []string
	previews   int // Counts those asked for, so that a late answer is dropped.
	when, what *kit.Button
	lines      *fyne.Container
}

func (w *window) showRestore(source wire.BackupRequest, snapshots []wire.Snapshot) {
	f := &restoreForm{w: w, wanted: source, lines: kit.Column(8)}
	f.when = kit.NewPicker("", kit.IconBackup, func() { f.askSnapshot(snapshots) })
	f.what = kit.NewPicker("", kit.IconFolder, f.askWorkspace)
	var replace *kit.Toggle
	replace = kit.NewToggle("Replace newer files too", "Changes made since the backup are then lost.", func(on bool) {
		f.wanted.ReplaceNewer = on
		replace.Set(on)
		f.preview()
	})
	choices := kit.Grid(12, 200, kit.Labelled("Backup", f.when), kit.Labelled("What", f.what))
	body := []fyne.CanvasObject{choices, kit.Inset(f.lines), replace.View}
	f.form = w.showForm("Restore", "Restore", nil, body, func(done func(error)) {
		f.wanted.Action = wire.RestoreBackup
		w.startBackupJob(f.wanted, done)
	})
	f.problem.Quoting()
	f.what.SetFace(wholeHome, kit.IconFolder, kit.Standard)
	f.chooseSnapshot(snapshots[0])
}

const wholeHome = "The whole home"

func snapshotTime(s wire.Snapshot) string { return s.Time.Local().Format("2 Jan 2006, 15:04") }

func (f *restoreForm) chooseSnapshot(s wire.Snapshot) {
	f.wanted.Snapshot = s.ID
	f.when.SetFace(snapshotTime(s), kit.IconBackup, kit.Standard)
	f.preview()
}

func (f *restoreForm) askSnapshot(snapshots []wire.Snapshot) {
	var actions []kit.Action
	for _, s := range snapshots {
		name := fmt.Sprintf("%s, %s", snapshotTime(s), s.Host)
		actions = append(actions, kit.Action{
			Name: words.LogLine(name), Selected: s.ID == f.wanted.Snapshot, Do: func() { f.chooseSnapshot(s) },
		})
	}
	f.w.stage.ShowMenu(f.when, actions)
}

func (f *restoreForm) askWorkspace() {
	choice := func(name, workspace string) kit.Action {
		return kit.Action{Name: name, Selected: workspace == f.wanted.Workspace, Do: func() {
			f.wanted.Workspace = workspace
			f.what.SetFace(name, kit.IconFolder, kit.Standard)
			f.preview()
		}}
	}
	actions := []kit.Action{choice(wholeHome, "")}
	for _, workspace := range f.workspaces {
		actions = append(actions, choice(words.LogLine(f.w.shortPath(workspace)), workspace))
	}
	f.w.stage.ShowMenu(f.what, actions)
}

func (f *restoreForm) preview() {
	f.previews++
	asked := f.previews
	f.submit.SetDisabled(true)
	f.problem.SetError(nil)
	f.show("Comparing the backup with the files here…")
	f.wanted.Action = wire.PreviewRestore
	f.w.runBackupJob(f.wanted, func(wire.BackupJob) {}, func(job wire.BackupJob, err error) {
		if asked != f.previews {
			return
		}
		f.problem.SetError(err)
		if err != nil {
			f.show("There is no preview.")
			return
		}
		f.workspaces = job.Plan.Workspaces
		f.show(job.Plan.Lines...)
		f.submit.SetDisabled(false)
	})
}

func (f *restoreForm) show(lines ...string) {
	f.lines.Objects = nil
	for _, line := range lines {
		f.lines.Add(kit.NewListing(line, kit.Body))
	}
}
