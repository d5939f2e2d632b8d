package runs

import (
	"cmp"
	"os"
	"path"
	"strings"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/setup/payload"
)

// job returns the part of a job that follows from the ledger.
func (r *run) job(step ledger.Step) attempt.Job {
	phase := r.Present()
	job := attempt.Job{
		Title: strings.TrimSpace(phase.Title+" "+step.Task) + ": " + r.Goal, Dir: r.Charter.Worktree, Worktree: r.Charter.Worktree,
		Folder: path.Join(ledger.ControlFolder, strings.TrimSuffix(phase.Name+"-"+step.Task, "-")), Paths: r.PathsOf(step), Terms: r.Terms(),
	}
	if len(phase.Needs) > 0 {
		job.Document = phase.Name + ".md"
	}
	return job
}

// brief gives a job its agent, and the agent its folder and contract.
func (e *Engine) brief(r *run, job *attempt.Job, a wire.Attempt, account wire.Account, dir string) (err error) {
	terms := contract{Run: r.Run, Phase: r.Present(), Job: *job}
	if a.Source != r.Base.Tree {
		terms.Changed = r.worktree().Summary(r.Base.Tree, a.Source)
	}
	if job.Prompt, err = terms.write(a.Task); err != nil {
		return err
	}
	root, err := os.OpenRoot(job.Worktree)
	if err != nil {
		return err
	}
	defer root.Close()
	err = cmp.Or(root.MkdirAll(job.Folder, 0o755), r.worktree().Hide(),
		root.RemoveAll(path.Join(job.Folder, attempt.DoneFile)), root.RemoveAll(path.Join(job.Folder, attempt.QuestionFile)),
		root.WriteFile(path.Join(job.Folder, attempt.ContractFile), []byte(job.Prompt), 0o644))
	if err != nil {
		return err
	}
	launch := agents.Launch{Home: account.Home, Dir: job.Worktree, Prompt: job.Prompt, Log: attempt.LogPath(dir)}
	if yes, answered := e.Roster.Consents()[wire.Hooks]; yes || !answered {
		launch.Hook = attempt.GateCommand
	}
	d, argv, err := e.command(account.Agent, launch)
	if err != nil {
		return err
	}
	job.Agent, job.Argv = account.Agent, argv
	for name, value := range d.Enter(e.Dirs, account.Home) {
		job.Env = append(job.Env, name+"="+value)
	}
	return nil
}

// command returns an agent's command line, with the owner's configured flags, unless one of them lifts its guards.
func (e *Engine) command(agent string, launch agents.Launch) (d agents.Description, argv []string, _ error) {
	adapter, err := agents.Named(e.Dirs, agent)
	if err != nil {
		return d, nil, err
	}
	d, configured := adapter.Describe(), e.Sessions.Configured(agent)
	flags := configured.Flags
	if configured.LocalModel != "" {
		flags = append(agents.LocalFlags(configured.LocalModel), flags...)
	}
	if flag := agents.Bypass(adapter.Unattended(agents.Launch{}, flags)); flag != "" {
		return d, nil, wire.Errorf(wire.Invalid, "%s is configured with %s, which lifts its guards, and a run works unwatched. Remove that flag, or use another agent.", d.Title, flag)
	}
	program := cmp.Or(configured.Program, d.Program)
	return d, append([]string{cmp.Or(payload.Find(e.Dirs, program), program)}, adapter.Unattended(launch, flags)...), nil
}
