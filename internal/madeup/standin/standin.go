// Package standin is the demo's agent. It is a script that keeps Claude Code's files and calls its hook,
// so that the helper follows it, and its requests are answered, in the real way. It runs no command.
package standin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/term"
)

// thinkingTime passes before each step, so that a turn can be watched, steered and stopped.
const thinkingTime = 700 * time.Millisecond

var (
	errStopped = errors.New("the owner stopped the turn")
	errQuit    = errors.New("the terminal has closed")
)

// agent plays a scene in the terminal. One goroutine does all but read keys and wait for the hook.
type agent struct {
	scene   Scene
	log     *log
	screen  *screen
	keys    <-chan key
	steered bool // A prompt has come during this turn.
}

// Run plays the scene of that name in the working directory, until Ctrl+C or the end of the input.
func Run(name string) error {
	scene, found := SceneNamed(name)
	if !found {
		return fmt.Errorf("the demo has no scene called %q", name)
	}
	log, err := openLog(scene)
	if err != nil {
		return err
	}
	cooked, err := term.MakeRaw(syscall.Stdin)
	if err != nil {
		return err
	}
	defer term.Restore(syscall.Stdin, cooked) //nolint:errcheck // The terminal may be gone.

	a := &agent{scene: scene, log: log, screen: newScreen(os.Stdout), keys: readKeys(os.Stdin)}
	for turn := 0; err == nil; turn++ {
		err = a.takeTurn(turn)
	}
	if errors.Is(err, errQuit) {
		return nil
	}
	return err
}

func (a *agent) takeTurn(turn int) error {
	a.log.setStatus("idle")
	for prompted := false; !prompted; {
		pressed, open := <-a.keys
		if !open {
			return errQuit
		}
		prompted = a.typed(pressed)
	}
	a.steered = false
	a.log.setStatus("busy")

	err := a.play(a.scene.steps(turn))
	if errors.Is(err, errStopped) {
		a.log.interrupted()
		a.screen.print("Interrupted")
		return a.log.err
	}
	if err != nil {
		return err
	}
	return a.log.err
}

// typed gives a key to the composer, and reports whether that sent a prompt.
func (a *agent) typed(pressed key) bool {
	prompt := a.screen.edit(pressed)
	if prompt == "" {
		return false
	}
	a.log.prompt(prompt)
	a.screen.print("> " + prompt)
	a.steered = true
	return true
}

func (a *agent) play(steps []step) error {
	ending := "That is all that this script has for now. Outside the demo, a real agent answers here."
	for _, s := range steps {
		if err := a.think(); err != nil {
			return err
		}
		if s.tool == "" {
			a.say(s.text, false)
			continue
		}
		allowed, err := a.use(s)
		if err != nil {
			return err
		}
		if !allowed {
			ending = "Understood. I have left that alone."
			break
		}
		if s.ending != "" {
			ending = s.ending
		}
	}
	if err := a.think(); err != nil {
		return err
	}
	if a.steered {
		ending += "\n\nI also saw what you added meanwhile."
	}
	a.say(ending, true)
	return nil
}

func (a *agent) say(text string, last bool) {
	a.log.reply(text, last)
	a.screen.print(text)
}

func (a *agent) think() error {
	thought := time.After(thinkingTime)
	for {
		select {
		case <-thought:
			return nil
		case pressed, open := <-a.keys:
			if !open {
				return errQuit
			} else if pressed.name == escape {
				return errStopped
			}
			a.typed(pressed)
		}
	}
}

// use plays a call of a tool, and reports whether it was allowed.
func (a *agent) use(s step) (allowed bool, err error) {
	call := a.log.call(s.tool, s.input)
	decided := decision{allowed: true}
	if s.asks != "" {
		decided, err = a.ask(s)
	}
	if err == nil && decided.allowed && s.tool == "Write" {
		err = os.WriteFile(s.input["file_path"].(string), []byte(s.input["content"].(string)), 0o600)
	}
	a.log.result(call, s.output, decided)
	a.screen.print("● " + s.summary())
	if err == nil && decided.stops {
		err = errStopped
	}
	return decided.allowed, err
}

// decision is the owner's answer to a request.
type decision struct {
	allowed, stops bool
	inTerminal     bool
	answers        any // To a question.
}

// ask shows a dialog and starts the hook, and takes the first answer from either.
func (a *agent) ask(s step) (decision, error) {
	a.log.setStatus("waiting")
	a.screen.ask(s.asks + "\n" + s.summary())
	defer a.log.setStatus("busy")
	defer a.screen.ask("")

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	hooked := make(chan gjson.Result, 1)
	go func() { hooked <- a.runHook(ctx, s) }()
	for {
		select {
		case answer := <-hooked:
			if answer.Exists() {
				return decision{
					allowed: answer.Get("behavior").Str == "allow",
					stops:   answer.Get("interrupt").Bool(),
					answers: answer.Get("updatedInput.answers").Value(),
				}, nil
			}
		case pressed, open := <-a.keys:
			switch {
			case !open:
				return decision{}, errQuit
			case pressed.name == enter || pressed.text == "1":
				return decision{allowed: true, inTerminal: true}, nil
			case pressed.name == escape || pressed.text == "2":
				return decision{stops: true, inTerminal: true}, nil
			}
		}
	}
}

// runHook returns the hook's decision. If it has none, or fails, the dialog stays open.
func (a *agent) runHook(ctx context.Context, s step) gjson.Result {
	request := object{
		"hook_event_name": "PermissionRequest", "transcript_path": a.log.path, "cwd": a.log.workspace,
		"tool_name": s.tool, "tool_input": s.input,
	}
	if command, isCommand := s.input["command"].(string); isCommand {
		program, _, _ := strings.Cut(command, " ")
		rules := []object{{"toolName": s.tool, "ruleContent": program + " *"}}
		request["permission_suggestions"] = []object{{"type": "addRules", "behavior": "allow", "rules": rules}}
	}
	input, _ := json.Marshal(request) // It holds only plain values.

	hook := exec.CommandContext(ctx, os.Getenv("ARCHY_PROGRAM"), "hook", "request")
	hook.Env = append(os.Environ(), "CLAUDE_CODE_ENTRYPOINT=cli")
	hook.Stdin = bytes.NewReader(input)
	hook.Cancel = func() error { return hook.Process.Signal(syscall.SIGTERM) }
	output, _ := hook.Output()
	return gjson.GetBytes(output, "hookSpecificOutput.decision")
}
