package transcript

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
)

// claudeFormat reads Claude Code's log. A call's result is on a later line, so it is met first.
type claudeFormat struct {
	results map[string]logLine // By the id of a call that has not been met yet.
	// inLastTurn means that no end of a turn has been met, so a call with no result is still running.
	inLastTurn bool
	// queueing means that nothing has left the queue of prompts, so one that entered it is still there.
	queueing bool
}

// shellResult stands for the id of a command that the owner ran with "!", which has none.
const shellResult = "!"

func newClaudeFormat(fromEnd bool) *claudeFormat {
	return &claudeFormat{results: map[string]logLine{}, inLastTurn: fromEnd, queueing: fromEnd}
}

func (c *claudeFormat) unfinished() (end int64) {
	for _, line := range c.results {
		end = max(end, line.end)
	}
	return end
}

func (c *claudeFormat) turnOf(line logLine) string {
	if gjson.Get(line.head(), "isSidechain").Bool() {
		return ""
	}
	return gjson.Get(line.head(), "promptId").Str
}

func (c *claudeFormat) read(line logLine) []entry {
	attachment := gjson.Get(line.head(), "attachment.type").Str
	if attachment != "" && attachment != "queued_command" || gjson.Get(line.head(), "isSidechain").Bool() {
		return nil
	}
	kind := gjson.Get(line.text, "type").Str
	switch kind {
	case "user", "assistant", "system", "attachment", "queue-operation":
	default:
		return nil
	}
	line, whole := line.whole()
	e := lineEntry(line)
	if line.tooLarge {
		return e.notice(tooLargeNotice)
	}
	row := gjson.Parse(line.text)
	if !whole || row.Get("isMeta").Bool() || row.Get("isCompactSummary").Bool() {
		return nil
	}
	e.id = cmp.Or(row.Get("uuid").Str, e.id)
	e.turn = c.turnOf(line)

	switch kind {
	case "user":
		return c.fromOwner(e, line, row)
	case "assistant":
		return c.fromAgent(e, row)
	case "attachment":
		if attachment == "" || row.Get("attachment.commandMode").Str != "prompt" {
			return nil
		}
		return claudePrompt(e, row.Get("attachment.prompt"))
	case "queue-operation":
		return c.fromQueue(e, row)
	}
	switch row.Get("subtype").Str {
	case "turn_duration":
		c.inLastTurn = false
	case "compact_boundary":
		return e.notice(compactedNotice)
	case "informational":
		return e.notice(row.Get("content").Str)
	case "local_command":
		return c.fromWrapper(e, line, row.Get("content").Str)
	}
	return nil
}

// fromQueue shows a prompt that was sent during a turn, until Claude Code takes it up and logs it again.
func (c *claudeFormat) fromQueue(e entry, row gjson.Result) []entry {
	c.queueing = c.queueing && row.Get("operation").Str == "enqueue"
	text := row.Get("content").Str
	if !c.queueing || strings.HasPrefix(text, "<") {
		return nil
	}
	e.build = func() wire.Message {
		message := Prompt(text, nil)
		message.Status = "Queued"
		return message
	}
	return []entry{e}
}

func (c *claudeFormat) fromOwner(e entry, line logLine, row gjson.Result) []entry {
	content := row.Get("message.content")
	if ids := content.Get(`#(type=="tool_result")#.tool_use_id`).Array(); len(ids) > 0 {
		for _, id := range ids {
			c.results[id.Str] = line
		}
		return nil
	}

	c.inLastTurn = false
	text := textOf(content)
	origin := row.Get("origin.kind").Str
	switch {
	case origin != "human" && strings.HasPrefix(text, "[Request interrupted by user"):
		return e.notice(stoppedNotice)
	case isWrapped(text):
		return c.fromWrapper(e, line, text)
	case origin != "" && origin != "human":
		return nil
	}
	c.queueing = false
	clear(c.results) // No call is answered after the next prompt.
	return claudePrompt(e, content)
}

// isWrapped reports whether Claude Code wrote a line in the owner's name.
func isWrapped(text string) bool {
	for _, tag := range []string{"<command-", "<local-command-", "<bash-", "<task-notification>", "<system-reminder>"} {
		if strings.HasPrefix(text, tag) {
			return true
		}
	}
	return false
}

// fromWrapper shows what the owner did in the terminal, without the tags around it.
func (c *claudeFormat) fromWrapper(e entry, line logLine, text string) []entry {
	if name, found := between(text, "command-name"); found {
		arguments, _ := between(text, "command-args")
		e.build = func() wire.Message { return Prompt(strings.TrimSpace(name+" "+arguments), nil) }
		return []entry{e}
	}
	if strings.HasPrefix(text, "<bash-stdout>") {
		c.results[shellResult] = line
		return nil
	}
	if command, found := between(text, "bash-input"); found {
		result := c.take(shellResult)
		e.sources = append(e.sources, result.Raw)
		e.build = func() wire.Message {
			printed := result.Get("message.content").Str
			output, _ := between(printed, "bash-stdout")
			complaints, _ := between(printed, "bash-stderr")
			message := Command(command, output+"\n"+complaints, "", nil)
			message.Role = wire.OwnerRole
			return message
		}
		return []entry{e}
	}
	if summary, found := between(text, "summary"); found && strings.HasPrefix(text, "<task-notification>") {
		return e.notice(summary)
	}
	return nil
}

func (c *claudeFormat) take(call string) gjson.Result {
	defer delete(c.results, call)
	return gjson.Parse(c.results[call].text)
}

func claudePrompt(e entry, content gjson.Result) []entry {
	e.build = func() wire.Message {
		var files []string
		for i := range content.Get(`#(type=="image")#`).Array() {
			files = append(files, "Image "+strconv.Itoa(i+1))
		}
		text, mentioned := cutMentions(textOf(content))
		return Prompt(text, append(files, mentioned...))
	}
	return []entry{e}
}

// cutMentions takes the attached files from a prompt's end, where each has a line such as @"/a/b.png".
func cutMentions(text string) (rest string, files []string) {
	for {
		start := strings.LastIndexByte(text, '\n') + 1
		quoted, isMention := strings.CutPrefix(strings.TrimSpace(text[start:]), `@"/`)
		file, after, closed := strings.Cut(quoted, `"`)
		if !isMention || !closed || after != "" {
			return text, files
		}
		files = append([]string{"/" + file}, files...)
		text = strings.TrimRight(text[:start], "\n")
	}
}

func (c *claudeFormat) fromAgent(e entry, row gjson.Result) (entries []entry) {
	content := row.Get("message.content")
	if row.Get("isApiErrorMessage").Bool() {
		c.inLastTurn = false
		return failure(e.notice(textOf(content)))
	}
	if row.Get("message.model").Str == "<synthetic>" {
		return nil
	}
	for i, block := range content.Array() {
		part := e
		part.sources = []string{block.Raw}
		switch block.Get("type").Str {
		case "text":
			part.id = fmt.Sprint(e.id, ".", i)
			part.build = func() wire.Message { return Reply(block.Get("text").Str) }
		case "tool_use":
			part.id = block.Get("id").Str
			call := claudeCall{block: block, resultRow: c.take(part.id), mayRun: c.inLastTurn}
			part.sources = append(part.sources, call.resultRow.Raw, strconv.FormatBool(call.mayRun))
			part.build = call.message
		default:
			continue
		}
		entries = append(entries, part)
	}
	return entries
}
