package runs

import (
	"cmp"
	"os"
	"unicode/utf8"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/runs/internal/git"
	"archipelago-terminal/sessions"
)

const maxEntries = 2000

// Project describes a folder for the form that starts a run.
func Project(dir string) (p wire.Project, err error) {
	if p.Dir, err = sessions.RealFolder(dir); err != nil {
		return p, err
	}
	top, err := git.Checkout{Dir: p.Dir}.Top()
	if p.Repository = err == nil; p.Repository {
		_, err := top.Resolve("HEAD")
		p.Committed = err == nil
	} else if wire.KindOf(err) != wire.Invalid {
		return p, err
	}
	p.Prepare, p.Check = suggest(p.Dir)
	entries, err := os.ReadDir(p.Dir)
	var folders, files []string
	for _, entry := range entries[:min(len(entries), maxEntries)] {
		if name := entry.Name(); name == ".git" || !utf8.ValidString(name) {
			continue
		} else if entry.IsDir() {
			folders = append(folders, name+"/")
		} else if entry.Type().IsRegular() {
			files = append(files, name)
		}
	}
	p.Entries = append(append([]string{}, folders...), files...)
	return p, err
}

// FirstCommit commits a folder that has no commit, and makes it a repository if it is in none.
func (e *Engine) FirstCommit(actor sessions.Actor, dir string) (wire.Project, error) {
	p, err := Project(dir)
	home, _ := sessions.RealFolder("~")
	workspaces, _ := sessions.RealFolder(e.Sessions.DefaultWorkspace())
	switch err = cmp.Or(err, e.owner(actor)); {
	case err != nil || p.Committed:
		return p, err
	case p.Dir == home || p.Dir == "/" || p.Dir == workspaces && !p.Repository:
		return p, wire.Errorf(wire.Invalid, "%s holds more than one project, so it is not made a repository. Choose or make a folder inside it.", p.Dir)
	}
	if err := (git.Checkout{Dir: p.Dir}).FirstCommit(p.Repository); err != nil {
		return p, err
	}
	if err := e.Store.Apply(actor.Entry("first-commit", "")); err != nil {
		return p, err
	}
	return Project(p.Dir)
}
