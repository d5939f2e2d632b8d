package gui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// Backup is the screen that makes and restores backups.
const Backup Screen = "backup"

const diskPause = 2 * time.Second

const backupContents = "A backup holds your workspaces with their uncommitted work, " +
	"runs, conversations and settings. " +
	"It is encrypted, and sessions keep running while it is made. It holds none of the node's wallets or apps."

// backupPage shows the state of the daily backup, and offers to set it up or to restore from it.
type backupPage struct {
	scrollingPage
	problem, outcome, warning *kit.Alert
	age, place, next          *kit.Label
	plate                     *kit.Plate
	main, restore             *kit.Button
	change, turnOff           *kit.Button

	working *fyne.Container
	stage   *kit.Label
	meter   *kit.Meter

	server *fyne.Container
	key    *kit.Label

	stopLooking func()
}

func newBackupPage(w *window) page {
	p := &backupPage{
		problem: kit.NewAlert().Quoting(), outcome: kit.NewAlert().Quoting(), warning: kit.NewAlert().Quoting(),
		age: kit.NewParagraph("", kit.DialogTitle), place: kit.NewPath("", kit.Code),
		next:  kit.NewParagraph("", kit.Caption),
		plate: kit.NewPlate(kit.IconBackup, kit.Neutral, 56),
		stage: kit.NewListing("", kit.Strong), meter: kit.NewMeter(), key: kit.NewListing("", kit.Code),
	}
	p.main = kit.NewButton("", kit.IconBackup, kit.Primary, p.backUp)
	p.restore = kit.NewButton("Restore", kit.IconReopen, kit.Standard, w.askRestoreSource)
	p.change = kit.NewButton("Change", kit.IconPencil, kit.Standard, w.askBackupDestination)
	p.turnOff = kit.NewButton("Turn off", kit.IconPower, kit.Standard, p.askTurnOff)
	cancel := kit.NewButton("Stop", kit.IconClose, kit.Standard, p.cancel)
	p.working = kit.Inset(kit.Beside(12, 200, kit.Column(8, p.stage, p.meter.View), cancel))

	heading := kit.Row(16, p.plate.View, kit.Grow(kit.Column(4, p.age, p.place, p.next)))
	buttons := kit.Grid(8, 150, p.main, p.restore, p.change, p.turnOff)
	summary := kit.Card(kit.Column(16, heading, p.working, buttons))

	copyKey := kit.NewButton("Copy the key", kit.IconCopy, kit.Standard, func() {
		fyne.CurrentApp().Clipboard().SetContent(p.key.Text())
		w.stage.Say("Copied.", kit.Success)
	})
	advice := kit.NewParagraph("An SFTP server needs this line in its ~/.ssh/authorized_keys.", kit.Body)
	p.server = kit.Section("This machine's key", kit.Beside(12, 300, advice, copyKey), kit.Inset(p.key))
	contents := kit.Section("What is kept", kit.NewParagraph(backupContents, kit.Body),
		kit.NewParagraph("Caches and container images are left out, and so are sign-ins unless you ask.", kit.Body))

	p.scrollingPage = newScrollingPage(w, "Backup", nil, p.problem.View, p.outcome.View, summary,
		p.warning.View, p.server, contents)
	p.subtitle.SetText("A factory reset erases every workspace. A backup brings them back.")
	return p
}

// enter keeps looking for disks, since the helper does not announce one that is plugged in.
func (p *backupPage) enter() {
	p.stopLooking = every(diskPause, func() {
		request(func(ctx context.Context) (wire.Backup, error) { return p.w.client.Backup(client.Unasked(ctx)) },
			func(b wire.Backup, err error) {
				if err == nil {
					p.w.state.backup.Disks = b.Disks
					p.age.SetText(backupAge(p.w.state.backup))
				}
			})
	})
}

func (p *backupPage) leave() { p.stopLooking() }

