package runs

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/runs/sandbox"
	"archipelago-terminal/setup/payload"
)

// pointer stands for the prompt on a command line, which every account on the machine can read.
const pointer = "Read %s, which has your instructions, and carry them out.\nYour folder: %s\n"

// job returns the part of a job that follows from the ledger.
func (r *run) job(step ledger.Step) attempt.Job {
	phase := r.Present()
	job := attempt.Job{
		Title:      strings.TrimSpace(phase.Title+" "+step.Task) + ": " + r.Goal,
		Dir:        r.Charter.Worktree,
		Prepare:    r.Charter.Prepare,
		PrepareDir: filepath.Join(r.Charter.Worktree, r.Charter.Folder),
		Worktree:   r.Charter.Worktree,
		Folder:     path.Join(ledger.ControlFolder, strings.TrimSuffix(phase.Name+"-"+step.Task, "-")),
		Paths:      r.PathsOf(step),
		Terms:      r.Terms(),
	}
	if len(phase.Needs) > 0 {
		job.Document = phase.Name + ".md"
	}
	return job
}

// checkJob makes a job run one of the owner's commands in a checkout, which is all the source that it sees.
func (e *Engine) checkJob(r *run, job *attempt.Job, checkout, command string) (err error) {
	job.Argv = []string{"/bin/sh", "-c", command} // It is the owner's own command line, and is one argument.
	job.Dir = filepath.Join(checkout, r.Charter.Folder)
	job.PrepareDir = job.Dir
	if !r.Charter.Unconfined {
		job.Sandbox, err = e.policy(r, checkout, checksCache)
	}
	return err
}

// brief gives a job its agent, and the agent its folder and contract.
func (e *Engine) brief(r *run, job *attempt.Job, a wire.Attempt, account wire.Account, dir string) (err error) {
	terms := contract{Run: r.Run, Phase: r.Present(), Job: *job}
	if a.Source != r.Base.Tree {
		terms.Changed = r.worktree().Summary(r.Base.Tree, a.Source)
	}
	job.Prompt, err = terms.write(a.Task)
	if err != nil {
		return err
	}
	if err := r.resetFolder(*job); err != nil {
		return err
	}
	job.Agent = account.Agent
	job.PreparedFile = filepath.Join(r.dir, "prepared")
	launch := agents.Launch{
		Home:       account.Home,
		Dir:        job.Worktree,
		Prompt:     fmt.Sprintf(pointer, path.Join(job.Folder, attempt.ContractFile), job.Folder),
		PromptFile: filepath.Join(job.Worktree, job.Folder, attempt.ContractFile),
		Log:        attempt.LogPath(dir),
		Model:      a.Model,
	}
	if yes, answered := e.Roster.Consents()[wire.Hooks]; yes || !answered {
		launch.Hook = attempt.GateCommand
	}
	adapter, err := agents.Named(e.Dirs, account.Agent)
	if err != nil {
		return err
	}
	for name, value := range adapter.Describe().Enter(e.Dirs, account.Home) {
		job.Env = append(job.Env, name+"="+value)
	}
	if r.Charter.Unconfined {
		// Codex's own sandbox would keep the toolchains from writing to the owner's caches.
		launch.Cache, err = e.cache(r, unconfinedCache)
		job.Env = append(job.Env, sandbox.CacheVariables(launch.Cache)...)
	} else {
		launch.Cache = sandbox.CacheFolder
		launch.Wrapper = sandbox.ClaudeWrapper
		err = e.confineAgent(r, job, adapter, launch)
	}
	if err != nil {
		return err
	}
	if job.Sandbox != nil {
		launch.Writable = job.Sandbox.Writable
	}
	job.Argv, err = e.command(account.Agent, launch)
	return err
}

// resetFolder makes the agent's folder, with its contract and without the markers of an earlier attempt.
func (r *run) resetFolder(job attempt.Job) error {
	root, err := os.OpenRoot(job.Worktree)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(job.Folder, 0o755); err != nil {
		return err
	}
	if err := r.worktree().Hide(); err != nil {
		return err
	}
	// The old contract goes too, since an agent may have put a link or a pipe in its place.
	for _, name := range []string{attempt.DoneFile, attempt.QuestionFile, attempt.ContractFile} {
		if err := root.RemoveAll(path.Join(job.Folder, name)); err != nil {
			return err
		}
	}
	return root.WriteFile(path.Join(job.Folder, attempt.ContractFile), []byte(job.Prompt), 0o644)
}

// confineAgent gives an agent's job its sandbox and its login.
func (e *Engine) confineAgent(r *run, job *attempt.Job, adapter agents.Adapter, launch agents.Launch) (err error) {
	job.Sandbox, err = e.policy(r, job.Worktree, agentsCache)
	if err != nil {
		return err
	}
	if len(job.Paths) == 0 {
		job.Sandbox.Output = job.Folder
	}
	makeGuardedFolders(adapter, job.Sandbox.Cache, job.Worktree)
	job.Login = agents.PrivateLoginOf(adapter, launch.Home)
	job.LogName = fmt.Sprintf("archy-run-%s-%d", r.ID, len(r.Attempts)+1)
	if variable := adapter.Describe().HomeVariable; variable != "" {
		job.Env = append(job.Env, variable+"="+launch.Home)
	}
	if custom, described := adapter.(*agents.Custom); described {
		for _, word := range custom.Command[1:] {
			if info, err := os.Stat(word); err == nil && filepath.IsAbs(word) && info.Mode().IsRegular() {
				job.Scripts = append(job.Scripts, word)
			}
		}
	}
	return nil
}

// makeGuardedFolders makes, in folders that attempts share, those that an agent's own sandbox mounts over.
// It would otherwise make and remove them for each command, and so break another attempt's sandbox.
func makeGuardedFolders(adapter agents.Adapter, shared ...string) {
	for _, folder := range shared {
		for _, name := range adapter.Describe().Guarded {
			_ = os.Mkdir(filepath.Join(folder, name), 0o755) // It may be there already.
		}
	}
}

// command returns an agent's command line, with the owner's configured flags, unless one of them lifts its guards.
func (e *Engine) command(agent string, launch agents.Launch) ([]string, error) {
	adapter, err := agents.Named(e.Dirs, agent)
	if err != nil {
		return nil, err
	}
	d := adapter.Describe()
	configured := e.Roster.Configured(agent)
	flags := configured.Flags
	if configured.LocalModel != "" {
		flags = append(agents.LocalFlags(configured.LocalModel), flags...)
	}
	if flag := agents.Bypass(adapter.Unattended(agents.Launch{}, flags)); flag != "" {
		return nil, wire.Errorf(wire.Invalid, "%s is configured with %s, which lifts its guards, "+
			"and a run works unwatched. Remove that flag, or use another agent.", d.Title, flag)
	}
	if custom, described := adapter.(*agents.Custom); described && launch.Model != "" && !custom.TakesModel() {
		return nil, wire.Errorf(wire.Invalid, "%s has no {model} in its command in %s, so it cannot be given %s. "+
			"Add that, or name the agent without a model.", d.Title, e.Dirs.AgentsFile(), launch.Model)
	}
	program := cmp.Or(configured.Program, d.Program)
	if found := payload.Find(e.Dirs, program); found != "" {
		program = found
	}
	return append([]string{program}, adapter.Unattended(launch, flags)...), nil
}
