package system

import (
	"context"
	"fmt"
	"sync"
	"time"

	"archipelago-terminal/api/wire"
)

const (
	updatePatience  = time.Hour
	restartPatience = 5 * time.Minute
	restartPoll     = time.Second
)

// updateProgress is how far an update has come.
type updateProgress struct {
	running    bool
	restarting bool   // The update is applied, and the backend may be away.
	from       string // The version that it began on.
	activity   string
}

// updating is the one update that this service has been asked for.
var updating struct {
	sync.Mutex
	updateProgress
}

func currentProgress() updateProgress {
	updating.Lock()
	defer updating.Unlock()
	return updating.updateProgress
}

func setProgress(progress updateProgress) {
	updating.Lock()
	defer updating.Unlock()
	updating.updateProgress = progress
}

type updateStatus struct {
	Current  string `json:"current_version"`
	Rollback bool   `json:"rollback_available"`
	Download *struct {
		Done  int64 `json:"bytes_downloaded"`
		Total int64 `json:"total_bytes"`
	} `json:"download_progress"`
}

func checkUpdate(r Request) (any, error) { return r.update() }

func (r Request) update() (wire.Update, error) {
	var status updateStatus
	err := r.rpc("update.status", nil, &status)
	progress := currentProgress()
	if progress.restarting && wire.KindOf(err) == wire.Unavailable {
		return wire.Update{Current: progress.from, Activity: progress.activity}, nil
	}
	if err != nil {
		return wire.Update{}, err
	}

	update := wire.Update{Current: status.Current, CanRollBack: status.Rollback, Activity: progress.activity}
	if progress.running {
		if download := status.Download; download != nil && download.Total > 0 && !progress.restarting {
			update.Activity = fmt.Sprintf("Updating: %d %% downloaded.", 100*download.Done/download.Total)
		}
		return update, nil
	}
	var check struct{ Update *struct{ Version string } }
	err = r.rpc("update.check", nil, &check)
	if check.Update != nil {
		update.Available = check.Update.Version
	}
	return update, err
}

// applyUpdate returns at once, since the download outlasts any call.
func applyUpdate(r Request) (any, error) {
	update, err := r.update()
	if err != nil {
		return nil, err
	}
	updating.Lock()
	defer updating.Unlock()
	switch {
	case updating.running:
		return nil, wire.Errorf(wire.Busy, "An update is under way. `archy system update check` shows how far it is.")
	case update.Available == "":
		return changed(nil, "The node is up to date, at "+update.Current+".")
	}
	updating.updateProgress = updateProgress{running: true, activity: "Updating."}
	release := r.Session.Hold()
	go func() {
		defer release()
		setProgress(updateProgress{activity: r.runUpdate(update)})
	}()
	return changed(nil, "The node is downloading "+update.Available+". Check for updates again to see how far it is.")
}

// runUpdate returns the outcome, once the backend has restarted itself. The reply's
// restart_required announces that restart, and does not ask for a reboot.
func (r Request) runUpdate(update wire.Update) string {
	ctx, cancel := context.WithTimeout(context.Background(), updatePatience)
	defer cancel()
	r.ctx = ctx
	if err := r.rpc("update.download", nil, nil); err != nil {
		return "The update failed. " + err.Error()
	}
	setProgress(updateProgress{
		running:    true,
		restarting: true,
		from:       update.Current,
		activity:   "Applying " + update.Available + ". The backend restarts itself, and sessions keep running.",
	})
	// The restart can cut the reply off, so only the version tells what became of the update.
	if err := r.rpc("update.apply", nil, nil); err != nil && wire.KindOf(err) != wire.Unavailable {
		return "The update failed. " + err.Error()
	}
	for began := time.Now(); time.Since(began) < restartPatience; time.Sleep(restartPoll) {
		var status updateStatus
		if err := r.rpc("update.status", nil, &status); err == nil && status.Current != update.Current {
			return status.Current + " is applied and running."
		}
	}
	return "The node's backend has not come back with " + update.Available +
		". `archy system logs archipelago` may say why."
}

func rollBack(r Request) (any, error) {
	if currentProgress().running {
		return nil, wire.Errorf(wire.Busy,
			"An update is under way. Roll back once `archy system update check` shows its outcome.")
	}
	if err := r.rpc("update.rollback", nil, nil); err != nil {
		return nil, err
	}
	const outcome = "The previous software is restored. It runs once the node's backend has restarted: " +
		"`sudo systemctl restart archipelago` does that, and leaves sessions running."
	setProgress(updateProgress{activity: outcome})
	return changed(nil, outcome)
}
