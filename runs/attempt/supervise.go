package attempt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/runs/sandbox"
)

const (
	// exchangeInterval is how soon renewed credentials reach the other side.
	exchangeInterval = time.Second
	// programVariable names archy, which an agent calls to submit.
	programVariable = "ARCHY_PROGRAM"

	greeting = "\x1b[1m%s\x1b[m\n" +
		"You are watching. It keeps running when you leave.\n" +
		"Ctrl+C stops it, and holds the run.\n\n"
)

// Supervise runs the job in a folder, once only, and shows its work on out. The scope's end stops whatever it leaves.
func Supervise(dir string, config agents.Config, out io.Writer) error {
	job, err := ReadJob(dir)
	if err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(dir, claimFile), 0o700); err != nil {
		return err
	}
	interruptible, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithCancelCause(interruptible)
	defer cancel(nil)

	fmt.Fprintf(out, greeting, words.Printable(job.Title))
	s := &supervisor{job: job, dir: dir, screen: &screen{out: out}}
	stopTiming := s.limitTime(func() { cancel(errOutOfTime) })
	err = s.work(ctx, config.Adapter(job.Agent))
	stopTiming()

	s.result.Interrupted = interruptible.Err() != nil
	s.result.Stalled = errors.Is(context.Cause(ctx), errOutOfTime)
	if err != nil && ctx.Err() == nil {
		s.result.LaunchError = agents.Scrub(err.Error())
	}
	return writeJSON(filepath.Join(dir, resultFile), s.result)
}

type supervisor struct {
	job    Job
	dir    string
	screen *screen
	result Result
}

// work prepares the project and runs the job's program. An error means that something could not be started.
func (s *supervisor) work(ctx context.Context, adapter agents.Adapter) error {
	if s.job.Agent != "" {
		if adapter == nil {
			return errors.New("agents.toml no longer describes it")
		}
		if err := s.prepareOnce(ctx); err != nil || s.result.Unprepared {
			return err
		}
		return s.runAgent(ctx, adapter)
	}
	box, err := confine(s.job.Sandbox)
	if err != nil {
		return err
	}
	if err := s.prepare(ctx, box); err != nil || s.result.Unprepared {
		return err
	}
	return s.runCommand(ctx, box, s.job.Dir, s.job.Argv...)
}

// prepare runs the prepare command, if there is one, and notes its failure in the result.
func (s *supervisor) prepare(ctx context.Context, box confinement) error {
	if s.job.Prepare == "" {
		return nil
	}
	s.screen.show("$ " + s.job.Prepare)
	// It is the owner's own command line, and is one argument.
	err := s.runCommand(ctx, box, s.job.PrepareDir, "/bin/sh", "-c", s.job.Prepare)
	s.result.Unprepared = s.result.ExitCode != 0
	return err
}

// prepareOnce prepares the agents' worktree, unless the same command has succeeded there. Tasks that start
// together wait for the first of them.
func (s *supervisor) prepareOnce(ctx context.Context) error {
	if s.job.Prepare == "" {
		return nil
	}
	turn := flock.New(s.job.PreparedFile)
	defer turn.Close()
	if _, err := turn.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	if done, _ := os.ReadFile(s.job.PreparedFile); string(done) == s.job.Prepare {
		return nil
	}
	var policy *sandbox.Policy
	if s.job.Sandbox != nil {
		policy = new(*s.job.Sandbox)
		policy.Output = "" // Even for a phase that only reviews, it must be able to install.
	}
	box, err := confine(policy)
	if err != nil {
		return err
	}
	if err := s.prepare(ctx, box); err != nil || s.result.Unprepared {
		return err
	}
	s.result.Output = ""
	return os.WriteFile(s.job.PreparedFile, []byte(s.job.Prepare), 0o600)
}

// runCommand runs the prepare command or a check, and keeps the end of its output.
func (s *supervisor) runCommand(ctx context.Context, box confinement, dir string, argv ...string) error {
	output := new(tail)
	cmd := s.command(ctx, box, dir, argv)
	cmd.Stdout, cmd.Stderr = output, output
	stop := every(showInterval, func() { s.screen.show(output.unseen(false)) })
	err := box.run(cmd)
	stop()
	s.screen.show(output.unseen(true))
	s.result.ExitCode = cmd.ProcessState.ExitCode()
	s.result.Output = output.evidence()
	return withCause(err, child.LastLine(s.result.Output))
}

func (s *supervisor) runAgent(ctx context.Context, adapter agents.Adapter) error {
	box, err := confine(s.job.Sandbox)
	if err != nil {
		return err
	}
	if box.sandbox != nil {
		login, err := copyLogin(s.job.Login, s.job.LogName)
		if err != nil {
			return err
		}
		defer login.remove()
		if err := box.admitAgent(s.job, s.dir, login); err != nil {
			return err
		}
		exchange := func() {
			if err := login.exchange(); err != nil {
				s.screen.show("The renewed sign-in could not be saved: " + err.Error())
			}
		}
		defer exchange()
		stop := every(exchangeInterval, exchange)
		defer stop()
	}

	var readers sync.WaitGroup
	n := &narrator{screen: s.screen, adapter: adapter, dir: s.dir}
	stdout, stderr := lines(&readers, n.output), lines(&readers, n.diagnostic)
	cmd := s.command(ctx, box, s.job.Dir, s.job.Argv)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(s.job.Prompt), stdout, stderr
	err = box.run(cmd)
	stdout.Close()
	stderr.Close()
	readers.Wait()

	s.result.Report = n.report
	s.result.ExitCode = cmd.ProcessState.ExitCode()
	s.result.AtLimit = s.result.AtLimit || limitInLog(adapter, s.dir)
	if s.result.ExitCode != 0 {
		s.result.Failed(n.lastDiagnostic)
	}
	return withCause(err, n.lastDiagnostic)
}

func (s *supervisor) command(ctx context.Context, box confinement, dir string, argv []string) *exec.Cmd {
	cmd := child.Command(ctx, argv...)
	cmd.Dir = dir
	ours := []string{wire.RunVariable + "=" + s.dir, programVariable + "=" + os.Getenv(programVariable), "PWD=" + dir}
	cmd.Env = slices.Concat(agents.CleanEnvironment(box.environment()), s.job.Env, ours)
	return cmd
}

// withCause adds bubblewrap's own words to its failure.
func withCause(err error, lastWords string) error {
	if errors.Is(err, sandbox.ErrNotStarted) && lastWords != "" {
		err = fmt.Errorf("%w: %s", err, lastWords)
	}
	return err
}
