// Package backup keeps encrypted copies of the account's home in a restic repository, and
// restores them. The process that holds a Keeper may be killed at any instant.
package backup

import (
	"context"
	"crypto/rand"
	"errors"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/devdb"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/store"
)

// keptJobs is how many jobs can still be asked for their result.
const keptJobs = 32

var errCancelled = &wire.Error{Kind: wire.Failed, Message: "It was cancelled. Earlier backups are unharmed."}

// Options are what a Keeper needs.
type Options struct {
	Dirs  paths.Dirs
	Store *store.Store
	// Places says where the work is. It is not called before Schedule.
	Places func() (Places, error)
	// MoveRuns tells the runs in a restored database where their folders are now.
	MoveRuns func(restored *store.Store, move func(string) string) error
	// Disk describes the home's disk, whose reserve a restore must leave alone.
	Disk func() wire.Disk
	// Restart stops the helper, so that the next one starts with the restored records.
	Restart func()
	Explain func(error) *wire.Error
	Changed func() // It must not block.
}

// Places are the folders that hold the owner's work, which may lie outside the home.
type Places struct {
	DefaultWorkspace string
	Workspaces       []string
	Logins           []string // The agents' config folders.
}

// Keeper is safe for concurrent use. Its only timer is the one for the next daily backup.
type Keeper struct {
	Options
	ctx context.Context

	mu    sync.Mutex // Covers the fields below, and every job's view.
	state state
	jobs  []*job
	timer *time.Timer
}

// job is one request at work.
type job struct {
	request wire.BackupRequest
	repo    repository
	cancel  context.CancelCauseFunc
	view    wire.BackupJob
}

// Open finishes what an earlier helper left. It must come before anything else reads the
// databases, because it adds the records of a restore to them.
func Open(ctx context.Context, options Options) *Keeper {
	k := &Keeper{Options: options, ctx: ctx}
	k.load()
	if k.state.Job == nil {
		return k
	}
	j := &job{view: *k.state.Job, cancel: func(error) {}}
	j.request = wire.BackupRequest{Action: j.view.Action, Destination: k.state.JobDestination}
	k.jobs = append(k.jobs, j)
	switch {
	case !j.view.Running:
	case k.state.RecordsWaiting:
		k.state.RecordsWaiting = false
		k.finish(j, k.addRecords())
	default:
		k.removeLeftovers()
		devdb.UnpauseAll(ctx, k.Dirs)
		k.finish(j, errInterrupted(j.view.Action))
	}
	return k
}

func errInterrupted(action wire.BackupAction) error {
	if action == wire.RestoreBackup {
		return wire.Errorf(wire.Failed,
			"The restore was interrupted. No file is half written; restore again to finish.")
	}
	return wire.Errorf(wire.Failed,
		"The backup was interrupted before it finished. Earlier backups are unharmed; try again.")
}

// folder holds the passphrase, the SSH key, restic's cache and a restore's files. No backup holds it.
func (k *Keeper) folder() string { return filepath.Join(k.Dirs.State, "backup") }

// Status describes the daily backup.
func (k *Keeper) Status() wire.Backup {
	status := wire.Backup{Disks: removableDisks(), PublicKey: publicKey(k.folder())}
	k.mu.Lock()
	defer k.mu.Unlock()
	status.Problem = k.state.Problem
	if daily := k.state.Daily; daily != nil {
		status.Destination, status.SignIns, status.Warning = daily.Destination, daily.SignIns, daily.Warning
		status.LastGood, status.Next = new(daily.LastGood), new(daily.Next)
	}
	if j := k.lastWriter(); j != nil {
		status.Job = new(j.view)
	}
	return status
}

// Passphrase returns the saved one, so that a report can be cleared of it. No client may be given it.
func (k *Keeper) Passphrase() string {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.state.Daily == nil {
		return ""
	}
	return k.state.Daily.Passphrase
}

func (k *Keeper) lastWriter() *job {
	for _, j := range slices.Backward(k.jobs) {
		if j.view.Action.Writes() {
			return j
		}
	}
	return nil
}

func (k *Keeper) busy() bool {
	j := k.lastWriter()
	return j != nil && j.view.Running
}

