package runs

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/store"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/internal/git"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

const (
	maxGoal      = 16_000 // Characters.
	maxScope     = 1000
	maxChain     = 16
	maxOpenRuns  = 1000
	startRequest = store.Action("run")
)

// Start records a run. A request that is refused changes nothing.
func (e *Engine) Start(actor sessions.Actor, request wire.NewRun) (wire.Run, error) {
	if err := e.owner(actor); err != nil {
		return wire.Run{}, err
	}
	e.mu.Lock()
	id, err := e.Store.Request(startRequest, request.RequestID)
	if err == nil && id == "" {
		var event ledger.Event
		if event, err = e.charter(request); err == nil {
			id = event.Start.ID
			err = e.record(e.newRun(id), event, store.PutRequest(startRequest, request.RequestID, id), actor.Entry("run-start", id))
		}
	}
	e.mu.Unlock()
	if err != nil {
		return wire.Run{}, err
	}
	return e.Show(id)
}

func (e *Engine) newRun(id string) *run { return &run{dir: filepath.Join(e.Dirs.Runs(), id)} }

// charter checks a request, and returns the first event of its run.
func (e *Engine) charter(request wire.NewRun) (event ledger.Event, err error) {
	s := ledger.Start{ID: sessions.NewID()[:8], Route: cmp.Or(request.Route, "task"), Goal: strings.TrimSpace(strings.ReplaceAll(request.Goal, "\r\n", "\n"))}
	s.Charter = wire.Charter{
		Check: strings.TrimSpace(request.Check), Borrowed: s.Route == wire.SessionRoute, Worktree: filepath.Join(e.Dirs.Worktrees(), s.ID), Agents: []string{},
	}
	s.Charter.Unconfined = request.Unconfined
	if request.Prepare != nil {
		s.Charter.Prepare = strings.TrimSpace(*request.Prepare)
	}
	switch s.Phases, err = ledger.Route(s.Route); {
	case err != nil:
		return event, err
	case s.Goal == "":
		return event, wire.Errorf(wire.Invalid, "A run needs a goal. Say what should be done.")
	case utf8.RuneCountInString(s.Goal) > maxGoal || strings.ContainsRune(s.Goal+s.Charter.Check, 0):
		return event, wire.Errorf(wire.Invalid, "A goal is plain text of up to %d characters. Longer text can go in a file that the goal names.", maxGoal)
	case len(request.Scope) > maxScope || len(request.RequestID) > 256 || len(request.Check) > ledger.MaxReason:
		return event, wire.Errorf(wire.Invalid, "A run takes at most %d scope paths, a check of %d bytes and a request id of 256.", maxScope, ledger.MaxReason)
	case len(e.open) >= maxOpenRuns:
		return event, wire.Errorf(wire.Limit, "%d runs are open already. Cancel or retire some.", maxOpenRuns)
	}
	dir, err := sessions.RealFolder(cmp.Or(request.Dir, e.Sessions.DefaultWorkspace()))
	if err != nil {
		return event, err
	}
	if err := locate(&s, dir); err != nil {
		return event, err
	}
	if err := probe(s.Charter.Unconfined); err != nil {
		return event, err
	}
	if request.Prepare == nil {
		s.Charter.Prepare, _ = suggest(dir)
	}
	for _, other := range e.open {
		if attempt.Real(other.Charter.Worktree) == s.Charter.Worktree {
			return event, wire.Errorf(wire.Conflict, "That worktree belongs to the open run %s. Resume that one, or cancel it first.", other.ID)
		}
	}
	if s.Charter.Borrowed {
		s.Charter.Scope = []string{ledger.Everything}
	} else if s.Charter.Scope, err = scopeOf(s.Workspace, dir, request.Scope); err == nil {
		s.Charter.Agents, s.Charter.Models, err = e.chainWithModels(request.Agents)
	}
	event = ledger.Event{Kind: ledger.Started, Start: &s, Phases: request.Approve}
	if request.Draft {
		event.Reason = "It is a draft. Resume to start it."
	}
	return event, err
}

