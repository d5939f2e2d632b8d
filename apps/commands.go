package apps

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/gofrs/flock"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/tree"
	"archipelago-terminal/internal/platform/loopback"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/internal/process/login"
)

const (
	commandPatience = 15 * time.Minute
	startPatience   = time.Minute
	keptOutput      = 3000 // Bytes.
)

// output passes on what a command prints, and keeps the end.
type output struct {
	echo io.Writer
	mu   sync.Mutex
	end  []byte
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.end = append(o.end, p...)
	o.end = o.end[max(len(o.end)-keptOutput, 0):]
	return o.echo.Write(p)
}

// commandFailure is a command of the app's that ran and failed, unlike one that could not be run.
type commandFailure struct{ what, output string }

func (f *commandFailure) Error() string { return f.what }

func (o *output) failure(format string, args ...any) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	output := strings.TrimSpace(ansi.Strip(strings.ToValidUTF8(string(o.end), "")))
	return &commandFailure{fmt.Sprintf(format, args...), output}
}

// command finds the program as a session's shell would, with the toolchains that setup installed.
func (p *Project) command(ctx context.Context, argv []string, out *output) (*exec.Cmd, error) {
	program := argv[0]
	if !strings.Contains(program, "/") {
		program = login.Find(program)
		if program == "" && (argv[0] == "node" || argv[0] == "npm") {
			return nil, wire.Errorf(wire.NotFound, "Node.js is not installed. `archy dev setup node` installs it.")
		} else if program == "" {
			return nil, wire.Errorf(wire.NotFound, "%q is not installed. "+
				"`archy dev list` shows the toolchains.", argv[0])
		}
	}
	cmd := child.Command(ctx, append([]string{program}, argv[1:]...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = p.Dir, out, out, append(login.Environ(), "CI=true", "NO_COLOR=1")
	return cmd, nil
}

func (p *Project) run(ctx context.Context, argv []string, echo io.Writer) error {
	if len(argv) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, commandPatience)
	defer cancel()
	out := &output{echo: echo}
	cmd, err := p.command(ctx, argv, out)
	if err != nil {
		return err
	} else if err := cmd.Run(); errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return out.failure("`%s` did not finish within %v.", strings.Join(argv, " "), commandPatience)
	} else if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return out.failure("`%s` ended with %v.", strings.Join(argv, " "), err)
	}
	return nil
}

// build takes turns with any other, since a check and a preview share the folder.
func (p *Project) build(ctx context.Context, r recipe, echo io.Writer) error {
	turn := flock.New(p.own("build.lock"))
	defer turn.Close()
	if _, err := turn.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	inputs := tree.Tree{"command": []byte(strings.Join(r.Commands.Prepare, "\x00"))}
	for _, name := range []string{"package.json", "package-lock.json"} {
		inputs[name], _ = os.ReadFile(filepath.Join(p.Dir, name))
	}
	// The mark lies among what was fetched, so that it goes when that does. With no node_modules, it is never made.
	mark := filepath.Join(p.Dir, "node_modules", ".archy-prepared")
	if prepared, _ := os.ReadFile(mark); string(prepared) != inputs.Digest() {
		if err := p.run(ctx, r.Commands.Prepare, echo); err != nil {
			return err
		}
		_ = os.WriteFile(mark, []byte(inputs.Digest()), 0o600)
	}
	return p.run(ctx, r.Commands.Build, echo)
}

// server is the app, running.
type server struct {
	url   string
	ended chan error // Gets why it stopped, and is then closed.
	end   func()
}

func (s server) stop() {
	s.end()
	<-s.ended //nolint:errcheck // It stopped because we asked.
}

// serve starts the app on a port of loopback, and returns once it answers its health check.
func (p *Project) serve(ctx context.Context, r recipe, port int, data string, echo io.Writer) (server, error) {
	if len(r.Commands.Serve) == 0 {
		return server{}, wire.Errorf(wire.NotFound, "%s has no `serve` under [commands]. "+
			"Add the command that runs the app.", wire.ProjectFile)
	} else if err := os.MkdirAll(data, 0o700); err != nil {
		return server{}, err
	}
	ctx, end := context.WithCancel(ctx)
	s, out := server{fmt.Sprintf("http://127.0.0.1:%d/", port), make(chan error, 1), end}, &output{echo: echo}
	cmd, err := p.command(ctx, r.Commands.Serve, out)
	if err == nil {
		cmd.Env = append(cmd.Env, "HOST=127.0.0.1", fmt.Sprint("PORT=", port), "DATA_DIR="+data)
		err = cmd.Start()
	}
	if err != nil {
		end()
		return s, err
	}
	go func() {
		_ = cmd.Wait() // Its state says the same.
		s.ended <- out.failure("The app's server stopped (%v).", cmd.ProcessState)
		close(s.ended)
	}()
	if err := p.awaitHealth(s, port, out); err != nil {
		s.stop()
		return s, err
	}
	return s, nil
}

func (p *Project) awaitHealth(s server, port int, out *output) error {
	path := p.Manifest.HealthPath()
	probe := http.Client{
		Timeout:       5 * time.Second,
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	for deadline := time.After(startPatience); ; {
		select {
		case err := <-s.ended:
			return err
		case <-deadline:
			return out.failure("The app did not answer %s within %v. "+
				"It must listen on the HOST and PORT that it is given.", path, startPatience)
		case <-time.After(50 * time.Millisecond):
		}
		response, err := probe.Get(s.url + path[1:])
		if err != nil {
			continue
		}
		response.Body.Close()
		switch status := response.StatusCode; {
		case loopback.Exposed(port):
			return out.failure("The app listened on every address, so it was stopped. " +
				"It must listen on the HOST that it is given.")
		case status < http.StatusBadRequest:
			return nil
		case status != http.StatusServiceUnavailable:
			return out.failure("The app answers its health check, %s, with status %d.", path, status)
		}
	}
}
