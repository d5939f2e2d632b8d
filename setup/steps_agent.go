package setup

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/roster"
	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions"
)

var codexStep = step{
	id: "codex", title: "Codex sign-in", summary: "A coding agent, ready to work in your sessions.",
	waitsForOwner: true,
	describe: func(e *Engine, ctx context.Context, form *wire.Form) (err error) {
		status := e.Roster.Codex().Status(ctx)
		form.Action = "Sign in"
		state := strings.TrimSuffix(status.State.Words()+". "+status.Detail, ". ")
		form.Facts = []wire.Fact{{Label: strings.TrimSpace("Codex " + status.Version), Value: state}}
		form.Note = status.Provider + " receives your prompts, and the files and output that Codex reads. " +
			"Codex keeps the sign-in; we keep none."
		method := wire.Field{
			Name:     "method",
			Label:    "How to sign in",
			Kind:     wire.ChoiceField,
			Required: true,
			Options: []wire.Option{
				{Value: "device", Title: "With your phone", Detail: "A QR code. " +
					"First allow device sign-in in ChatGPT's settings"},
				{Value: "browser", Title: "In a browser", Detail: "Needs one on this machine"},
				{Value: "key", Title: "With an API key", Detail: "Billed by use"},
				{Value: "ollama", Title: "Use Ollama instead", Detail: "A model on this machine, so nothing leaves it"},
			},
		}
		switch status.State {
		case wire.AgentReady:
			form.Action, method.Value = "Continue", "keep"
			method.Options = slices.Insert(method.Options, 0, wire.Option{Value: "keep", Title: "Keep it as it is"})
		case wire.AgentMissing:
			var offer string
			offer, err = e.offer(agents.CodexName)
			form.Action = "Install and sign in"
			form.Facts = append(form.Facts, wire.Fact{Label: "This will be downloaded", Value: offer})
		}
		form.Fields = []wire.Field{
			method,
			{Name: "key", Label: "API key", Kind: wire.SecretField, Required: true, When: [2]string{"method", "key"}},
			{
				Name:  "model",
				Label: "Model (blank for the first that Ollama has)",
				Kind:  wire.TextField,
				When:  [2]string{"method", "ollama"},
			},
		}
		return err
	},
	run: func(e *Engine, r *run) (string, error) {
		if r.answers["method"] != "keep" {
			if err := e.signIn(r); err != nil {
				return "", err
			}
		}
		status := e.Roster.Codex().Status(r.ctx)
		return "Codex " + status.Version + " is ready. " + status.Detail + ".", roster.CodexObstacle(status)
	},
	holds: func(e *Engine, ctx context.Context) error {
		return roster.CodexObstacle(e.Roster.Codex().Status(ctx))
	},
}

func (e *Engine) signIn(r *run) error {
	err := e.provide(r, agents.CodexName)
	if err != nil {
		return err
	}
	var localModel string
	switch codex := e.Roster.Codex(); r.answers["method"] {
	case "device":
		err = codex.SignInByDevice(r.ctx, r.report)
	case "browser":
		err = codex.SignInByBrowser(r.ctx, r.report)
	case "key":
		err = codex.SignInByKey(r.ctx, r.answers["key"])
	case "ollama":
		localModel, err = agents.OllamaModel(r.ctx, r.answers["model"])
	}
	if err != nil {
		return err
	}
	return e.Store.Apply(store.PutSetting(roster.LocalModelSetting, localModel))
}

// settling is how long an agent must stay up. One that cannot start exits sooner.
const settling = 1500 * time.Millisecond

var taskStep = step{
	id: "task", title: "A first task", summary: "Give the agent something to do.",
	describe: func(e *Engine, ctx context.Context, form *wire.Form) error {
		if status := e.Roster.Codex().Status(ctx); status.State != wire.AgentReady && e.config().Agent == nil {
			state := status.State.Words() + ". It needs the step “Codex sign-in” first."
			form.Facts = []wire.Fact{{Label: "Codex", Value: state}}
		}
		task := wire.Field{Name: "task", Label: "Task", Kind: wire.ChoiceField, Required: true}
		for _, starter := range catalog.Starters {
			option := wire.Option{Value: starter.Name, Title: starter.Title, Detail: starter.Prompt}
			task.Options = append(task.Options, option)
		}
		task.Options = append(task.Options, wire.Option{Value: "own", Title: "Something else"})
		form.Action, form.Note = "Start", "It opens in a new session in "+short(e.Sessions.DefaultWorkspace())+". "+
			"The agent may first ask whether you trust that folder."
		prompt := wire.Field{
			Name: "prompt", Label: "What should it do?", Kind: wire.TextField,
			Required: true, When: [2]string{"task", "own"},
		}
		form.Fields = []wire.Field{task, prompt}
		// An agent that config.toml names is the owner's choice already.
		if e.config().Agent == nil && sessions.Installed("claude") {
			form.Fields = append(form.Fields, wire.Field{
				Name: "agent", Label: "Agent", Kind: wire.ChoiceField,
				Value: cmp.Or(e.setting(roster.AgentSetting), agents.CodexName),
				Options: []wire.Option{
					{Value: agents.CodexName, Title: "Codex"},
					{Value: agents.ClaudeName, Title: "Claude Code", Detail: "Sends your work to Anthropic"},
				},
			})
		}
		return nil
	},
	run: func(e *Engine, r *run) (string, error) {
		request := wire.NewAgent{Agent: r.answers["agent"], Prompt: r.answers["prompt"], Cols: 120, Rows: 36}
		for _, starter := range catalog.Starters {
			if starter.Name == r.answers["task"] {
				request.Prompt = starter.Prompt
			}
		}
		r.report(wire.Progress{What: "Starting the agent"})
		session, err := e.Roster.StartAgent(r.actor, request, wire.Account{})
		if err != nil {
			return "", err
		}
		time.Sleep(settling)
		if now, _ := e.Sessions.Get(session.ID); !now.State.Live() {
			return "", wire.Errorf(wire.Failed, "The agent exited as soon as it started. "+
				"Start it from a terminal to see why.")
		}
		r.session = session.ID
		chosen := cmp.Or(request.Agent, e.setting(roster.AgentSetting))
		detail := "The agent was started in the session “" + session.Name + "”."
		return detail, e.Store.Apply(store.PutSetting(roster.AgentSetting, chosen))
	},
}

// AgentLaunched finishes the first task, wherever the owner gave it. While the step itself runs, it decides.
func (e *Engine) AgentLaunched() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.records[taskStep.id].State == wire.StepDone || len(e.active(taskStep.id)) > 0 {
		return
	}
	// If this fails, the next launch tries again.
	_ = e.save(taskStep.id, record{State: wire.StepDone, Detail: "An agent has had its first session."})
}
