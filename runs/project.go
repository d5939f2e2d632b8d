package runs

import (
	"os"
	"unicode/utf8"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/sessions"
)

const maxEntries = 2000

// Project describes a folder for the form that starts a run.
func Project(dir string) (p wire.Project, err error) {
	p.Dir, err = sessions.RealFolder(dir)
	if err != nil {
		return p, err
	}
	top, err := git.Find(p.Dir)
	if err != nil && wire.KindOf(err) != wire.Invalid {
		return p, err
	}
	p.Repository = err == nil
	if p.Repository {
		_, err := top.Resolve("HEAD")
		p.Committed = err == nil
	}
	p.Prepare, p.Check = suggest(p.Dir)
	p.Entries, err = entriesOf(p.Dir)
	return p, err
}

// entriesOf lists a folder's folders, each with a final slash, and then its files.
func entriesOf(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	folders, files := []string{}, []string{}
	for _, entry := range entries[:min(len(entries), maxEntries)] {
		switch name := entry.Name(); {
		case name == ".git" || !utf8.ValidString(name):
		case entry.IsDir():
			folders = append(folders, name+"/")
		case entry.Type().IsRegular():
			files = append(files, name)
		}
	}
	return append(folders, files...), err
}

// FirstCommit commits a folder that has no commit, and makes it a repository if it is in none.
func (e *Engine) FirstCommit(actor sessions.Actor, dir string) (wire.Project, error) {
	if err := e.owner(actor); err != nil {
		return wire.Project{}, err
	}
	p, err := Project(dir)
	if err != nil || p.Committed {
		return p, err
	}
	home, _ := sessions.RealFolder("~")
	workspaces, _ := sessions.RealFolder(e.Sessions.DefaultWorkspace())
	if p.Dir == home || p.Dir == "/" || p.Dir == workspaces && !p.Repository {
		return p, wire.Errorf(wire.Invalid,
			"%s holds more than one project, so it is not made a repository. Choose or make a folder inside it.", p.Dir)
	}
	open := git.Init
	if p.Repository {
		open = git.Find
	}
	repository, err := open(p.Dir)
	if err != nil {
		return p, err
	}
	if err := e.refuseAgentsRepository(repository); err != nil {
		return p, err
	}
	if err := repository.FirstCommit(); err != nil {
		return p, err
	}
	if err := e.Store.Apply(actor.Entry("first-commit", "")); err != nil {
		return p, err
	}
	return Project(p.Dir)
}
