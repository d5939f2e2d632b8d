package install

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/manifest"
)

// steadyTime is how long an app that shows no other sign of life must keep running.
const steadyTime = 4 * time.Second

// readiness follows one install. "Running" alone means neither that the app works nor that it is
// the new code, so it waits for each sign that this kind of app can give.
type readiness struct {
	visit  *Visit
	app    names
	image  string
	signs  manifest.Signs
	before state

	seen         bool      // The node has listed the app.
	waitingSince time.Time // When the node last reported work on it.
	runningSince time.Time
}

// awaitReady returns once the candidate's own image is serving, and says how that is known.
func (v *Visit) awaitReady(ctx context.Context, c *Candidate, before state) error {
	r := &readiness{
		visit:        v,
		app:          c.names(),
		image:        c.Image,
		signs:        c.Manifest.Signs(),
		before:       before,
		waitingSince: time.Now(),
	}
	err := v.follow(ctx, r.app, func(now state) (bool, error) { return r.judge(ctx, now) })
	if err != nil {
		return err
	}
	v.Say(fmt.Sprintf("The node runs %s. %s", c.Image, r.proof()))
	return nil
}

func (r *readiness) judge(ctx context.Context, now state) (ready bool, _ error) {
	e, listed := now.find(r.app)
	if reason := r.failure(now, e, listed); reason != "" {
		return false, r.notReady(reason)
	}
	r.seen = r.seen || listed
	if e.State != "running" {
		r.runningSince = time.Time{}
	} else if r.runningSince.IsZero() {
		r.runningSince = time.Now()
	}
	if e.busy() {
		r.waitingSince = time.Now()
		return false, nil
	}

	missing, err := r.missingSign(ctx, e, listed)
	switch {
	case err != nil:
		return false, err
	case missing == "":
		return r.hasSigns() || time.Since(r.runningSince) >= steadyTime, nil
	case time.Since(r.waitingSince) > r.patience(e):
		return false, r.notReady(missing)
	}
	return false, nil
}

// failure returns what the node shows to have gone wrong, which no waiting will mend.
func (r *readiness) failure(now state, e entry, listed bool) string {
	if message := now.newError(r.app, r.before); message != "" {
		return fmt.Sprintf("the node says %.300q", message)
	}
	halted := e.State == "stopped" || e.State == "exited"
	tagKnown := e.State == "running" && e.Installed != nil && e.Manifest.Version != ""
	switch {
	case !listed && r.seen && r.app.id == r.app.listed:
		return "the node no longer lists it"
	case halted && e.Progress.Message != "":
		return fmt.Sprintf("the node says %.300q", e.Progress.Message)
	case halted && e.ExitCode != nil:
		return fmt.Sprintf("it exited with status %d", *e.ExitCode)
	case halted:
		return "it has stopped"
	case e.State == "restarting":
		return "it ended, and is restarting"
	case e.Health == "unhealthy":
		return "its health check fails"
	case tagKnown && e.Manifest.Version != imageTag(r.image):
		return fmt.Sprintf("the node runs the image tagged %.80q, and not %s", e.Manifest.Version, r.image)
	}
	return ""
}

// missingSign returns the first sign that the app has yet to give, or "".
func (r *readiness) missingSign(ctx context.Context, e entry, listed bool) (string, error) {
	switch {
	case !listed:
		return "the node does not list it", nil
	case e.State != "running":
		return fmt.Sprintf("it is still %.40q", e.State), nil
	case e.Manifest.Version != imageTag(r.image):
		return "the node does not say which image it runs", nil
	case r.signs.HealthWithin > 0 && e.Health != "healthy":
		return "its health check has not passed", nil
	case r.signs.Page && e.UIReady != nil && !*e.UIReady:
		return "its page does not answer, or answers with an error; check `interfaces.main`", nil
	case !r.needsProbe():
		return "", nil
	}
	listening, err := r.visit.link.listens(ctx, r.signs.Port)
	if err != nil || listening {
		return "", err
	}
	return fmt.Sprintf("nothing listens on its port, %d", r.signs.Port.Port()), nil
}

// needsProbe is true for an app whose port is the only thing that can vouch for it.
func (r *readiness) needsProbe() bool {
	return r.signs.Port.IsValid() && r.signs.HealthWithin == 0
}

func (r *readiness) hasSigns() bool {
	return r.signs.HealthWithin > 0 || r.signs.Page || r.signs.Port.IsValid()
}

// patience adds the health check's own time while that has no verdict.
func (r *readiness) patience(e entry) time.Duration {
	if e.Health == "healthy" {
		return r.visit.settling
	}
	return r.visit.settling + r.signs.HealthWithin
}

func (r *readiness) proof() string {
	switch {
	case r.signs.HealthWithin > 0 && r.signs.Page:
		return "It is healthy, and its page answers."
	case r.signs.HealthWithin > 0:
		return "It is healthy."
	case r.signs.Page:
		return "Its page answers."
	case r.signs.Port.IsValid():
		return fmt.Sprintf("Its port, %d, takes connections.", r.signs.Port.Port())
	}
	return "It has no health check that the node runs, so all that is known is that it started."
}

func (r *readiness) notReady(reason string) error {
	return wire.Errorf(wire.Failed,
		"The app did not become ready: %s. Its data is kept. `archy system app logs %s` on the node may say more.",
		reason, r.app.listed)
}

// imageTag returns the part of an image's name that the node reports as an app's version.
func imageTag(image string) string {
	parts := strings.Split(path.Base(image), ":")
	if len(parts) == 1 {
		return "latest"
	}
	return cmp.Or(parts[len(parts)-1], "latest")
}
