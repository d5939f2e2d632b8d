package setup

import (
	"context"
	"errors"
	"strings"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
)

const awaitingHook = "Waiting for a real one. Start an agent, approve the hooks if it asks, and send it a prompt."

// Neither outcome of this step's run is done.
var errDeclined, errAwaiting = errors.New("the hooks stay off"), errors.New("no hook has fired")

var hooksStep = step{
	id: "hooks", title: "Agent hooks", summary: "Let agents say when they need you.",
	describe: func(e *Engine, _ context.Context, form *wire.Form) error {
		form.Facts = []wire.Fact{
			{Label: "Each hook runs", Value: "archy hook, which passes on an event's name, or a request to answer"},
			{Label: "For Codex", Value: strings.Join(agents.CodexHooks, ", ")},
			{
				Label: "For Claude Code",
				Value: strings.Join(agents.ClaudeHooks, ", ") + ", and a status line if you have none",
			},
		}
		form.Note = "They are passed at each launch in a session, so no file of yours changes. " +
			"Without them, states come from the agents' logs and status sequences."
		field := wire.Field{
			Name: "hooks", Label: "Use the hooks?", Kind: wire.ChoiceField, Required: true,
			Options: []wire.Option{{Value: "no", Title: "No"}, {Value: "yes", Title: "Yes"}},
		}
		if yes, answered := e.Consents()[wire.Hooks]; answered {
			field.Value = "no"
			if yes {
				field.Value = "yes"
			}
		}
		form.Fields = []wire.Field{field}
		return nil
	},
	run: func(e *Engine, r *run) (string, error) {
		yes := r.answers["hooks"] == "yes"
		if err := e.Consent(r.actor, wire.Hooks, yes); err != nil {
			return "", err
		}
		if yes {
			return "", errAwaiting
		}
		return "", errDeclined
	},
	holds: func(e *Engine, _ context.Context) error {
		if !e.Consents()[wire.Hooks] {
			return wire.Errorf(wire.Conflict, "The hooks have been turned off.")
		}
		return nil
	},
}

// HookFired finishes the step, since a real hook has now been seen.
func (e *Engine) HookFired() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.records[hooksStep.id].State != wire.StepDone && e.Consents()[wire.Hooks] {
		// If this fails, the next hook tries again.
		_ = e.save(hooksStep.id, record{State: wire.StepDone, Detail: "An agent's hook has fired."})
	}
}