func (p *backupPage) update() {
	if !p.showState(false) {
		return
	}
	b := p.w.state.backup
	isSetUp := b.Destination != ""
	p.age.SetText(backupAge(b))
	p.place.SetText(p.w.shortPath(b.Destination))
	if isSetUp {
		p.next.SetText(nextBackup(b))
		p.main.SetFace("Back up now", kit.IconBackup, kit.Primary)
	} else {
		p.next.SetText("Choose a USB disk, an SFTP server or a folder. It is then repeated daily.")
		p.main.SetFace("Set up", kit.IconBackup, kit.Primary)
	}
	switch {
	case b.Problem != "":
		p.plate.Set(kit.IconAlert, kit.Danger)
	case isSetUp:
		p.plate.Set(kit.IconCheck, kit.Success)
	default:
		p.plate.Set(kit.IconBackup, kit.Neutral)
	}
	kit.SetVisible(p.place, isSetUp)
	kit.SetVisible(p.change, isSetUp)
	kit.SetVisible(p.turnOff, isSetUp)
	p.problem.Set(b.Problem, kit.Danger)
	p.warning.Set(b.Warning, kit.Info)
	p.key.SetText(b.PublicKey)
	kit.SetVisible(p.server, b.PublicKey != "")
	p.showJob(b)
}

// showJob shows the progress of a backup or a restore. It shows the outcome only if no other part of
// the page does.
func (p *backupPage) showJob(b wire.Backup) {
	job := b.Job
	running := job != nil && job.Running
	kit.SetVisible(p.working, running)
	for _, button := range []*kit.Button{p.main, p.restore, p.change, p.turnOff} {
		button.SetDisabled(running)
	}
	p.outcome.Set("", kit.Neutral)
	switch {
	case job == nil:
	case running:
		p.stage.SetText(words.BackupStage(*job))
		p.meter.SetProgress(float32(job.Percent) / 100)
	case job.Action == wire.CreateBackup && (b.Problem != "" || job.Snapshot != nil):
	case job.Failure != nil:
		p.outcome.Set(job.Failure.Message, kit.Danger)
	default:
		p.outcome.Set(job.Message, kit.Success)
	}
}

func backupAge(b wire.Backup) string {
	if b.LastGood == nil {
		return "No backup yet"
	}
	return "Last good backup " + words.Ago(*b.LastGood, time.Now())
}

func nextBackup(b wire.Backup) string {
	next := "Next on " + b.Next.Local().Format("Monday at 15:04")
	if b.SignIns {
		return words.Dotted(next, "with sign-ins")
	}
	return words.Dotted(next, "without sign-ins")
}

func (p *backupPage) backUp() {
	if p.w.state.backup.Destination == "" {
		p.w.askBackupDestination()
		return
	}
	p.w.startBackupJob(wire.BackupRequest{Action: wire.CreateBackup}, p.w.stage.Report)
}

func (p *backupPage) cancel() {
	id := p.w.state.backup.Job.ID
	command(func(ctx context.Context) error { return p.w.client.CancelBackupJob(ctx, id) }, p.w.stage.Report)
}

func (p *backupPage) askTurnOff() {
	turnOff := kit.Action{Name: "Turn off", Icon: kit.IconPower, Kind: kit.Destructive, Do: func() {
		command(p.w.client.TurnOffBackup, p.w.stage.Report)
	}}
	p.w.stage.Ask("Turn daily backups off?", turnOff,
		kit.NewParagraph("This machine forgets the passphrase. The backups stay, and you need it to restore them.",
			kit.Body))
}

// startBackupJob starts a job whose progress and outcome the Backup screen shows.
func (w *window) startBackupJob(wanted wire.BackupRequest, started func(error)) {
	request(func(ctx context.Context) (string, error) { return w.client.StartBackupJob(ctx, wanted) },
		func(_ string, err error) { started(err) })
}

// runBackupJob calls progress and then done on the UI goroutine, unless the screen has been locked meanwhile.
func (w *window) runBackupJob(
	wanted wire.BackupRequest, progress func(wire.BackupJob), done func(wire.BackupJob, error),
) {
	unlessLocked := func(do func()) {
		fyne.Do(func() {
			if !w.locked() {
				do()
			}
		})
	}
	go func() {
		var job wire.BackupJob
		id, err := w.client.StartBackupJob(context.Background(), wanted)
		if err == nil {
			job, err = w.client.FollowBackupJob(context.Background(), id, func(now wire.BackupJob) {
				unlessLocked(func() { progress(now) })
			})
		}
		unlessLocked(func() { done(job, err) })
	}()
}
