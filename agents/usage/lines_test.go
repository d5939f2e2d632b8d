package usage

import (
	"fmt"
	"strings"
	"time"
)

// These write single lines of the agents' logs. A count is all input, unless it is given as JSON.

// day returns noon on a day of March 2026, and some seconds more.
func day(n int, seconds float64) time.Time {
	return time.Date(2026, 3, n, 12, 0, 0, 0, time.UTC).Add(time.Duration(seconds * float64(time.Second)))
}

func stamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

// uuidAt returns an id of the kind that holds the time at which it was made.
func uuidAt(at time.Time) string {
	digits := fmt.Sprintf("%012x", at.UnixMilli())
	return digits[:8] + "-" + digits[8:] + "-7000-8000-000000000000"
}

func codexLine(at time.Time, kind, payload string, args ...any) string {
	return fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":{%s}}`, stamp(at), kind, fmt.Sprintf(payload, args...))
}

func meta(at time.Time, id, forkedFrom string) string {
	return codexLine(at, "session_meta", `"id":%q,"forked_from_id":%q,"cwd":"/w","source":"cli"`, id, forkedFrom)
}

// copiedMeta is an ancestor's, in a log that was begun at some later time.
func copiedMeta(at, began time.Time, id string) string {
	return codexLine(at, "session_meta", `"id":%q,"timestamp":%q,"source":"cli"`, id, stamp(began))
}

func subagentMeta(at time.Time, id, parent string) string {
	return codexLine(at, "session_meta", `"id":%q,"forked_from_id":%q,"session_id":%[2]q,`+
		`"source":{"subagent":{"thread_spawn":{"parent_thread_id":%[2]q}}}`, id, parent)
}

func turn(at, began time.Time) string {
	return codexLine(at, "turn_context", `"turn_id":%q,"model":"gpt-5"`, uuidAt(began))
}

func input(n int) string {
	return fmt.Sprintf(`{"input_tokens":%d,"output_tokens":0,"total_tokens":%[1]d}`, n)
}

func tokenCount(at time.Time, total, last int) string {
	return codexLine(at, "event_msg", `"type":"token_count","info":{"total_token_usage":%s,"last_token_usage":%s}`,
		input(total), input(last))
}

func totalOnly(at time.Time, total int) string {
	return codexLine(at, "event_msg", `"type":"token_count","info":{"total_token_usage":%s}`, input(total))
}

func record(at time.Time, thread, response string, total, last int) string {
	return codexLine(at, "token_usage_record", `"thread_id":%q,"response_id":%q,"usage":%s,"thread_token_usage":%s`,
		thread, response, input(last), input(total))
}

func reading(at time.Time, percent int) string {
	return codexLine(at, "event_msg",
		`"type":"token_count","rate_limits":{"primary":{"used_percent":%d,"window_minutes":300,"resets_at":%d}}`,
		percent, time.Now().Add(4*time.Hour).Unix())
}

// longID is as long as a vendor's.
const longID = "msg_01AbCdEfGhIjKlMnOpQrStUv"

func claudeLine(at time.Time, id, request, usage string) string {
	return fmt.Sprintf(`{"timestamp":%q,"sessionId":"s","requestId":%q,`+
		`"message":{"id":%q,"model":"claude-sonnet-4-5","usage":%s}}`, stamp(at), request, id, usage)
}

const advised = `{"input_tokens":100,"output_tokens":10,"iterations":[` +
	`{"type":"message","input_tokens":100,"output_tokens":10},` +
	`{"type":"advisor_message","model":"claude-opus-4-5","input_tokens":5000,"output_tokens":500}]}`

const cachedForAnHour = `{"cache_creation_input_tokens":100000,"cache_creation":{"ephemeral_1h_input_tokens":100000}}`

// logFile is a log's lines, and its name under the test's folder.
type logFile struct {
	name  string
	lines []string
}

func codexLog(name string, lines ...string) logFile {
	return logFile{"codex/sessions/" + name + ".jsonl", lines}
}

func claudeLog(name string, lines ...string) logFile {
	return logFile{"claude/projects/p/" + name + ".jsonl", lines}
}

// put writes logs, and has the next report look at them.
func (l *logs) put(files ...logFile) {
	for _, file := range files {
		l.write(file.name, []byte(strings.Join(file.lines, "\n")+"\n"))
	}
	l.index.Rescan(l.dir + "/codex")
	l.index.Rescan(l.dir + "/claude")
}

// wantDays checks the totals of every day, by the day of the month.
func (l *logs) wantDays(when string, want map[int]int64) {
	l.t.Helper()
	got := map[int]int64{}
	for _, period := range l.report().Days {
		date, _ := time.Parse(time.DateOnly, period.Date)
		got[date.Day()] = period.Total
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		l.t.Errorf("%s: got %v, want %v", when, got, want)
	}
}
