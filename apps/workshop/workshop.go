// Package workshop is the helper's side of building apps: it knows which there are, and starts
// their checks and previews.
package workshop

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"archipelago-terminal/agents/roster"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/platform/browser"
	"archipelago-terminal/internal/process/login"
	"archipelago-terminal/internal/process/poll"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions"
	"archipelago-terminal/skills"
)

// appsSetting lists the apps that have been made or previewed, wherever they are. An app whose
// folder is missing stays in it, since the folder may come back.
const appsSetting = "apps"

// startPatience is how long a check or preview has to say that it has begun.
const startPatience = 20 * time.Second

// Workshop is safe for concurrent use.
type Workshop struct {
	Life     context.Context // Ends with the helper.
	Dirs     paths.Dirs
	Store    *store.Store
	Sessions *sessions.Manager
	Roster   *roster.Roster
	Changed  func()

	mu sync.Mutex // Makes changes take turns.
}

func (w *Workshop) remembered() (dirs []string) {
	text, _ := w.Store.Setting(appsSetting)
	_ = json.Unmarshal([]byte(text), &dirs) // There may be none yet.
	return dirs
}

func (w *Workshop) remember(entry store.Change, dir string) error {
	text, _ := json.Marshal(slices.Compact(slices.Sorted(slices.Values(append(w.remembered(), dir)))))
	defer w.Changed()
	return w.Store.Apply(store.PutSetting(appsSetting, string(text)), entry)
}