// Start begins a job, and returns its id. One backup or restore runs at a time.
func (k *Keeper) Start(request wire.BackupRequest) (string, error) {
	work := map[wire.BackupAction]func(context.Context, *job) error{
		wire.CreateBackup: k.create, wire.ListBackups: k.list,
		wire.PreviewRestore: k.preview, wire.RestoreBackup: k.restore,
	}[request.Action]
	if work == nil {
		return "", wire.Errorf(wire.Invalid,
			"%q is not an action. Choose create, list, preview or restore.", request.Action)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if request.Action.Writes() && k.busy() {
		return "", wire.Errorf(wire.Conflict, "A backup or a restore is already running. Wait for it, or cancel it.")
	}
	j, err := k.newJob(request)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithCancelCause(k.ctx)
	j.cancel = cancel
	k.remember(j)
	go func() {
		defer cancel(nil)
		err := work(ctx, j)
		if errors.Is(err, errRecordsWaiting) || k.ctx.Err() != nil {
			return // The next helper finishes the job.
		}
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		k.mu.Lock()
		defer k.mu.Unlock()
		k.finish(j, err)
	}()
	return j.view.ID, nil
}

// newJob fills in what a request leaves to the saved settings.
func (k *Keeper) newJob(request wire.BackupRequest) (*job, error) {
	daily := k.state.Daily
	if request.Destination == "" && daily == nil {
		return nil, wire.ErrNoBackup
	}
	if request.Destination == "" {
		request.Destination = daily.Destination
	}
	destination, err := parseDestination(request.Destination)
	if err != nil {
		return nil, err
	}
	request.Destination = destination.name
	if k.isDaily(destination.name) && request.Passphrase == "" {
		request.Passphrase = daily.Passphrase
	}
	if request.SignIns == nil {
		request.SignIns = new(k.isDaily(destination.name) && daily.SignIns)
	}
	if request.Passphrase == "" {
		return nil, wire.ErrNoPassphrase
	}
	if err := os.MkdirAll(k.folder(), 0o700); err != nil {
		return nil, err
	}
	return &job{
		request: request,
		repo:    repository{destination: destination, passphrase: request.Passphrase, folder: k.folder()},
		view: wire.BackupJob{
			ID: rand.Text(), Action: request.Action, Running: true,
			Stage: "Opening " + destination.name, Snapshots: []wire.Snapshot{},
		},
	}, nil
}

func (k *Keeper) isDaily(destination string) bool {
	return k.state.Daily != nil && k.state.Daily.Destination == destination
}

func (k *Keeper) remember(j *job) {
	if len(k.jobs) >= keptJobs {
		writer := k.lastWriter()
		oldest := slices.IndexFunc(k.jobs, func(old *job) bool { return !old.view.Running && old != writer })
		if oldest >= 0 {
			k.jobs = slices.Delete(k.jobs, oldest, oldest+1)
		}
	}
	k.jobs = append(k.jobs, j)
	k.store(j)
}

// store keeps a backup or a restore on disk, so that the next helper can say what became of it.
func (k *Keeper) store(j *job) {
	defer k.Changed()
	if !j.view.Action.Writes() {
		return
	}
	k.state.Job, k.state.JobDestination = new(j.view), j.request.Destination
	if err := k.save(); err != nil {
		log.Printf("saving the backup's state: %v", err)
	}
}

// finish records the end of a job. The caller holds the lock.
func (k *Keeper) finish(j *job, err error) {
	j.view.Running, j.view.Stage, j.view.Percent = false, "", 0
	if err != nil {
		j.view.Failure = k.Explain(err)
		log.Printf("backup %s: %v", j.view.Action, err)
	}
	failedDaily := j.view.Action == wire.CreateBackup && j.view.Snapshot == nil && k.isDaily(j.request.Destination)
	if err != nil && failedDaily {
		k.state.Daily.Next = time.Now().Add(retryPause)
		if !errors.Is(err, errCancelled) {
			k.state.Problem = "The last backup failed. " + j.view.Failure.Message
		}
	}
	k.store(j)
	k.arm()
}

// update changes what a job shows.
func (k *Keeper) update(j *job, change func(*wire.BackupJob)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	change(&j.view)
	k.Changed()
}

func (k *Keeper) progress(j *job, stage string, percent int) {
	k.update(j, func(view *wire.BackupJob) { view.Stage, view.Percent = stage, percent })
}

// Job returns a job's progress or result.
func (k *Keeper) Job(id string) (wire.BackupJob, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, j := range k.jobs {
		if j.view.ID == id {
			return j.view, nil
		}
	}
	return wire.BackupJob{}, wire.Errorf(wire.Failed, "The helper was restarted before that finished. Try again.")
}

// Cancel stops a job, if it is running.
func (k *Keeper) Cancel(id string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, j := range k.jobs {
		if j.view.ID == id {
			j.cancel(errCancelled)
		}
	}
}

// TurnOff ends the daily backup and forgets its passphrase. The repository stays.
func (k *Keeper) TurnOff() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.busy() {
		return wire.Errorf(wire.Conflict, "A backup or a restore is running. Wait for it, or cancel it.")
	}
	defer k.Changed()
	k.state.Daily, k.state.Problem = nil, ""
	k.arm()
	return k.save()
}
