package client

import (
	"context"
	"crypto/rand"
	"slices"

	"archipelago-terminal/api/wire"
)

// Runs lists the open runs, and the newest finished ones; all of them for a negative number.
func (c *Client) Runs(ctx context.Context, finished int) (wire.RunList, error) {
	return decode[wire.RunList](c.call(ctx, repeatable, "Runs", int64(finished)))
}

// Run describes one, given its id or a unique prefix.
func (c *Client) Run(ctx context.Context, ref string) (wire.Run, error) {
	return decode[wire.Run](c.call(ctx, repeatable, "Run", ref))
}

// StartRun starts a run, once, even if the helper dies before it answers.
func (c *Client) StartRun(ctx context.Context, request wire.NewRun) (wire.Run, error) {
	texts := slices.Concat(request.Scope, request.Conditions, []string{request.Goal, request.Dir, request.Check})
	if err := checkText(texts...); err != nil {
		return wire.Run{}, err
	}
	if request.RequestID == "" {
		request.RequestID = rand.Text()
	}
	return decode[wire.Run](c.call(ctx, repeatable, "StartRun", encode(request)))
}

// ActOnRun decides or steers a run. A decision names its checkpoint, so it alone is safe to send again.
func (c *Client) ActOnRun(ctx context.Context, ref string, action wire.RunAction) (wire.Run, error) {
	again := onlyOnce
	if action.Decision.Digest != "" {
		again = repeatable
	}
	return decode[wire.Run](c.call(ctx, again, "ActOnRun", ref, encode(action)))
}

// RunEvidence returns a sealed file by its digest, or for "" the run's change as it now stands.
func (c *Client) RunEvidence(ctx context.Context, ref, digest string) (string, error) {
	return c.contents(ctx, "RunEvidence", ref, digest)
}

// RunGraph returns the source within two hops of a run's change, or the whole graph.
func (c *Client) RunGraph(ctx context.Context, ref string, rescan, whole bool) (wire.SourceGraph, error) {
	return decode[wire.SourceGraph](c.call(ctx, repeatable, "RunGraph", ref, rescan, whole))
}

// DiagnoseRun measures a run's files, and checks its ledger and evidence.
func (c *Client) DiagnoseRun(ctx context.Context, ref string) (wire.RunDiagnosis, error) {
	return decode[wire.RunDiagnosis](c.call(ctx, repeatable, "DiagnoseRun", ref))
}

// Project describes a folder in which a run might start.
func (c *Client) Project(ctx context.Context, dir string) (wire.Project, error) {
	return decode[wire.Project](c.call(ctx, repeatable, "Project", dir))
}

// FirstCommit commits a folder that has no commit.
func (c *Client) FirstCommit(ctx context.Context, dir string) (wire.Project, error) {
	return decode[wire.Project](c.call(ctx, repeatable, "FirstCommit", dir))
}

// Revive starts a helper that has died, but not one that was stopped on purpose.
func (c *Client) Revive(ctx context.Context) {
	_, _ = c.Runs(Unasked(ctx), 0) // On a failure, the next client starts it.
}
