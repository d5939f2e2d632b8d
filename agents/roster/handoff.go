package roster

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/sessions"
	"archipelago-terminal/terminal/screen"
)

// warnedSetting holds, for each account, the window that it was last warned of.
const warnedSetting = "agent_warned"

func firstReset(accounts []wire.Account) (first *time.Time) {
	for _, account := range accounts {
		if account.WallUntil != nil && (first == nil || account.WallUntil.Before(*first)) {
			first = account.WallUntil
		}
	}
	return first
}

// react warns once of a window that is nearly spent, and at a limit writes the note and switches if it may.
func (r *Roster) react(run *run, accounts []wire.Account) {
	account, self := accountOf(accounts, run.Home), sessions.Actor{Account: sessions.AccountName(os.Getuid()), Program: "helper"}
	window, _ := account.Fullest()
	occasion := fmt.Sprint(window.Limit, window.Minutes, window.ResetsAt.Round(10*time.Minute).Unix())
	var err error
	switch {
	case run.over:
	case run.atLimit:
		if occasion = run.story.Turn.At.String(); run.Noted != occasion {
			run.Noted, err = occasion, r.writeNote(run, "it reached its limit")
			if run.Conversation == "" { // A custom agent's limit is in no log that the index reads.
				err = cmp.Or(err, r.index.Observe(run.Home, agents.WallFrom(run.story.Turn.At)))
				r.Refresh()
			}
		}
		if to := r.next(account, accounts, r.SignedOut); err == nil && to.ID != "" && r.Consents()[wire.AutoSwitch] {
			err = r.switchTo(self, run, to)
		}
	case nearlySpent(account) != "" && readMap[string](r, warnedSetting)[run.Home] != occasion:
		err = cmp.Or(putInMap(r, warnedSetting, run.Home, occasion, self.Entry("usage-warning", run.Session)), r.writeNote(run, "its allowance is nearly spent"))
	}
	if err != nil {
		log.Printf("preparing a handoff: %v", err)
	}
}

// Handoff writes the note, stops a session's agent, and starts an account's in its place. With no id, the next one's.
func (r *Roster) Handoff(actor sessions.Actor, ref, id string) error {
	session, err := r.Sessions.Get(ref)
	accounts, accountsErr := r.Accounts()
	if err := cmp.Or(err, accountsErr); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	run := r.current(session.ID)
	if run == nil || run.over {
		return wire.Errorf(wire.Conflict, "No agent is running in %q, so there is nothing to hand off.", session.Name)
	}
	r.signIns.Clear() // The owner may have just signed in or out.
	var to wire.Account
	if id == "" {
		to = r.next(accountOf(accounts, run.Home), accounts, r.SignedOut)
	} else if i := slices.IndexFunc(accounts, func(a wire.Account) bool { return a.ID == id }); i >= 0 {
		to = accounts[i]
	} else {
		return wire.Errorf(wire.NotFound, "There is no account %q. `archy account list` shows them.", id)
	}
	switch {
	case to.ID == "":
		return wire.Errorf(wire.Conflict, "No other agent is available. Name an account, add one, sign one in, "+
			"or wait for a reset; `archy usage` says when.")
	case !to.Installed:
		return wire.Errorf(wire.NotFound, "%s is not installed. Install it, or choose another account.", to.Title)
	case to.WallUntil != nil:
		return wire.Errorf(wire.Limit, "%s is at its limit too. Choose another account, or wait.", to.Title)
	case r.SignedOut(to):
		return wire.Errorf(wire.Conflict, "%s is signed out. Run `archy account login %s` first.", to.Title, to.ID)
	}
	reason := "the owner asked for a handoff"
	if run.atLimit {
		reason = "it reached its limit"
	}
	if err := r.writeNote(run, reason); err != nil {
		return err
	}
	return r.switchTo(actor, run, to)
}

// switchTo opens the next agent's pane first, so that the session never lacks one and a failure stops nothing.
func (r *Roster) switchTo(actor sessions.Actor, run *run, to wire.Account) error {
	launch := wire.Launch{Agent: to.Agent, Home: to.Home, Dir: run.Dir, PromptFile: run.Note, Handoff: true}
	if err := r.Sessions.LaunchBeside(actor, "handoff", run.Session, run.Pane, launch); err != nil {
		return err
	}
	run.over = true
	run.restoreTerminal()
	run.Process.Signal(unix.SIGTERM)
	go func() {
		ctx, cancel := context.WithTimeout(r.ctx, 3*time.Second)
		defer cancel()
		if run.Process.Wait(ctx) != nil {
			run.Process.Signal(unix.SIGKILL)
		}
	}()
	r.Refresh()
	return nil
}

// restoreTerminal undoes an agent's modes for the shell that it was typed into, since one that is stopped does not.
func (run *run) restoreTerminal() {
	tty, err := os.OpenFile(fmt.Sprintf("/proc/%d/fd/1", run.Process.PID), os.O_WRONLY|unix.O_NOCTTY|unix.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer tty.Close()
	if run.Process.Alive() && term.IsTerminal(int(tty.Fd())) {
		_, _ = tty.WriteString(screen.RestoreModes) // The pane may be closing.
	}
}

// Resume continues a session's last conversation by its id, where it ran. It sends no prompt, and never starts a blank one.
func (r *Roster) Resume(actor sessions.Actor, ref string) (wire.Session, error) {
	session, err := r.Sessions.Get(ref)
	if _, accountsErr := r.Accounts(); cmp.Or(err, accountsErr) != nil {
		return session, cmp.Or(err, accountsErr)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	run := r.current(session.ID)
	switch {
	case run == nil || run.Conversation == "":
		return session, wire.Errorf(wire.NotFound, "The session %q has had no conversation. `archy agent` starts one.", session.Name)
	case session.State.Live() && !run.over && run.Process.Alive():
		return session, wire.Errorf(wire.Conflict, "The conversation in %q is still running. Resume the session instead.", session.Name)
	}
	if _, log := r.index.LogOf(run.Home, run.Conversation); log == "" {
		return session, wire.Errorf(wire.NotFound, "The log of the conversation %s is gone from %s, so nothing was started. Restore it, or start a new one.", run.Conversation, run.Home)
	}
	if _, err := sessions.RealFolder(run.Dir); err != nil {
		return session, wire.Errorf(wire.WorkspaceMissing, "The conversation ran in %q, which is missing. Mount or restore it.", run.Dir)
	}
	launch := wire.Launch{Agent: run.Agent, Home: run.Home, Dir: run.Dir, Resume: run.Conversation}
	if session.State.Live() {
		return session, r.Sessions.LaunchBeside(actor, "resume-conversation", session.ID, "", launch)
	}
	return r.Sessions.ReopenWith(actor, session.ID, launch)
}
