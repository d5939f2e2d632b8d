package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/helper/wire"
)

const (
	pollPause       = 500 * time.Millisecond
	installPatience = 30 * time.Minute
	// settling is how long an app may be unlisted, or unhealthy, before that counts as its failure.
	settling = 2 * time.Minute
)

// state is the part of the node's that an install shows in.
type state struct {
	Packages      map[string]entry `json:"package-data"`
	Notifications []notification
}

type notification struct {
	ID             any
	Level, Message string
	AppID          string `json:"app_id"`
}

type entry struct {
	State, Health string
	UIReady       *bool `json:"ui-ready"` // Older nodes do not say.
	Progress      struct {
		Size, Downloaded int64
		Phase, Message   string
	} `json:"install-progress"`
}

func (e entry) words() string {
	words := strings.ReplaceAll(cmp.Or(e.Progress.Phase, e.State), "-", " ")
	if e.Progress.Size > 0 && e.Progress.Downloaded < e.Progress.Size {
		words += fmt.Sprintf(", %d0 %%", 10*e.Progress.Downloaded/e.Progress.Size)
	} else if e.State == "running" {
		words = "running, and " + cmp.Or(e.Health, "its health is not yet known")
	}
	return words
}

func (v *Visit) state(ctx context.Context) (state, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var answer struct{ Data state }
	err := v.session.Call(ctx, "server.get-state", nil, &answer)
	return answer.Data, err
}

// follow tells of each change in an app's entry, until judge says that it is over. It outlasts a backend that is briefly away.
func (v *Visit) follow(ctx context.Context, id string, judge func(state) (over bool, _ error)) error {
	var said string
	for began, heard := time.Now(), time.Now(); ctx.Err() == nil && time.Since(began) < installPatience; time.Sleep(pollPause) {
		now, err := v.state(ctx)
		if wire.KindOf(err) == wire.Unavailable && time.Since(heard) < settling {
			continue
		} else if heard = time.Now(); err != nil {
			return err
		}
		if e, listed := now.Packages[id]; listed && e.words() != said {
			said = e.words()
			v.Say("The node says: " + said)
		}
		if over, err := judge(now); over || err != nil {
			return err
		}
	}
	return wire.Errorf(wire.Unavailable, "Stopped waiting, and the node carries on. Its dashboard shows the outcome, at /dashboard/apps/%s.", id)
}

// awaitReady waits for more than "running", which by itself does not mean that the app opens.
func (v *Visit) awaitReady(ctx context.Context, id string, healthChecked bool, before state) error {
	seen, hopeful := false, time.Now()
	return v.follow(ctx, id, func(now state) (bool, error) {
		e, listed := now.Packages[id]
		if e.State == "running" && (e.Health == "healthy" || !healthChecked && e.Health == "") && (e.UIReady == nil || *e.UIReady) {
			return true, nil
		}
		var reason string
		for _, n := range now.Notifications {
			if n.AppID == id && n.Level == "error" && !slices.ContainsFunc(before.Notifications, func(old notification) bool { return fmt.Sprint(old) == fmt.Sprint(n) }) {
				reason = n.Message
			}
		}
		if listed && e.Health != "unhealthy" {
			hopeful = time.Now()
		}
		if seen = seen || listed; e.State == "stopped" || e.State == "exited" || !listed && (seen || reason != "") || time.Since(hopeful) > settling {
			return true, wire.Errorf(wire.Failed, "The app did not become ready: %.300q. Its data is kept. `archy system app logs %s` on the node may say more.",
				cmp.Or(reason, e.Progress.Message, e.Health, e.State, "the node does not list it"), id)
		}
		return false, nil
	})
}
