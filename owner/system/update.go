package system

import (
	"context"
	"fmt"
	"sync"
	"time"

	"archipelago-terminal/helper/wire"
)

const updatePatience = time.Hour

// updating is the one update that this service has been asked for.
var updating struct {
	sync.Mutex
	running bool
	outcome string
}

func checkUpdate(r Request) (any, error) { return r.update() }

func (r Request) update() (wire.Update, error) {
	var check struct{ Update *struct{ Version string } }
	var status struct {
		Current  string `json:"current_version"`
		Rollback bool   `json:"rollback_available"`
		Download *struct {
			Done  int64 `json:"bytes_downloaded"`
			Total int64 `json:"total_bytes"`
		} `json:"download_progress"`
	}
	if err := r.rpc("update.status", nil, &status); err != nil {
		return wire.Update{}, err
	}
	update := wire.Update{Current: status.Current, CanRollBack: status.Rollback}
	updating.Lock()
	running := updating.running
	update.Activity = updating.outcome
	updating.Unlock()
	if running {
		if update.Activity = "Updating."; status.Download != nil && status.Download.Total > 0 {
			update.Activity = fmt.Sprintf("Updating: %d %% downloaded.", 100*status.Download.Done/status.Download.Total)
		}
		return update, nil
	}
	err := r.rpc("update.check", nil, &check)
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
	updating.running = true
	release := r.Session.Hold()
	go func() {
		defer release()
		var cancel func()
		r.ctx, cancel = context.WithTimeout(context.Background(), updatePatience)
		defer cancel()
		err := r.rpc("update.download", nil, nil)
		if err == nil {
			err = r.rpc("update.apply", nil, nil)
		}
		updating.Lock()
		defer updating.Unlock()
		updating.running, updating.outcome = false, update.Available+" is applied. Restart the node to use it."
		if err != nil {
			updating.outcome = "The update failed. " + err.Error()
		}
	}()
	return changed(nil, "The node is downloading "+update.Available+". Check for updates again to see how far it is.")
}

func rollBack(r Request) (any, error) {
	err := r.rpc("update.rollback", nil, nil)
	updating.Lock()
	defer updating.Unlock()
	if err == nil {
		updating.outcome = "The previous software is restored. Restart the node to use it."
	}
	return changed(err, updating.outcome)
}
