package install

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/node"
)

const restartPatience = 5 * time.Minute

// Visit is one login to a node.
type Visit struct {
	// Secret asks the owner for the dashboard's password or second factor. Say tells them what is happening.
	Secret func(prompt string) (string, error)
	Say    func(string)

	link    *link
	backend *node.Backend
	session *node.Session
	// settling is how long an app gets to show a sign of life, once the node has done its part.
	settling time.Duration
}

// Connect logs in over SSH. Close ends that, and any sign-in.
func (v *Visit) Connect(ctx context.Context, target Target) (err error) {
	v.link, err = logIn(ctx, target)
	if err != nil {
		return err
	}
	v.backend = node.Through(v.link.dial)
	v.settling = settling
	return nil
}

// Close is for a visit that has connected.
func (v *Visit) Close() {
	if v.session != nil {
		v.session.Logout()
	}
	v.link.close()
}

// Plan says what installing would do, or why it must not. It changes nothing.
func (v *Visit) Plan(ctx context.Context, c *Candidate) ([]wire.Fact, error) {
	m := c.Manifest
	places, err := v.link.do(ctx, step{action: "survey", app: c.names()})
	if err != nil {
		return nil, err
	}
	apps, docker, _ := strings.Cut(strings.TrimSpace(places), "\n")
	plan := []wire.Fact{
		{Label: "App", Value: m.Name + " " + m.Version},
		{Label: "Node", Value: v.link.Login},
		{Label: "Image", Value: c.Image},
		{Label: "Manifest", Value: apps + "/" + m.ID},
	}
	if context, _ := m.Build(); context != "" {
		size := humanize.Bytes(uint64(len(c.archive())))
		plan = append(plan, wire.Fact{Label: "Source", Value: fmt.Sprintf("%s/%s (%s)", docker, m.ID, size)})
	}
	plan = append(plan, m.Access()...)
	for _, warning := range m.Findings {
		plan = append(plan, wire.Fact{Label: "Warning", Value: warning.Message})
	}
	if c.Replaces != "" {
		replaces := c.Replaces + ", if the node has it. No data is deleted."
		plan = append(plan, wire.Fact{Label: "Replaces", Value: replaces})
	}
	return append(plan,
		wire.Fact{Label: "Then", Value: "The node's backend restarts, and installs the app. " +
			"An earlier install of it is replaced, and its data is kept."},
		wire.Fact{Label: "Note", Value: "The node also tries to give each app an onion address. " +
			"An update of the node removes the staged files."}), nil
}

func (v *Visit) signIn(ctx context.Context) error {
	password, err := v.Secret("Dashboard password: ")
	if err != nil {
		return err
	} else if password == "" {
		return wire.Errorf(wire.SignIn, "The node needs the dashboard's password. "+
			"Type it at the prompt, or give it on standard input.")
	}
	v.session, err = v.backend.Login(ctx, password)
	if err != nil || !v.session.NeedsCode() {
		return err
	}
	code, err := v.Secret("Second factor: ")
	if err != nil {
		return err
	}
	return v.session.Confirm(ctx, code)
}

// Install returns once the candidate's own image is serving. It signs in first, so a wrong password
// changes nothing.
func (v *Visit) Install(ctx context.Context, c *Candidate) error {
	if err := v.signIn(ctx); err != nil {
		return err
	}
	if err := v.stage(ctx, c); err != nil {
		return err
	}
	app := c.names()
	before, err := v.awaitIdle(ctx, app)
	if err != nil {
		return err
	}
	if c.Replaces != "" {
		if err := v.retire(ctx, c.Replaces, before); err != nil {
			return err
		}
	}
	// Installing over a running container does nothing, even with a new image.
	if _, installed := before.find(app); installed {
		v.Say("Removing the earlier install, and keeping its data")
		if err := v.remove(ctx, app, true); err != nil {
			return err
		}
	}
	params := map[string]any{"id": app.id, "dockerImage": c.Image}
	if err := v.session.Call(ctx, "package.install", params, nil); err != nil {
		return err
	}
	return v.awaitReady(ctx, c, before)
}

// stage returns once the backend has restarted and loaded the candidate's manifest.
func (v *Visit) stage(ctx context.Context, c *Candidate) error {
	v.Say("Staging the app, and restarting the backend")
	_, err := v.link.do(ctx, step{action: "stage", app: c.names(), icon: c.icon, archive: c.archive()})
	if err != nil {
		return err
	}
	for began := time.Now(); !v.backend.Healthy(ctx); time.Sleep(pollPause) {
		if ctx.Err() != nil || time.Since(began) > restartPatience {
			return wire.Errorf(wire.Unavailable,
				"The node's backend is not back yet. `journalctl -u archipelago` there says why; then install again.")
		}
	}
	_, err = v.link.do(ctx, step{action: "loaded", app: c.names()})
	return err
}
