package roster

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/barepty"
	"archipelago-terminal/sessions"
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

// react does what an agent's usage calls for: a warning near the usage limit, and a handoff at it.
func (r *Roster) react(agent *agentProcess, accounts []wire.Account) {
	if agent.over {
		return
	}
	var err error
	if agent.atLimit {
		err = r.reactToLimit(agent, accounts)
	} else {
		err = r.warnOnce(agent, accountOf(accounts, agent.Home))
	}
	if err != nil {
		log.Printf("preparing a handoff: %v", err)
	}
}

// helperActor is who the audit trail names for what nobody asked for.
func helperActor() sessions.Actor {
	return sessions.Actor{Account: sessions.AccountName(os.Getuid()), Program: "helper"}
}

// reactToLimit writes the note once for each usage limit, and hands off if the owner has allowed that.
func (r *Roster) reactToLimit(agent *agentProcess, accounts []wire.Account) error {
	var err error
	if occasion := agent.story.Turn.At.String(); agent.Noted != occasion {
		agent.Noted = occasion
		err = r.writeNote(agent, "it reached its limit")
		// A custom agent's limit is in no log that the index reads. It counts even if the note failed.
		if agent.Conversation == "" {
			limit := agents.UsageLimitFrom(agent.story.Turn.At)
			err = errors.Join(err, r.index.Observe(agent.Home, limit))
			r.Refresh()
		}
	}

	// This also learns who is signed out, which the session's view needs even without a handoff.
	to := r.next(accountOf(accounts, agent.Home), accounts, r.SignedOut)
	if err != nil || to.ID == "" || !r.Consents()[wire.AutoSwitch] {
		return err
	}
	return r.switchTo(helperActor(), agent, to)
}

// warnOnce records a warning and writes the note, once for each window that is nearly used up.
func (r *Roster) warnOnce(agent *agentProcess, account wire.Account) error {
	if allowanceWarning(account) == "" {
		return nil
	}
	window, _ := account.Fullest()
	occasion := fmt.Sprint(window.Limit, window.Minutes, window.ResetsAt.Round(10*time.Minute).Unix())
	if readMap[string](r, warnedSetting)[agent.Home] == occasion {
		return nil
	}

	// The note is worth having even if the warning cannot be stored.
	entry := helperActor().Entry("usage-warning", agent.Session)
	storeErr := putInMap(r, warnedSetting, agent.Home, occasion, entry)
	noteErr := r.writeNote(agent, "its allowance is nearly spent")
	return errors.Join(storeErr, noteErr)
}

// Handoff writes the note, stops a session's agent, and starts the account id in its place.
// If id is "", it takes the next account that can work.
func (r *Roster) Handoff(actor sessions.Actor, ref, id string) error {
	session, err := r.Sessions.Get(ref)
	if err != nil {
		return err
	}
	accounts, err := r.Accounts()
	if err != nil {
		return err
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	agent := r.current(session.ID)
	if agent == nil || agent.over {
		return wire.Errorf(wire.Conflict, "No agent is running in %q, so there is nothing to hand off.", session.Name)
	}
	r.signIns.Clear() // The owner may have just signed in or out.
	var to wire.Account
	if id == "" {
		to = r.next(accountOf(accounts, agent.Home), accounts, r.SignedOut)
	} else if i := slices.IndexFunc(accounts, func(a wire.Account) bool { return a.ID == id }); i >= 0 {
		to = accounts[i]
	} else {
		return errNoAccount(id)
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
	if agent.atLimit {
		reason = "it reached its limit"
	}
	if err := r.writeNote(agent, reason); err != nil {
		return err
	}
	return r.switchTo(actor, agent, to)
}

// switchTo opens the next agent's pane before it stops this agent. So the session always has
// a pane, and a failure stops nothing.
func (r *Roster) switchTo(actor sessions.Actor, agent *agentProcess, to wire.Account) error {
	launch := wire.Launch{Agent: to.Agent, Home: to.Home, Dir: agent.Dir, PromptFile: agent.Note, Handoff: true}
	if err := r.Sessions.StartBeside(actor, "handoff", agent.Session, agent.Pane, r.launcher(launch)); err != nil {
		return err
	}
	agent.over = true
	barepty.RestoreFor(agent.Process, "")
	agent.Process.Signal(unix.SIGTERM)
	go func() {
		ctx, cancel := context.WithTimeout(r.ctx, 3*time.Second)
		defer cancel()
		if agent.Process.Wait(ctx) != nil {
			agent.Process.Signal(unix.SIGKILL)
		}
	}()
	r.Refresh()
	return nil
}

// Resume continues a session's last conversation, in the folder where it ran.
// It sends no prompt, and never starts a blank conversation instead.
func (r *Roster) Resume(actor sessions.Actor, ref string) (wire.Session, error) {
	session, err := r.Sessions.Get(ref)
	if err != nil {
		return session, err
	}
	if _, err := r.Accounts(); err != nil {
		return session, err
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	agent := r.current(session.ID)
	if err := r.checkResumable(session, agent); err != nil {
		return session, err
	}
	command := r.launcher(wire.Launch{Agent: agent.Agent, Home: agent.Home, Dir: agent.Dir, Resume: agent.Conversation})
	if session.State.Live() {
		return session, r.Sessions.StartBeside(actor, "resume-conversation", session.ID, "", command)
	}
	return r.Sessions.ReopenWith(actor, session.ID, command)
}

// checkResumable says why an agent's conversation cannot be resumed. The agent may be nil.
func (r *Roster) checkResumable(session wire.Session, agent *agentProcess) error {
	if agent == nil || agent.Conversation == "" {
		return wire.Errorf(wire.NotFound, "The session %q has had no conversation. "+
			"`archy agent` starts one.", session.Name)
	}
	if session.State.Live() && !agent.over && agent.Process.Alive() {
		return wire.Errorf(wire.Conflict, "The conversation in %q is still running. "+
			"Resume the session instead.", session.Name)
	}
	if _, log := r.index.LogOf(agent.Home, agent.Conversation); log == "" {
		return wire.Errorf(wire.NotFound, "The log of the conversation %s is gone from %s, so nothing was started. "+
			"Restore it, or start a new one.", agent.Conversation, agent.Home)
	}
	if _, err := sessions.RealFolder(agent.Dir); err != nil {
		return wire.Errorf(wire.WorkspaceMissing, "The conversation ran in %q, which is missing. "+
			"Mount or restore it.", agent.Dir)
	}
	return nil
}
