package main

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/talk/codex"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/setup/payload"
)

const (
	// paneEventPatience is the longest that an agent waits for the helper.
	paneEventPatience = 3 * time.Second
	// promptPatience takes its place when there is a prompt to type, which needs the tap that the helper starts.
	promptPatience = 30 * time.Second
)

// paneCommands run inside sessions, even after an upgrade.
func (a *app) paneCommands() []*cobra.Command {
	return []*cobra.Command{{
		Use: "launch REQUEST ARG...", Hidden: true, DisableFlagParsing: true, Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			request := wire.Launch{Agent: args[0]}
			if strings.HasPrefix(args[0], "{") {
				if err := json.Unmarshal([]byte(args[0]), &request); err != nil {
					return err
				}
			}
			return a.launch(request, args[1:])
		},
	}, {
		Use: codex.KeeperCommand + " SOCKET PROGRAM ARG...", Hidden: true, DisableFlagParsing: true,
		Args: cobra.MinimumNArgs(2),
		RunE: func(_ *cobra.Command, args []string) error { return codex.Keep(args[0], args[1:]) },
	}, a.hookCommand()}
}

// tell passes an event to the helper. An agent works just as well if that fails.
func (a *app) tell(event wire.AgentEvent, patience time.Duration) wire.Consents {
	event.Session, event.Pane = os.Getenv(wire.SessionVariable), os.Getenv("TMUX_PANE")
	if event.Session == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	consents, _ := a.client.TellAgentEvent(ctx, event)
	return consents
}

// launch becomes an agent. It returns only if that cannot be run.
func (a *app) launch(request wire.Launch, typed []string) error {
	dirs := paths.Resolve("")
	adapter, err := agents.Named(dirs, request.Agent)
	if err != nil {
		return err
	}
	d := adapter.Describe()
	program := payload.Find(dirs, cmp.Or(request.Program, d.Program))
	if program == "" {
		return wire.Errorf(wire.NotFound, "%s is not installed. "+
			"`archy setup` offers Codex; other agents go on PATH or in ~/.local/bin.", d.Title)
	} else if len(typed) > 0 && typed[0] == "update" && payload.Holds(dirs, program) {
		return wire.Errorf(wire.Conflict, "This Codex is pinned, and is updated with Archipelago Terminal. "+
			"One that you put in ~/.local/bin comes before it.")
	}
	l, err := prepare(request, d, dirs)
	if err != nil {
		return err
	}
	if request.PromptFile != "" {
		if err := givePrompt(request, adapter.PromptRoute(dirs, program), &l); err != nil {
			return err
		}
	}
	// A command such as `login` or `exec` is no conversation to follow, and takes none of our flags.
	isConversation := len(typed) == 0 || !slices.Contains(d.Errands, typed[0])
	if isConversation {
		patience := paneEventPatience
		if request.PromptFile != "" {
			patience = promptPatience
		}
		launched := wire.AgentEvent{Name: "Launch", Agent: d.Name, Home: l.Home, Dir: l.Dir, PID: os.Getpid()}
		launched.Prompted = request.PromptFile != ""
		consents := a.tell(launched, patience)
		l.Trust = consents[wire.Trust] && request.Handoff
		l.Hook, l.RequestHook = hooksFor(consents, request.Flags, typed)
	}
	// The owner's configured flags come before a prompt, and whatever they typed comes last.
	args := slices.Concat(request.Flags, adapter.Arguments(l), typed)
	scope := os.Getenv("ARCHY_SCOPE")
	if d.Name == agents.CodexName && isConversation && scope != "" {
		installed := agents.Codex{Path: program, LocalModel: request.LocalModel}
		pane := codex.Pane{Dirs: dirs, Scope: scope, Home: l.Home, Dir: l.Dir, Codex: installed}
		return syscall.Exec(program, pane.Command(context.Background(), args), os.Environ())
	}
	return syscall.Exec(program, adapter.SessionCommand(program, request.LocalModel, args), os.Environ())
}

// prepare enters the agent's folder and login.
func prepare(request wire.Launch, d agents.Description, dirs paths.Dirs) (l agents.Launch, err error) {
	l = agents.Launch{Home: cmp.Or(request.Home, d.DefaultHome()), Resume: request.Resume, Log: os.DevNull}
	if scope := os.Getenv("ARCHY_SCOPE"); scope != "" {
		l.Log = filepath.Join(scope, wire.AgentLog(os.Getpid()))
	}
	for name, value := range d.Enter(dirs, l.Home) {
		if err := os.Setenv(name, value); err != nil {
			return l, err
		}
	}
	if err := os.Chdir(cmp.Or(request.Dir, ".")); err != nil {
		return l, err
	}
	l.Dir, err = syscall.Getwd()
	return l, err
}
