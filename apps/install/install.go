package install

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"archipelago-terminal/apps/manifest"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/owner/node"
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
}

// Connect logs in over SSH. Close ends that, and any sign-in.
func (v *Visit) Connect(ctx context.Context, target Target) (err error) {
	if v.link, err = logIn(ctx, target); err == nil {
		v.backend = node.Through(v.link.dial)
	}
	return err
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
	places, err := v.link.do(ctx, "survey", m.ID, "", nil)
	if err != nil {
		return nil, err
	}
	apps, docker, _ := strings.Cut(strings.TrimSpace(places), "\n")
	plan := []wire.Fact{{Label: "App", Value: m.Name + " " + m.Version}, {Label: "Node", Value: v.link.Login}, {Label: "Image", Value: c.Image}, {Label: "Manifest", Value: apps + "/" + m.ID}}
	if context, _ := m.Build(); context != "" {
		plan = append(plan, wire.Fact{Label: "Source", Value: fmt.Sprintf("%s/%s (%s)", docker, m.ID, humanize.Bytes(uint64(len(c.archive()))))})
	}
	plan = append(plan, m.Access()...)
	for _, warning := range m.Findings {
		plan = append(plan, wire.Fact{Label: "Warning", Value: warning.Message})
	}
	return append(plan,
		wire.Fact{Label: "Then", Value: "The node's backend restarts, and installs the app. An earlier install of it is replaced, and its data is kept."},
		wire.Fact{Label: "Note", Value: "The node also tries to give each app an onion address. An update of the node removes the staged files."}), nil
}

func (v *Visit) signIn(ctx context.Context) error {
	password, err := v.Secret("Dashboard password: ")
	if err != nil {
		return err
	} else if password == "" {
		return wire.Errorf(wire.SignIn, "The node needs the dashboard's password. Type it at the prompt, or give it on standard input.")
	}
	if v.session, err = v.backend.Login(ctx, password); err != nil || !v.session.NeedsCode() {
		return err
	}
	code, err := v.Secret("Second factor: ")
	if err != nil {
		return err
	}
	return v.session.Confirm(ctx, code)
}

// Install returns once the app is ready to open. It signs in first, so a wrong password changes nothing.
func (v *Visit) Install(ctx context.Context, c *Candidate) error {
	id := c.Manifest.ID
	if err := v.signIn(ctx); err != nil {
		return err
	}
	v.Say("Staging the app, and restarting the backend")
	if _, err := v.link.do(ctx, "stage", id, c.icon, c.archive()); err != nil {
		return err
	}
	for began := time.Now(); !v.backend.Healthy(ctx); time.Sleep(pollPause) {
		if ctx.Err() != nil || time.Since(began) > restartPatience {
			return wire.Errorf(wire.Unavailable, "The node's backend is not back yet. `journalctl -u archipelago` there says why; then install again.")
		}
	}
	if _, err := v.link.do(ctx, "loaded", id, "", nil); err != nil {
		return err
	}
	before, err := v.state(ctx)
	if _, installed := before.Packages[id]; err == nil && installed {
		v.Say("Removing the earlier install, and keeping its data")
		err = v.remove(ctx, id, true)
	}
	if err == nil {
		err = v.session.Call(ctx, "package.install", map[string]any{"id": id, "dockerImage": c.Image}, nil)
	}
	if err != nil {
		return err
	}
	_, checked := c.Manifest.HealthPath()
	return v.awaitReady(ctx, id, checked, before)
}

// Uninstall removes an app that was installed this way.
func (v *Visit) Uninstall(ctx context.Context, id string, keepData bool) error {
	if err := manifest.CheckOwnID(id); err != nil {
		return err
	} else if _, err := v.link.do(ctx, "owned", id, "", nil); err != nil {
		return err
	} else if err := v.signIn(ctx); err != nil {
		return err
	}
	if now, err := v.state(ctx); err != nil {
		return err
	} else if _, installed := now.Packages[id]; !installed {
		return wire.Errorf(wire.NotFound, "%s is not installed on %s.", id, v.link.Login)
	}
	return v.remove(ctx, id, keepData)
}

// remove always says what to do with the data, since the node's default is to delete it.
func (v *Visit) remove(ctx context.Context, id string, keepData bool) error {
	if err := v.session.Call(ctx, "package.uninstall", map[string]any{"id": id, "preserve_data": keepData}, nil); err != nil {
		return err
	}
	return v.follow(ctx, id, func(now state) (bool, error) {
		_, present := now.Packages[id]
		return !present, nil
	})
}