// locate finds the repository, the trunk and the commit that a run starts from.
func locate(s *ledger.Start, dir string) error {
	top, err := git.Checkout{Dir: dir}.Top()
	if err != nil {
		return err
	}
	head, err := top.Resolve("HEAD^{commit}")
	if err != nil {
		return wire.Errorf(wire.Invalid, "The repository %s has no commit, and a run starts from one. Make the first, as `archy run init` does.", top.Dir)
	}
	if s.Charter.Folder, _ = filepath.Rel(top.Dir, dir); s.Charter.Folder == "." {
		s.Charter.Folder = ""
	}
	trunk := top
	if s.Charter.Borrowed {
		if trunk, err = top.Main(); err != nil || trunk.Dir == top.Dir {
			return cmp.Or(err, wire.Errorf(wire.Invalid, "%s is the main checkout, so it has nowhere to land. Land a folder that `git worktree add` made.", top.Dir))
		}
		s.Charter.Worktree, s.Charter.Folder = top.Dir, ""
	}
	if s.Workspace, s.Charter.Trunk = trunk.Dir, trunk.Branch(); s.Charter.Trunk == "" {
		return wire.Errorf(wire.Invalid, "%s is on no branch, so a run would have nowhere to land. Switch to one.", trunk.Dir)
	}
	s.Base.Commit = head
	s.Base.Tree, err = top.Resolve(head + "^{tree}")
	project, projectErr := top.Project(head)
	s.Charter.Project = project
	return cmp.Or(err, projectErr)
}

// scopeOf turns paths from dir into paths from the repository's top.
func scopeOf(top, dir string, typed []string) (scope []string, _ error) {
	if len(typed) == 0 {
		typed = []string{"."}
	}
	for _, given := range typed {
		full := given
		if !filepath.IsAbs(given) {
			full = filepath.Join(dir, given)
		}
		path, _ := filepath.Rel(top, full)
		err := ledger.CheckPath(path)
		if given == "" || slices.Contains(strings.Split(given, "/"), "..") || !filepath.IsLocal(path) {
			return nil, wire.Errorf(wire.Invalid, "The scope path %q escapes %s, or is empty. Name a file or folder inside it, with no \"..\" part.", given, dir)
		} else if err != nil {
			return nil, wire.Errorf(wire.Invalid, "The scope path %v.", err)
		} else if target := attempt.Real(full); target != filepath.Clean(full) {
			return nil, wire.Errorf(wire.Invalid, "The scope path %q is a link, to %s, and so may escape the repository. Name the real path.", given, target)
		} else if _, err := os.Readlink(full); err == nil {
			return nil, wire.Errorf(wire.Invalid, "The scope path %q is a broken link. Name a real path.", given)
		}
		scope = append(scope, path)
	}
	slices.Sort(scope)
	return slices.Compact(scope), nil
}

// chainWithModels splits each entry of a chain into its agent and its model, and checks the agents.
func (e *Engine) chainWithModels(entries []string) (names, models []string, err error) {
	for _, entry := range entries {
		name, model, _ := strings.Cut(entry, ":")
		names = append(names, name)
		models = append(models, model)
	}
	names, err = e.chain(names)
	return names, models, err
}

// chain checks the agents that were named. With none it is the chosen agent, and the others only if the owner lets work switch by itself.
func (e *Engine) chain(names []string) ([]string, error) {
	if len(names) == 0 {
		names = []string{cmp.Or(e.Sessions.AgentName(), agents.CodexName)}
		accounts, _ := e.Roster.Accounts() // The logins are known even if their logs are not.
		for _, account := range accounts {
			if e.Roster.Consents()[wire.AutoSwitch] && account.Installed && account.ID == account.Agent && account.ID != names[0] {
				names = append(names, account.ID)
			}
		}
	}
	if len(names) > maxChain {
		return nil, wire.Errorf(wire.Invalid, "A chain may have at most %d agents.", maxChain)
	}
	installed := false
	for _, name := range names {
		account, err := e.Roster.Account(name)
		if err == nil {
			_, _, err = e.command(account.Agent, agents.Launch{})
		} else {
			err = wire.Errorf(wire.NotFound, "There is no agent or account %q. `archy account list` shows them, and %s adds others.", name, e.Dirs.AgentsFile())
		}
		if installed = installed || account.Installed; err != nil {
			return nil, err
		}
	}
	if !installed {
		return nil, wire.Errorf(wire.NotFound, "The agent %s is not installed. Open “Codex sign-in” on the Setup screen, or run `archy setup`.", names[0])
	}
	return names, nil
}
