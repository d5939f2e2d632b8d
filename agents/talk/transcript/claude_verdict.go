package transcript

import (
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Verdict is what Claude Code's log says became of a call that it asked about.
type Verdict struct {
	Decided bool
	Allowed bool
	// InTerminal means that a person decided it there. Of a call that is still running, the log does not say.
	InTerminal bool
}

// ClaudeVerdict finds what was decided, since a time, about a call with this tool and input.
// A request for permission does not give its call's id, so the time tells it from an earlier one like it.
func ClaudeVerdict(logFile, tool string, input gjson.Result, since time.Time) (verdict Verdict) {
	const reach = 16 << 20
	isTheCall := func(call gjson.Result) bool {
		return call.Get("name").Str == tool && sameInput(call.Get("input"), input)
	}
	results := map[string]Verdict{}
	eachLateLine(logFile, reach, func(line logLine) bool {
		row := gjson.Parse(line.text)
		kind := row.Get("type").Str
		if kind != "call-started" && kind != "user" && kind != "assistant" {
			return true
		}
		at, _ := time.Parse(time.RFC3339, row.Get("timestamp").Str)
		isRecent := !at.Before(since)
		if kind == "call-started" && isRecent && isTheCall(row) {
			verdict = Verdict{Decided: true, Allowed: true, InTerminal: results[row.Get("toolUseId").Str].InTerminal}
		}
		for _, block := range row.Get("message.content").Array() {
			if block.Get("type").Str == "tool_result" && isRecent {
				results[block.Get("tool_use_id").Str] = verdictOf(row)
			} else if result, found := results[block.Get("id").Str]; found && isTheCall(block) {
				verdict = result
			}
		}
		// Earlier lines matter only while they may hold the call of a recent result.
		isPrompt := row.Get("message.content").Type == gjson.String
		return !verdict.Decided && (isRecent || len(results) > 0 && !isPrompt)
	})
	return verdict
}

func verdictOf(result gjson.Result) Verdict {
	byPerson := result.Get("toolDenialByPerson").Bool()
	return Verdict{
		Decided:    true,
		Allowed:    !result.Get("toolDenialKind").Exists(),
		InTerminal: byPerson || strings.HasPrefix(result.Get("permissionDecision.source").Str, "user"),
	}
}

// sameInput compares a call as it is logged with one as a hook is given it, which has defaults and whole paths.
func sameInput(logged, given gjson.Result) bool {
	fields := given.Map()
	for name, value := range logged.Map() {
		other, found := fields[name]
		samePath := strings.HasSuffix(name, "path") && strings.HasSuffix(other.Str, "/"+filepath.Clean(value.Str))
		if found && !samePath && !reflect.DeepEqual(value.Value(), other.Value()) {
			return false
		}
	}
	return true
}
