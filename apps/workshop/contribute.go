package workshop

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/payload"
	"archipelago-terminal/skills"
)

const (
	source          = "nostr://npub1w3sqdkrhn0gyuvsex32effzgnfpyde6qrrc4u467flg5e9txh4wsfn5vjg/relay.ngit.dev/archy"
	checkoutSetting = "archipelago_checkout"
	cloneSession    = "Cloning Archipelago"
	maxTopicInName  = 40
)

func cloneLog(dirs paths.Dirs) string { return filepath.Join(dirs.State, "clone-failure") }

func isCheckout(dir string) bool {
	_, noGit := os.Stat(filepath.Join(dir, ".git"))
	_, noCore := os.Stat(filepath.Join(dir, "core", "archipelago"))
	return dir != "" && noGit == nil && noCore == nil
}

// findCheckout returns "" if there is none.
func (w *Workshop) findCheckout(named string) (string, error) {
	if named != "" {
		dir, err := sessions.RealFolder(named)
		if err == nil && !isCheckout(dir) {
			err = wire.Errorf(wire.Invalid, "%s is not a checkout of Archipelago: "+
				"it has no core/archipelago. Name another, or none to clone one.", dir)
		}
		return dir, err
	}
	last, _ := w.Store.Setting(checkoutSetting)
	candidates := []string{last}
	entries, _ := os.ReadDir(w.Sessions.DefaultWorkspace())
	for _, entry := range entries {
		if entry.Name()[0] != '.' {
			candidates = append(candidates, filepath.Join(w.Sessions.DefaultWorkspace(), entry.Name()))
		}
	}
	for _, dir := range candidates {
		if isCheckout(dir) {
			return dir, nil
		}
	}
	return "", nil
}

// Contribute opens the agent in a worktree of Archipelago's source, or starts the clone that this
// needs. It publishes nothing.
func (w *Workshop) Contribute(actor sessions.Actor, request wire.Contribution) (result wire.Contributing, _ error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	slug := strings.TrimRight(fmt.Sprintf("%.*s", maxTopicInName, apps.Slug(request.Topic)), "-")
	if slug == "" {
		return result, wire.Errorf(wire.Invalid, "Say in a few words what you want to change. They name the branch.")
	}
	// The session is read first: a clone that ends between the two looks must not pass for a failed one.
	clone, err := w.Sessions.Get(cloneSession)
	cloning, cloned := err == nil && clone.State.Live(), err == nil && !clone.State.Live()
	checkout, err := w.findCheckout(request.Checkout)
	if err != nil {
		return result, err
	} else if checkout == "" && payload.Find(w.Dirs, "ngit") == "" {
		const because = "Cloning needs ngit, which setup's step “Shell and tools” can download."
		return wire.Contributing{Needs: "tools", Because: because}, nil
	} else if checkout == "" && cloning {
		return wire.Contributing{Cloning: true, Session: clone}, nil
	} else if checkout == "" {
		result.Cloning = true
		result.Session, err = w.startClone(actor, request)
		return result, err
	}
	if cloned {
		_ = w.Sessions.Forget(actor, clone.ID) // It is only clutter.
	}
	worktree := filepath.Join(w.Sessions.DefaultWorkspace(), "archy-"+slug)
	if !isCheckout(worktree) {
		add := []string{"worktree", "add", "--no-track", "-b", "pr/" + slug, "--", worktree}
		if _, err := apps.Git(w.Life, checkout, add...); err != nil {
			return result, wire.Errorf(wire.Conflict, "The worktree could not be made (%v). "+
				"Describe the change in other words.", err)
		}
	}
	if err := w.Store.Apply(store.PutSetting(checkoutSetting, checkout), actor.Entry("contribute", "")); err != nil {
		return result, err
	}
	if err := skills.For(w.Dirs).Offer(); err != nil {
		return result, err
	}
	agent := wire.NewAgent{
		Dir: worktree, Prompt: skills.ContributePrompt(request.Topic), Cols: request.Cols, Rows: request.Rows,
	}
	result.Session, err = w.Roster.StartAgent(actor, agent, wire.Account{})
	if kind := wire.KindOf(err); kind == wire.NotFound || kind == wire.Conflict {
		return wire.Contributing{Needs: "codex", Because: err.Error()}, nil
	}
	return result, err
}

func (w *Workshop) startClone(actor sessions.Actor, request wire.Contribution) (wire.Session, error) {
	if !request.Clone {
		why, _ := os.ReadFile(cloneLog(w.Dirs))
		return wire.Session{}, wire.Errorf(wire.Failed, "The clone did not finish (%s). "+
			"Check the network and try again, or name a checkout.", cmp.Or(string(why), "it was stopped"))
	}
	_ = os.Remove(cloneLog(w.Dirs))
	return w.Sessions.Create(actor, wire.NewSession{
		Name: cloneSession, Program: []string{w.Sessions.Program, "helper", "clone"},
		Cols: request.Cols, Rows: request.Rows,
	})
}

// Clone fetches Archipelago's source into ./archy, which appears only once it is whole. It runs in a session.
func Clone(dirs paths.Dirs) (err error) {
	var said strings.Builder
	defer func() {
		if err != nil {
			lastWords := child.LastLine(strings.ReplaceAll(said.String(), "\r", "\n"))
			_ = os.WriteFile(cloneLog(dirs), []byte(cmp.Or(lastWords, err.Error())), 0o600)
		}
	}()
	if _, err := os.Lstat("archy"); err == nil {
		return errors.New("the workspace has another folder named archy")
	}
	const staging = ".archy-clone"
	os.RemoveAll(staging)
	cmd := exec.Command("git", "clone", "--progress", source, staging)
	cmd.Env = append(os.Environ(), "PATH="+os.Getenv("PATH")+":"+filepath.Dir(payload.Find(dirs, "ngit")))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, io.MultiWriter(os.Stderr, &said)
	if err := cmd.Run(); err != nil {
		return err
	}
	return os.Rename(staging, "archy")
}
