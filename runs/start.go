package runs

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

const (
	maxGoal      = 16_000 // Characters.
	maxScope     = 1000
	maxOpenRuns  = 1000
	maxRequestID = 256
	startRequest = store.Action("run")
)

func newRunID() string { return sessions.NewID()[:8] }

// Start records a run. A request that is refused changes nothing.
func (e *Engine) Start(actor sessions.Actor, request wire.NewRun) (wire.Run, error) {
	if err := e.owner(actor); err != nil {
		return wire.Run{}, err
	}
	id, err := e.Store.Request(startRequest, request.RequestID)
	if err == nil && id == "" {
		id, err = e.start(actor, request)
	}
	if err != nil {
		return wire.Run{}, err
	}
	return e.view(id)
}

func (e *Engine) start(actor sessions.Actor, request wire.NewRun) (string, error) {
	first, err := e.charter(request)
	if err != nil {
		return "", err
	}
	<-e.recovered
	e.starting.Lock()
	defer e.starting.Unlock()
	// The same request may have come twice at once.
	if id, err := e.Store.Request(startRequest, request.RequestID); id != "" || err != nil {
		return id, err
	}
	if err := e.roomFor(first.Start); err != nil {
		return "", err
	}
	id := first.Start.ID
	return id, e.record(e.newRun(id), first, store.PutRequest(startRequest, request.RequestID, id),
		actor.Entry("run-start", id))
}

// roomFor refuses one run too many, and a second run in one worktree.
func (e *Engine) roomFor(s event.Start) error {
	worktrees := map[string]string{}
	e.mu.Lock()
	for id, r := range e.open {
		worktrees[id] = r.Charter.Worktree
	}
	e.mu.Unlock()
	if len(worktrees) >= maxOpenRuns {
		return wire.Errorf(wire.Limit, "%d runs are open already. Cancel or retire some.", maxOpenRuns)
	}
	for id, worktree := range worktrees {
		if s.Charter.Borrowed && attempt.Real(worktree) == s.Charter.Worktree {
			return wire.Errorf(wire.Conflict,
				"That worktree belongs to the open run %s. Resume that one, or cancel it first.", id)
		}
	}
	return nil
}

// charter checks a request, and returns the first event of its run.
func (e *Engine) charter(request wire.NewRun) (event.Started, error) {
	first := event.Started{Phases: request.Approve, Conditions: commands(request.Conditions)}
	if request.Draft {
		first.Hold = wire.DraftReason
	}
	s := &first.Start
	s.ID = newRunID()
	s.Route = cmp.Or(request.Route, "task")
	s.Goal = commandText(request.Goal)
	s.Charter = event.Charter{
		Check:      commandText(request.Check),
		Borrowed:   s.Route == wire.SessionRoute,
		Worktree:   filepath.Join(e.Dirs.Worktrees(), s.ID),
		Unconfined: request.Unconfined,
	}
	if err := checkRequest(request, s.Goal); err != nil {
		return first, err
	}
	var err error
	s.Phases, err = ledger.Route(s.Route)
	if err != nil {
		return first, err
	}
	folder := cmp.Or(request.Dir, e.Sessions.DefaultWorkspace())
	dir, err := sessions.RealFolder(folder)
	if err != nil {
		return first, err
	}
	if err := e.locate(s, dir); err != nil {
		return first, err
	}
	if err := probe(s.Charter.Unconfined); err != nil {
		return first, err
	}
	if s.Charter.Borrowed {
		dir = s.Charter.Worktree
	}
	if request.Prepare == nil {
		s.Charter.Prepare, _ = suggest(dir)
	} else {
		s.Charter.Prepare = commandText(*request.Prepare)
	}
	if s.Charter.Borrowed {
		s.Charter.Scope = []string{ledger.Everything}
		return first, nil
	}
	s.Charter.Scope, err = scopeOf(s.Workspace, dir, request.Scope)
	if err != nil {
		return first, err
	}
	s.Charter.Agents, s.Charter.Models, err = e.chain(request.Agents)
	return first, err
}

func checkRequest(request wire.NewRun, goal string) error {
	switch {
	case request.Route == wire.RevertRoute:
		return wire.Errorf(wire.Invalid, "A revert starts from a run that has landed. Use `archy run revert ID`.")
	case goal == "":
		return wire.Errorf(wire.Invalid, "A run needs a goal. Say what should be done.")
	case utf8.RuneCountInString(goal) > maxGoal || strings.ContainsRune(goal, 0):
		return wire.Errorf(wire.Invalid,
			"A goal is plain text of up to %d characters. Longer text can go in a file that the goal names.", maxGoal)
	case len(request.Scope) > maxScope || len(request.RequestID) > maxRequestID:
		return wire.Errorf(wire.Invalid, "A run takes at most %d scope paths, and a request id of %d bytes.",
			maxScope, maxRequestID)
	}
	return checkCommands(&request.Check, request.Prepare)
}

