package attempt

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"archipelago-terminal/agents"
	"archipelago-terminal/runs/sandbox"
)

// confinement is where a job's programs run. The zero value is for an unconfined run.
type confinement struct {
	policy  sandbox.Policy
	sandbox *sandbox.Sandbox
}

func confine(policy *sandbox.Policy) (confinement, error) {
	if policy == nil {
		return confinement{}, nil
	}
	box, err := sandbox.New(*policy)
	return confinement{policy: *policy, sandbox: box}, err
}

// admitAgent adds what an agent needs and a check does not: its login, its job and archy. Of the attempt's
// folder it can write only the two logs, so it cannot forge a result.
func (c *confinement) admitAgent(job Job, dir string, login *loginCopy) error {
	mounts := slices.Clone(login.mounts)
	for _, name := range []string{gateFile, agentLog} {
		log := filepath.Join(dir, name)
		if err := os.WriteFile(log, nil, 0o600); err != nil {
			return err
		}
		mounts = append(mounts, sandbox.Mount{From: log, To: log})
	}
	ours := []string{filepath.Join(dir, jobFile), os.Getenv(programVariable)}
	c.sandbox = c.sandbox.With(mounts, slices.Concat(ours, job.Scripts, login.readable))
	if job.Agent == agents.ClaudeName {
		c.sandbox = c.sandbox.WithClaudeWrapper()
	}
	c.policy.Variables = slices.Concat(c.policy.Variables, job.Login.Variables)
	return nil
}

func (c confinement) environment() []string {
	if c.sandbox == nil {
		return os.Environ()
	}
	return c.policy.Environment(os.Environ())
}

// run waits for a command, and kills what it leaves. It fails only if the program never started.
func (c confinement) run(cmd *exec.Cmd) error {
	var err error
	if c.sandbox == nil {
		err = cmd.Run()
	} else {
		err = c.sandbox.Run(cmd)
	}
	if cmd.Process == nil || errors.Is(err, sandbox.ErrNotStarted) {
		return err
	}
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // Most programs leave nothing.
	return nil
}