// List returns the apps in the default workspace, and the remembered ones.
func (w *Workshop) List() wire.AppProjects {
	list, dirs := wire.AppProjects{Apps: []wire.AppProject{}, Missing: []string{}}, w.remembered()
	entries, _ := os.ReadDir(w.Sessions.DefaultWorkspace())
	for _, entry := range entries {
		dir := filepath.Join(w.Sessions.DefaultWorkspace(), entry.Name())
		if _, err := os.Stat(filepath.Join(dir, wire.ProjectFile)); err == nil && entry.Name()[0] != '.' {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range dirs {
		p, err := apps.Open(dir)
		if err == nil && !slices.ContainsFunc(list.Apps, func(a wire.AppProject) bool { return a.Dir == p.Dir }) {
			list.Apps = append(list.Apps, w.describe(p))
		}
	}
	slices.SortFunc(list.Apps, func(a, b wire.AppProject) int { return cmp.Compare(a.Name+a.Dir, b.Name+b.Dir) })
	if login.Find("node") == "" {
		list.Missing = append(list.Missing, "node")
	}
	if _, err := browser.Find(); err != nil {
		list.Missing = append(list.Missing, "chromium")
	}
	return list
}

func (w *Workshop) describe(p *apps.Project) wire.AppProject {
	m := p.Manifest
	return wire.AppProject{
		Dir: p.Dir, ID: m.ID, Name: cmp.Or(m.Name, filepath.Base(p.Dir)), Description: m.Description,
		Check: p.LastCheck(w.Life), Preview: w.preview(p),
	}
}

// Open reads the app in a folder that a client names.
func Open(dir string) (*apps.Project, error) {
	dir, err := sessions.RealFolder(dir)
	if err != nil {
		return nil, err
	}
	return apps.Open(dir)
}

// Show describes one app.
func (w *Workshop) Show(dir string) (wire.AppProject, error) {
	p, err := Open(dir)
	if err != nil {
		return wire.AppProject{}, err
	}
	return w.describe(p), nil
}

// New makes an app, and sees that agents have the skills for it.
func (w *Workshop) New(actor sessions.Actor, request wire.NewApp) (_ wire.AppProject, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if request.Parent == "" {
		request.Parent = w.Sessions.DefaultWorkspace()
	} else {
		request.Parent, err = sessions.RealFolder(request.Parent)
	}
	if err != nil {
		return wire.AppProject{}, err
	}
	p, err := apps.New(w.Life, request)
	if err != nil {
		return wire.AppProject{}, err
	}
	return w.describe(p), errors.Join(w.remember(actor.Entry("new-app", ""), p.Dir), skills.For(w.Dirs).Offer())
}

// Check starts a check that outlives its caller and the helper, and returns once that has begun.
func (w *Workshop) Check(dir string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	p, err := Open(dir)
	if err != nil {
		return err
	} else if last := p.LastCheck(w.Life); last != nil && last.Running {
		return nil
	}
	began, cmd := time.Now(), exec.Command(w.Sessions.Program, "app", "check", "--", p.Dir)
	if err := cmd.Start(); err != nil {
		return err
	}
	over := make(chan error, 1)
	go func() { over <- cmd.Wait(); w.Changed() }()
	begun := func() bool { last := p.LastCheck(w.Life); return last != nil && last.At.After(began) }
	if poll.Until(startPatience, func() bool { return len(over) > 0 || begun() }) && begun() {
		return nil
	}
	return wire.Errorf(wire.Failed, "The check did not begin. Run `archy app check` in the app's folder to see why.")
}

// preview trusts the app's note only as far as its session bears it out.
func (w *Workshop) preview(p *apps.Project) *wire.AppPreview {
	note := p.LastPreview()
	if note == nil {
		return nil
	}
	s, err := w.Sessions.Get(note.Session)
	serving := err == nil && s.State.Live() && s.Busy && s.Workspace == p.Dir
	if !serving && note.State != wire.PreviewFailed {
		note.State = wire.PreviewStopped
		// It may have failed since the note was read.
		if last := p.LastPreview(); last != nil && last.Session == note.Session && last.State == wire.PreviewFailed {
			note = last
		}
	}
	note.URL = ""
	if note.State == wire.PreviewRunning {
		note.URL = fmt.Sprintf("http://127.0.0.1:%d/", note.Port)
	}
	return note
}

// Preview starts the app's preview, unless one is running from the present source. With on false, it only stops it.
func (w *Workshop) Preview(actor sessions.Actor, dir string, on bool) (wire.AppProject, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	p, err := Open(dir)
	if err != nil {
		return wire.AppProject{}, err
	}
	if last := w.preview(p); last != nil {
		live := last.State == wire.PreviewRunning || last.State == wire.PreviewBuilding
		if on && live && !p.ChangedSince(w.Life, last.Since) {
			return w.describe(p), nil
		} else if err := w.clear(actor, last.Session, p.Dir, live); err != nil {
			return wire.AppProject{}, err
		}
	}
	if on {
		err = w.startPreview(actor, p)
	}
	return w.describe(p), err
}

// clear ends and forgets a preview's session, unless the owner has reopened it for something else.
func (w *Workshop) clear(actor sessions.Actor, id, dir string, live bool) error {
	s, err := w.Sessions.Get(id)
	if err != nil || s.Workspace != dir || s.State.Live() && !live {
		return nil
	} else if err := w.Sessions.End(actor, id, "", true); err != nil {
		return err
	}
	return w.Sessions.Forget(actor, id)
}

func (w *Workshop) startPreview(actor sessions.Actor, p *apps.Project) error {
	program := []string{w.Sessions.Program, "helper", "preview", p.Dir}
	s, err := w.Sessions.Create(actor, wire.NewSession{Dir: p.Dir, Program: program})
	if err != nil {
		return err
	}
	_ = w.Sessions.Rename(actor, s.ID, filepath.Base(p.Dir)+" preview") // If that is taken, the usual name will do.
	if poll.Until(startPatience, func() bool { note := p.LastPreview(); return note != nil && note.Session == s.ID }) {
		return w.remember(actor.Entry("preview", s.ID), p.Dir)
	}
	return wire.Errorf(wire.Failed, "The preview did not begin. See that %s can be written to.", p.Dir)
}
