// Package demo fills a throwaway home with made-up work. The sessions are real
// ones under a helper of their own, so every screen behaves as it really does.
package demo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tree"
	"archipelago-terminal/internal/madeup/fakelogs"
	"archipelago-terminal/internal/process/proc"
)

// Passphrase unlocks a demo's kiosk.
const Passphrase = "archipelago"

// Demo is a throwaway home.
type Demo struct {
	// Services leads a client to its helper and owner service.
	Services client.Options
	client   *client.Client
	root     string
}

// Start makes the home: seven live sessions, three interrupted and two ended, and four runs.
// With lock, it has a passphrase.
func Start(ctx context.Context, lock bool) (*Demo, error) {
	root, err := os.MkdirTemp("", "archy-demo-")
	if err != nil {
		return nil, err
	}
	d := &Demo{root: root}
	if err = d.fill(ctx); err == nil && lock {
		owner := client.NewOwner(d.Services)
		defer owner.Close()
		err = owner.SetPassphrase(ctx, Passphrase)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Demo) home() string { return filepath.Join(d.root, "home") }

func (d *Demo) fill(ctx context.Context) error {
	if err := os.MkdirAll(d.home(), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(d.home(), ".bash_profile"), []byte(profile), 0o600); err != nil {
		return err
	}
	// A demo's gateway stays off the network.
	settings := tree.Tree{"web.toml": []byte("listen = '127.0.0.1:0'\n")}
	if err := settings.Create(filepath.Join(d.root, "archy", "config"), nil); err != nil {
		return err
	}
	history := fakelogs.History{
		Codex: filepath.Join(d.home(), ".codex"), Claude: filepath.Join(d.home(), ".claude"),
		Conversations: 120, Days: 30, End: time.Now(),
	}
	for _, session := range slices.Concat(live[2:], interrupted[1:]) {
		history.Workspaces = append(history.Workspaces, filepath.Join(d.home(), session.Dir))
	}
	if _, err := history.Write(); err != nil {
		return err
	}
	// The interrupted sessions are made under another boot id, and lose their power.
	d.connect("ARCHY_BOOT_ID=demo")
	if err := d.create(ctx, interrupted); err != nil {
		return err
	}
	d.powerOff()
	if err := os.Remove(filepath.Join(d.home(), interrupted[0].Dir)); err != nil {
		return err
	}
	d.connect()
	if err := d.startAgents(ctx); err != nil {
		return err
	}
	if err := d.create(ctx, slices.Concat(ended, live)); err != nil {
		return err
	}
	if err := d.beginSetup(ctx); err != nil {
		return err
	}
	if err := d.promptAgents(ctx); err != nil {
		return err
	}
	if err := d.startRuns(ctx); err != nil {
		return err
	}
	return d.startTurns(ctx)
}

// beginSetup really runs a few steps, which in a preview touch only the throwaway home.
func (d *Demo) beginSetup(ctx context.Context) error {
	for _, id := range []string{"keyboard", "host", "workspace"} {
		ticket, err := d.client.StartStep(ctx, nil, wire.Form{Step: wire.Step{ID: id}}, nil)
		if err == nil {
			_, err = d.client.FollowStep(ctx, id, ticket, func(wire.Progress) {})
		}
		if err != nil {
			return err
		}
	}
	return d.client.SkipStep(ctx, "git")
}

func (d *Demo) connect(env ...string) {
	env = append(env, "HOME="+d.home(), "PATH="+os.Getenv("PATH"))
	env = append(env, "SHELL=/bin/bash", "LANG=C.UTF-8", "ARCHY_NODE_URL=off")
	d.Services = client.Options{
		Home: filepath.Join(d.root, "archy"),
		Env:  env,
	}
	d.client = client.New(d.Services)
}

func (d *Demo) create(ctx context.Context, sessions []wire.NewSession) error {
	for _, request := range sessions {
		request.Dir, request.Cols, request.Rows = filepath.Join(d.home(), request.Dir), 120, 36
		if err := os.MkdirAll(request.Dir, 0o700); err != nil {
			return err
		}
		session, err := d.client.Create(ctx, request)
		if err == nil && session.Name == pinned {
			err = d.client.SetPinned(ctx, session.ID, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// powerOff kills every process of the home.
func (d *Demo) powerOff() {
	if d.client != nil {
		d.client.Close()
	}
	const tries = 100
	for range tries {
		left := slices.DeleteFunc(proc.All(), func(p proc.Process) bool { return p.Getenv("HOME") != d.home() })
		if len(left) == 0 {
			return
		}
		proc.KillTogether(left)
		time.Sleep(10 * time.Millisecond)
	}
}

// Close ends all that the demo started, and removes its home.
func (d *Demo) Close() error {
	d.powerOff()
	memory := paths.Resolve(filepath.Join(d.root, "archy")).Memory()
	return errors.Join(os.RemoveAll(memory), tree.Remove(d.root))
}
