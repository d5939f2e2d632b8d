package clone

import (
	"context"
	_ "embed"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/sshkey"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/internal/process/login"
)

const (
	// maxSilence ends a clone that prints nothing. A large server may think for minutes before it sends.
	maxSilence = 5 * time.Minute
	roomPause  = 250 * time.Millisecond

	// launcher finds Git on the login's PATH. If the helper is killed, it ends Git with all that Git started.
	launcher = `trap 'kill -KILL 0' TERM; git "$@" & wait $!`
	// notInstalled is the shell's status for a program that it cannot find.
	notInstalled = 127

	// credentialHelper answers from the environment, which other accounts cannot read as they can a command line.
	credentialHelper = `!f() { test "$1" != get || printf 'username=%s\npassword=%s\n' ` +
		`"$ARCHY_CLONE_USER" "$ARCHY_CLONE_PASSWORD"; }; f`
)

//go:embed askpass.sh
var askpass []byte

// fetch runs Git, and explains its failure.
func (c *Cloner) fetch(ctx context.Context, j *job, progress func(wire.CloneState)) (wire.CloneState, error) {
	parent, err := os.Open(filepath.Dir(j.dir))
	if err != nil {
		return wire.CloneState{}, err
	}
	defer parent.Close()
	if err := c.Room(parent, 0); err != nil {
		return wire.CloneState{}, err
	}
	if err := os.WriteFile(filepath.Join(j.own, "askpass"), askpass, 0o700); err != nil {
		return wire.CloneState{}, err
	}

	progress(wire.CloneState{Stage: "Connecting"})
	ctx, stop := context.WithCancelCause(ctx)
	var guarding sync.WaitGroup
	defer guarding.Wait() // It uses parent until then.
	defer stop(nil)
	output := newOutput(progress)
	guarding.Go(func() { c.guard(ctx, stop, parent, output) })
	cmd := child.Command(ctx, j.arguments()...)
	cmd.SysProcAttr.Pdeathsig = syscall.SIGTERM
	cmd.Dir = "/"
	cmd.Env = c.environment(j)
	cmd.Stderr = output
	// That signal is also sent when the thread that started the command exits.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err = cmd.Run()

	if ctx.Err() != nil {
		return wire.CloneState{}, context.Cause(ctx)
	}
	// A shared SSH connection or a credential cache may stay, and hold Git's output open.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return wire.CloneState{}, nil
	}
	if cmd.ProcessState.ExitCode() == notInstalled {
		return wire.CloneState{}, wire.Errorf(wire.Unavailable, "Git is not installed. Install the package git.")
	}
	asked, _ := os.ReadFile(filepath.Join(j.own, "asked")) // ssh may have asked nothing.
	return j.explain(output.messages(), string(asked))
}

// guard stops a clone that has gone silent, or that has reached the disk's reserve.
func (c *Cloner) guard(ctx context.Context, stop context.CancelCauseFunc, parent *os.File, output *output) {
	tick := time.Tick(roomPause)
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.life.Done():
			stop(wire.Errorf(wire.Unavailable, "The helper was stopped during the clone. Try again."))
		case <-tick:
		}
		if err := c.Room(parent, 0); err != nil {
			stop(err)
		}
		if output.silence() > maxSilence {
			stop(wire.Errorf(wire.Unavailable, "The server sent nothing for %.0f minutes. "+
				"Check the network, and try again.", maxSilence.Minutes()))
		}
	}
}

func (j *job) arguments() []string {
	argv := []string{"/bin/sh", "-c", launcher, "git"}
	if j.address.user != nil {
		// A name alone is for the owner's own helpers to complete. A secret is not theirs to store.
		if j.address.secret() != "" {
			argv = append(argv, "-c", "credential.helper=")
		}
		// A redirect or a submodule may lead to another host, which gets none of this.
		setting := "credential." + j.address.origin
		argv = append(argv, "--config-env", setting+".username=ARCHY_CLONE_USER")
		argv = append(argv, "-c", setting+".helper="+credentialHelper)
	}
	return append(argv, "clone", "--progress", "--", j.address.location, j.staging)
}

func (c *Cloner) environment(j *job) []string {
	account := login.Current()
	agent := sshkey.Agent{Dirs: c.Dirs}
	socket, ours := agent.Socket(account.Getenv(sshkey.Variable))
	if ours && j.address.origin == "" {
		if err := agent.Start(); err != nil {
			log.Printf("starting ssh-agent: %v", err)
		}
	}
	password, _ := j.address.user.Password()
	return append(account.Env,
		sshkey.Variable+"="+socket,
		"LANGUAGE=en", // Progress and failures are recognised by their words.
		"LC_MESSAGES=C",
		"GIT_TERMINAL_PROMPT=0",
		"GIT_ASKPASS=",
		"GCM_INTERACTIVE=never",
		"SSH_ASKPASS="+filepath.Join(j.own, "askpass"),
		"SSH_ASKPASS_REQUIRE=force",
		"ARCHY_CLONE_TRUST="+j.trust,
		"ARCHY_CLONE_USER="+j.address.user.Username(),
		"ARCHY_CLONE_PASSWORD="+password,
	)
}
