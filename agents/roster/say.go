package roster

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

// listening returns a session's agent, if the actor may speak to it and it can hear.
func (r *Roster) listening(ctx context.Context, actor sessions.Actor, ref string) (*agentProcess, error) {
	if err := r.OwnerOnly(actor); err != nil {
		return nil, err
	}
	session, agent, err := r.agentOf(ref)
	if err != nil {
		return nil, err
	}
	if agent == nil {
		return nil, wire.Errorf(wire.Conflict, noAgent)
	}
	agent.settledState(ctx)
	// Only the link knows whether what closes it to prompts also keeps it from stopping.
	if reason := r.whyClosed(session, agent, talk.State{}); reason != "" {
		return nil, wire.Errorf(wire.Conflict, "%s", reason)
	}
	return agent, nil
}

// Say gives a session's agent a prompt.
func (r *Roster) Say(ctx context.Context, actor sessions.Actor, ref string, prompt wire.Prompt) error {
	agent, err := r.listening(ctx, actor, ref)
	if err != nil {
		return err
	}
	prompt, err = checkPrompt(prompt, agent.Dir)
	if err != nil {
		return err
	}
	if err := r.sayAfterSnapshot(ctx, agent, prompt); err != nil {
		return err
	}
	r.audit(actor, "prompt", agent.Session)
	return nil
}

// checkPrompt returns a prompt with its files' absolute paths, or says what is wrong with it.
func checkPrompt(prompt wire.Prompt, dir string) (wire.Prompt, error) {
	switch {
	case strings.TrimSpace(prompt.Text) == "" && len(prompt.Files) == 0:
		return prompt, wire.Errorf(wire.Invalid, "The prompt is empty. Write something, or attach a file.")
	case len(prompt.Text) > wire.MaxPromptBytes:
		return prompt, errLongPrompt()
	case len(prompt.Files) > wire.MaxPromptFiles:
		return prompt, wire.Errorf(wire.Invalid, "A prompt may have at most %d files. "+
			"Name their folder instead.", wire.MaxPromptFiles)
	}

	checked := wire.Prompt{Text: strings.ReplaceAll(prompt.Text, "\r\n", "\n")}
	for _, file := range prompt.Files {
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		// An agent says nothing about an image that is missing.
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return prompt, wire.Errorf(wire.NotFound, "There is no file %q, so nothing was sent. "+
				"Attach it again, or leave it out.", file)
		}
		checked.Files = append(checked.Files, file)
	}
	return checked, nil
}

func errLongPrompt() error {
	return wire.Errorf(wire.Invalid, "A prompt may have at most %d KiB. "+
		"Put the rest in a file, and name that.", wire.MaxPromptBytes>>10)
}

// StopTurn interrupts what a session's agent is doing.
func (r *Roster) StopTurn(ctx context.Context, actor sessions.Actor, ref string) error {
	agent, err := r.listening(ctx, actor, ref)
	if err != nil {
		return err
	}
	if err := agent.link.Stop(ctx); err != nil {
		return err
	}
	r.audit(actor, "stop-turn", agent.Session)
	return nil
}
