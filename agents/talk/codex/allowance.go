package codex

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"
)

// ReadAllowance asks the vendor how much of an account's allowance is used, through a server that
// lives only for that. It costs no turn. The environment selects the account.
func ReadAllowance(ctx context.Context, program string, env []string) ([]wire.Window, error) {
	ctx, cancel := context.WithCancel(ctx)
	server := child.Command(ctx, program, "app-server")
	server.Env = env
	input, inputErr := server.StdinPipe()
	output, outputErr := server.StdoutPipe()
	err := errors.Join(inputErr, outputErr)
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		cancel()
		return nil, err
	}
	defer func() {
		cancel()
		_ = server.Wait() // It has just been killed.
	}()

	answers := bufio.NewScanner(output)
	if _, err := exchange(input, answers, object{"id": 1, "method": "initialize", "params": greeting()}); err != nil {
		return nil, err
	}
	result, err := exchange(input, answers, object{"id": 2, "method": "account/rateLimits/read"})
	return windowsOf(result), err
}

// exchange makes one call, in lines of JSON.
func exchange(input io.Writer, answers *bufio.Scanner, call object) (gjson.Result, error) {
	if err := json.NewEncoder(input).Encode(call); err != nil {
		return gjson.Result{}, err
	}
	for answers.Scan() {
		answer := gjson.Parse(answers.Text())
		if answer.Get("error").Exists() {
			return gjson.Result{}, refusal(answer.Get("error.message").Str)
		}
		if answer.Get("result").Exists() {
			return answer.Get("result"), nil
		}
	}
	return gjson.Result{}, errors.New("its app-server gave no answer")
}

func windowsOf(result gjson.Result) []wire.Window {
	families := result.Get("rateLimitsByLimitId").Map()
	if len(families) == 0 {
		families = map[string]gjson.Result{agents.CodexName: result.Get("rateLimits")}
	}
	var found agents.Findings
	for family, limits := range families {
		for _, window := range []gjson.Result{limits.Get("primary"), limits.Get("secondary")} {
			if window.Get("usedPercent").Type != gjson.Number {
				continue
			}
			found.Read(wire.Window{
				Limit:      family,
				Minutes:    int(window.Get("windowDurationMins").Int()),
				Percent:    window.Get("usedPercent").Num,
				ResetsAt:   time.Unix(window.Get("resetsAt").Int(), 0),
				ObservedAt: time.Now(),
			})
		}
	}
	return found.Windows
}
