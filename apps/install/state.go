package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/node"
)

const (
	pollPause = 250 * time.Millisecond
	// installPatience bounds a pull or a build that the node still reports as under way.
	installPatience = 30 * time.Minute
	// settling is how long the node's state may lag. It scans its containers once a minute.
	settling = 150 * time.Second
)

// state is the part of the node's that an install shows in.
type state struct {
	node.Scan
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
	UIReady       *bool     `json:"ui-ready"` // Older nodes do not say.
	ExitCode      *int      `json:"exit-code"`
	Installed     *struct{} // Nil until a scan has seen the container.
	// Manifest.Version is not the manifest's, but the tag of the image that the container runs.
	Manifest struct{ Version string }
	Progress struct {
		Size, Downloaded int64
		Phase, Message   string
	} `json:"install-progress"`
}

// names are what the node calls one app. An install or removal shows under its id, and its
// container under the listed id. For most apps the two are the same.
type names struct{ id, listed string }

// find returns an app's entry. The one under its id counts only while it has something to tell.
func (s state) find(app names) (e entry, listed bool) {
	own, hasOwn := s.Packages[app.id]
	container, hasContainer := s.Packages[app.listed]
	if hasContainer && !own.busy() && own.Progress.Message == "" {
		return container, true
	}
	return own, hasOwn
}

// newError returns the message of an error about the app that an earlier state did not have.
func (s state) newError(app names, earlier state) string {
	for _, n := range slices.Backward(s.Notifications) {
		same := func(old notification) bool { return fmt.Sprint(old) == fmt.Sprint(n) }
		aboutApp := n.AppID == app.id || n.AppID == app.listed
		if aboutApp && n.Level == "error" && !slices.ContainsFunc(earlier.Notifications, same) {
			return n.Message
		}
	}
	return ""
}

// busy reports whether the node is at work on the app, and would refuse to install or remove it.
func (e entry) busy() bool {
	return e.State == "installing" || e.State == "removing" || e.State == "updating"
}

func (e entry) words() string {
	if e.State == "running" && e.Health != "" {
		return "running, and " + e.Health
	}
	words := strings.ReplaceAll(cmp.Or(e.Progress.Phase, e.State), "-", " ")
	if e.Progress.Size > 0 && e.Progress.Downloaded < e.Progress.Size {
		tenths := 10 * e.Progress.Downloaded / e.Progress.Size
		words += fmt.Sprintf(", %d %%", 10*tenths)
	}
	return words
}

// state returns the node's state once it is complete. It outlasts a restart of the backend.
func (v *Visit) state(ctx context.Context) (state, error) {
	began := time.Now()
	for {
		now, err := v.askState(ctx)
		switch {
		case err == nil && now.Scanned():
			return now, nil
		case err != nil && wire.KindOf(err) != wire.Unavailable:
			return state{}, err
		case ctx.Err() == nil && time.Since(began) < restartPatience:
			time.Sleep(pollPause)
		case err != nil:
			return state{}, err
		default:
			return state{}, wire.Errorf(wire.Unavailable,
				"The node has not listed its apps since its backend started. "+
					"`journalctl -u archipelago` there says why.")
		}
	}
}

func (v *Visit) askState(ctx context.Context) (state, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var answer struct{ Data state }
	err := v.session.Call(ctx, "server.get-state", nil, &answer)
	return answer.Data, err
}

// follow tells of each change in an app's entry, until judge says that it is over or fails.
func (v *Visit) follow(ctx context.Context, app names, judge func(state) (over bool, _ error)) error {
	var said string
	for began := time.Now(); time.Since(began) < installPatience; time.Sleep(pollPause) {
		now, err := v.state(ctx)
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
		if e, listed := now.find(app); listed && e.words() != said {
			said = e.words()
			v.Say("The node says: " + said)
		}
		if over, err := judge(now); over || err != nil {
			return err
		}
	}
	return wire.Errorf(wire.Unavailable,
		"Stopped waiting, and the node carries on. Its dashboard shows the outcome, at /dashboard/apps/%s.", app.listed)
}

// awaitIdle returns the state once the node is not installing, updating or removing the app.
func (v *Visit) awaitIdle(ctx context.Context, app names) (idle state, _ error) {
	err := v.follow(ctx, app, func(now state) (bool, error) {
		idle = now
		e, _ := now.find(app)
		return !e.busy(), nil
	})
	return idle, err
}
