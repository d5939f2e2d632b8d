package client

import (
	"context"
	"crypto/rand"

	"archipelago-terminal/api/wire"
)

// Setup returns the steps. With recheck, the helper first looks whether those that are done still hold.
func (c *Client) Setup(ctx context.Context, recheck bool) ([]wire.Step, error) {
	return decode[[]wire.Step](c.call(ctx, repeatable, "Setup", recheck))
}

// StepForm returns what a step shows and asks. It changes nothing.
func (c *Client) StepForm(ctx context.Context, id string) (wire.Form, error) {
	return decode[wire.Form](c.call(ctx, repeatable, "StepForm", id))
}

// StartStep has the owner service make the changes that need privilege, and
// then starts the step in the helper. It returns a ticket for FollowStep.
func (c *Client) StartStep(ctx context.Context, owner *Owner, form wire.Form, given wire.Answers) (string, error) {
	answers, err := form.Complete(given)
	if err != nil {
		return "", err
	}
	for _, field := range form.Fields {
		answer := answers[field.Name]
		if checkText(answer) != nil { // Its own error would quote a secret.
			return "", wire.Errorf(wire.Invalid, "“%s” is not plain UTF-8 text. "+retypeAdvice, field.Label)
		}
		if field.Operation != "" && answer != field.Value {
			if _, err := Perform[wire.Changed](ctx, owner, field.Operation, answer); err != nil {
				return "", err
			}
		}
	}
	return c.call(ctx, onlyOnce, "StartStep", form.ID, encode(given))
}

// FollowStep reports a run's progress, and returns the step as that run left it.
func (c *Client) FollowStep(ctx context.Context, id, ticket string, report func(wire.Progress)) (wire.Step, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for range c.Watch(ctx, WatchOptions{}) {
		step, err := decode[wire.Step](c.call(ctx, repeatable, "StepOutcome", id, ticket))
		if err != nil || step.State != wire.StepRunning {
			return step, err
		}
		report(*step.Progress)
	}
	return wire.Step{}, context.Canceled
}

// SkipStep leaves a step for later.
func (c *Client) SkipStep(ctx context.Context, id string) error {
	_, err := c.call(ctx, repeatable, "SkipStep", id)
	return err
}

// CancelStep stops a step, if it is running.
func (c *Client) CancelStep(ctx context.Context, id string) error {
	_, err := c.call(ctx, repeatable, "CancelStep", id)
	return err
}

// ResetSetup previews, makes or undoes a reset.
func (c *Client) ResetSetup(ctx context.Context, mode wire.ResetMode) (wire.Reset, error) {
	return decode[wire.Reset](c.call(ctx, onlyOnce, "ResetSetup", string(mode)))
}

// Toolchains lists the profiles.
func (c *Client) Toolchains(ctx context.Context) ([]wire.Toolchain, error) {
	return decode[[]wire.Toolchain](c.call(ctx, repeatable, "Toolchains"))
}

// AgentStatus says whether Codex can work.
func (c *Client) AgentStatus(ctx context.Context) (wire.Agent, error) {
	return decode[wire.Agent](c.call(ctx, repeatable, "AgentStatus"))
}

// StartAgent starts a session that runs a coding agent.
func (c *Client) StartAgent(ctx context.Context, request wire.NewAgent) (wire.Session, error) {
	if err := checkText(request.Dir, request.Prompt, request.Agent); err != nil {
		return wire.Session{}, err
	}
	if request.RequestID == "" {
		request.RequestID = rand.Text()
	}
	return decode[wire.Session](c.call(ctx, repeatable, "StartAgent", encode(request)))
}

// Diagnose runs the doctor's checks as the account that has the sessions.
func (c *Client) Diagnose(ctx context.Context) ([]wire.Finding, error) {
	return decode[[]wire.Finding](c.call(ctx, repeatable, "Diagnose"))
}
