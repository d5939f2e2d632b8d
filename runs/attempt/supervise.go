package attempt

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/child"
	"archipelago-terminal/internal/words"
)

const (
	// keptOutput is how much of a check's output is evidence.
	keptOutput = 64 << 10
	// maxLine is where a line of output is cut.
	maxLine = 4 << 20
)

// Supervise runs the job in a folder, once only, and shows its work on out. The scope's end stops whatever it leaves.
func Supervise(dir string, config agents.Config, out io.Writer) error {
	job, err := ReadJob(dir)
	if err := cmp.Or(err, os.Mkdir(filepath.Join(dir, claimFile), 0o700)); err != nil {
		return err
	}
	interruptible, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithTimeout(interruptible, job.Patience)
	defer cancel()
	w := &watcher{out: out, adapter: config.Adapter(job.Agent)}
	fmt.Fprintf(out, "\x1b[1m%s\x1b[m\nYou are watching. Close the window's view, or press Ctrl+B and then D, to leave it running.\nCtrl+C stops it, and holds the run.\n\n", words.Printable(job.Title))
	var writers sync.WaitGroup
	over := make(chan struct{})
	writers.Go(func() {
		select {
		case <-time.After(job.Patience / 3):
			w.show(fmt.Sprintf("This has run for %v, and will be stopped at %v.", job.Patience/3, job.Patience))
		case <-over:
		}
	})

	cmd := child.Command(ctx, job.Argv...)
	cmd.Dir, cmd.Stdin = job.Dir, strings.NewReader(job.Prompt)
	cmd.Env = append(agents.CleanEnvironment(os.Environ()), append(job.Env, wire.RunVariable+"="+dir, "PWD="+job.Dir)...)
	stdout, stderr := lines(&writers, w.output), lines(&writers, w.diagnostic)
	if cmd.Stdout, cmd.Stderr = stdout, stderr; job.Agent == "" {
		cmd.Stderr = stdout
	}
	if err = cmd.Start(); err != nil {
		w.result.LaunchError = err.Error()
	} else {
		_ = cmd.Wait() // Its status is read below.
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	stdout.Close()
	stderr.Close()
	close(over)
	writers.Wait()

	result := w.result
	result.ExitCode, result.Interrupted, result.Stalled = cmd.ProcessState.ExitCode(), interruptible.Err() != nil, errors.Is(ctx.Err(), context.DeadlineExceeded)
	if w.adapter == nil {
		result.Output = agents.Scrub(strings.ToValidUTF8(w.tail[max(len(w.tail)-keptOutput, 0):], ""))
	} else if result.AtLimit = result.AtLimit || w.limitInLog(dir); result.ExitCode != 0 {
		result.Failed(w.lastDiagnostic)
	}
	return writeJSON(filepath.Join(dir, resultFile), result)
}

// lines passes each line that is written to take.
func lines(readers *sync.WaitGroup, take func([]byte)) io.WriteCloser {
	from, to := io.Pipe()
	readers.Go(func() {
		reader := bufio.NewReaderSize(from, maxLine)
		for line, _, err := reader.ReadLine(); err == nil; line, _, err = reader.ReadLine() {
			take(line)
		}
	})
	return to
}

// watcher turns a program's output into words on the terminal and facts in the result.
type watcher struct {
	writing sync.Mutex // Both streams and the timer show lines.
	out     io.Writer
	adapter agents.Adapter // Nil for the check.

	result         Result
	tail           string
	lastDiagnostic string
	limited        agents.Story
}

func (w *watcher) show(text string) {
	if text = strings.TrimRight(words.Printable(text), "\n"); text != "" {
		w.writing.Lock()
		defer w.writing.Unlock()
		fmt.Fprintln(w.out, text)
	}
}

func (w *watcher) output(line []byte) {
	if w.adapter != nil {
		w.show(w.adapter.Narrate(line, &w.result.Report))
		return
	}
	w.show(string(line))
	w.tail = w.tail[max(len(w.tail)-keptOutput, 0):] + words.Printable(string(line)) + "\n"
}

func (w *watcher) diagnostic(line []byte) {
	w.show(string(line))
	w.lastDiagnostic = cmp.Or(child.LastLine(agents.Scrub(words.Printable(string(line)))), w.lastDiagnostic)
}

// limitInLog applies the patterns of an agent of agents.toml to its diagnostics.
func (w *watcher) limitInLog(dir string) bool {
	log, err := os.Open(LogPath(dir))
	if err != nil {
		return false
	}
	defer log.Close()
	_, _, _ = new(agents.LineReader).Read(log, nil, func(line []byte) bool {
		w.adapter.Tell(line, &w.limited)
		return true
	})
	return w.limited.AtLimit
}