// checkCommands refuses a command line that is too long, or is not text. A nil one was not given.
func checkCommands(lines ...*string) error {
	for _, line := range lines {
		if line != nil && (utf8.RuneCountInString(*line) > ledger.MaxReason || strings.ContainsRune(*line, 0)) {
			return wire.Errorf(wire.Invalid,
				"A command is plain text of up to %d characters. A longer one can go in a script.", ledger.MaxReason)
		}
	}
	return nil
}

// commandText tidies text as it was typed or pasted.
func commandText(typed string) string {
	return strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n"))
}

// commands tidies some command lines, and leaves out those that are blank or repeated.
func commands(typed []string) []string {
	var lines []string
	for _, line := range typed {
		line = commandText(line)
		if line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// locate finds the repository, the trunk and the commit that a run starts from.
func (e *Engine) locate(s *event.Start, dir string) error {
	top, err := git.Find(dir)
	if err != nil {
		return err
	}
	if err := e.refuseAgentsRepository(top); err != nil {
		return err
	}
	s.Base, err = baseAt(top, "HEAD")
	if err != nil {
		return wire.Errorf(wire.Invalid,
			"The repository %s has no commit, and a run starts from one. Make the first, "+
				"as `archy run init` does.", top.Dir)
	}
	trunk := top
	if s.Charter.Borrowed {
		trunk, err = top.Main()
		if err != nil {
			return err
		}
		if trunk.Dir == top.Dir {
			return wire.Errorf(wire.Invalid,
				"%s is the main checkout, so it has nowhere to land. "+
					"Land a folder that `git worktree add` made.", top.Dir)
		}
		s.Charter.Worktree = top.Dir
		s.Adopted = true
	} else if dir != top.Dir {
		s.Charter.Folder, _ = filepath.Rel(top.Dir, dir) // Both are absolute.
	}
	s.Workspace = trunk.Dir
	s.Charter.Trunk = trunk.Branch()
	if s.Charter.Trunk == "" {
		return wire.Errorf(wire.Invalid, "%s is on no branch, so a run would have nowhere to land. Switch to one.",
			trunk.Dir)
	}
	s.Charter.Project, err = top.Root(s.Base.Commit)
	return err
}

// refuseAgentsRepository keeps a Git folder that an agent made from being trusted as the owner's.
func (e *Engine) refuseAgentsRepository(repository git.Repository) error {
	common, err := repository.CommonDir()
	if err != nil {
		return err
	}
	if strings.HasPrefix(attempt.Real(common), attempt.Real(e.Dirs.Worktrees())+"/") {
		return wire.Errorf(wire.Invalid,
			"%s is a repository inside a run's worktree, whose settings an agent may have written. "+
				"Clone it to a folder of your own.",
			repository.Dir)
	}
	return nil
}

// scopeOf turns paths from dir into paths from the repository's top.
func scopeOf(top, dir string, typed []string) ([]string, error) {
	if len(typed) == 0 {
		typed = []string{"."}
	}
	var scope []string
	for _, given := range typed {
		path, err := scopePath(top, dir, given)
		if err != nil {
			return nil, err
		}
		scope = append(scope, path)
	}
	slices.Sort(scope)
	return slices.Compact(scope), nil
}

func scopePath(top, dir, given string) (string, error) {
	full := given
	if !filepath.IsAbs(given) {
		full = filepath.Join(dir, given)
	}
	path, _ := filepath.Rel(top, full) // Both are absolute.
	if given == "" || slices.Contains(strings.Split(given, "/"), "..") || !filepath.IsLocal(path) {
		return "", wire.Errorf(wire.Invalid,
			"The scope path %q escapes %s, or is empty. Name a file or folder inside it, "+
				"with no \"..\" part.", given, dir)
	}
	if err := ledger.CheckPath(path); err != nil {
		return "", wire.Errorf(wire.Invalid, "The scope path %v.", err)
	}
	if target := attempt.Real(full); target != filepath.Clean(full) {
		return "", wire.Errorf(wire.Invalid,
			"The scope path %q is a link, to %s, and so may escape the repository. Name the real path.", given, target)
	}
	if _, err := os.Readlink(full); err == nil {
		return "", wire.Errorf(wire.Invalid, "The scope path %q is a broken link. Name a real path.", given)
	}
	return path, nil
}
