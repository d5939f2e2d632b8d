package fakelogs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Chat describes a conversation with words in it. Each turn has a prompt, a command, an edit and a reply.
type Chat struct {
	Agent     string // "codex" or "claude".
	Home      string // That agent's config folder.
	ID        string // A UUID.
	Workspace string
	Messages  int
	End       time.Time
}

// chatTurn is what is said in a turn.
type chatTurn struct {
	prompt, command, output, file, before, after, reply string
}

var chatTurns = []chatTurn{{
	prompt:  "The feed shows every post with today's date. Can you fix that?",
	command: "grep -n pubDate src/feed.js",
	output:  "14:    pubDate: new Date(),\n",
	file:    "src/feed.js",
	before:  "    pubDate: new Date(),",
	after:   "    pubDate: new Date(post.published),",
	reply: "The feed stamped each item with the time of the **build**. It now uses the post's own date:\n\n" +
		"```js\nconst items = posts.map((post) => ({\n  title: post.title,\n" +
		"  pubDate: new Date(post.published),\n}));\n```\n\nReaders will show old posts as new one last time.",
}, {
	prompt:  "Keep drafts out of it too, and run the tests.",
	command: "npm test",
	output:  "✓ feed has the newest post first\n✓ feed leaves out drafts\n\n41 tests passed\n",
	file:    "src/posts.js",
	before:  "  return posts.sort(byDate);",
	after:   "  return posts.filter((post) => !post.draft).sort(byDate);",
	reply: "Drafts are now left out, and all 41 tests pass.\n\n| Page | Before | After |\n|---|---|---|\n" +
		"| `feed.xml` | 23 posts | 20 posts |\n| `index.html` | 23 posts | 20 posts |\n\nNext, you might:\n\n" +
		"1. Add a `<link rel=\"alternate\">` to the home page.\n2. Limit the feed to the newest posts.",
}}

type object = map[string]any

// chatLog is a log that is being written.
type chatLog struct {
	Chat
	text bytes.Buffer
	at   time.Time
	turn string
}

// Write writes the log where its agent would, and returns its path.
func (c Chat) Write() (string, error) {
	const pace = 5 * time.Second
	log := &chatLog{Chat: c, at: c.End.Add(-time.Duration(c.Messages) * pace).UTC()}
	path := filepath.Join(c.Home, "projects", strings.ReplaceAll(c.Workspace, "/", "-"), c.ID+".jsonl")
	write := log.claudeMessage
	if c.Agent == "codex" {
		path = filepath.Join(c.Home, "sessions", log.at.Format("2006/01/02/rollout-2006-01-02T15-04-05-")+c.ID+".jsonl")
		write = log.codexMessage
		log.codexLine("session_meta", "id", c.ID, object{"cwd": c.Workspace, "source": "cli"})
	}
	for n := range c.Messages {
		log.at = log.at.Add(pace)
		log.turn = fmt.Sprint("turn-", n/4+1)
		write(fmt.Sprint("item-", n+1), n%4, chatTurns[n/4%len(chatTurns)])
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, log.text.Bytes(), 0o600)
}

// codexLine puts one field first, as Codex does, since readers tell a line's kind by its start.
func (l *chatLog) codexLine(kind, name, value string, rest object) {
	fields, _ := json.Marshal(rest) // It holds only plain values.
	const line = `{"timestamp":%q,"type":%q,"payload":{%q:%q,%s}` + "\n"
	fmt.Fprintf(&l.text, line, l.at.Format(time.RFC3339), kind, name, value, fields[1:])
}

func (l *chatLog) codexMessage(id string, step int, turn chatTurn) {
	event := func(kind string, fields object) {
		fields["turn_id"] = l.turn
		l.codexLine("event_msg", "type", kind, fields)
	}
	complete := func(kind string, item object) {
		item["type"], item["id"] = kind, id
		event("item_completed", object{"item": item})
	}
	switch step {
	case 0:
		event("task_started", object{})
		complete("UserMessage", object{"content": []object{{"type": "text", "text": turn.prompt}}})
	case 1:
		complete("CommandExecution", object{
			"command": []string{"/bin/bash", "-lc", turn.command}, "aggregated_output": turn.output,
			"status": "completed", "exit_code": 0,
		})
	case 2:
		change := object{"type": "update", "unified_diff": "@@ -14 +14 @@\n-" + turn.before + "\n+" + turn.after + "\n"}
		changes := object{filepath.Join(l.Workspace, turn.file): change}
		complete("FileChange", object{"changes": changes, "status": "completed"})
	case 3:
		complete("AgentMessage", object{"content": []object{{"type": "Text", "text": turn.reply}}})
		event("task_complete", object{})
	}
}

func (l *chatLog) claudeLine(role, id string, block, result object) {
	message := object{"role": role, "content": []object{block}}
	if role == "assistant" && block["type"] == "text" {
		message["stop_reason"] = "end_turn"
	}
	fields, _ := json.Marshal(object{ // It holds only plain values.
		"uuid": id, "timestamp": l.at, "cwd": l.Workspace, "sessionId": l.ID,
		"message": message, "toolUseResult": result,
	})
	l.text.WriteString(`{"isSidechain":false,`)
	if role == "user" {
		fmt.Fprintf(&l.text, `"promptId":%q,`, l.turn)
	}
	fmt.Fprintf(&l.text, "\"type\":%q,%s\n", role, fields[1:])
}

func (l *chatLog) claudeMessage(id string, step int, turn chatTurn) {
	use := func(tool string, input object, output string, result object) {
		l.claudeLine("assistant", id+"-call", object{"type": "tool_use", "id": id, "name": tool, "input": input}, nil)
		l.claudeLine("user", id+"-result", object{"type": "tool_result", "tool_use_id": id, "content": output}, result)
	}
	switch step {
	case 0:
		l.claudeLine("user", id, object{"type": "text", "text": turn.prompt}, nil)
	case 1:
		use("Bash", object{"command": turn.command}, turn.output, nil)
	case 2:
		file := filepath.Join(l.Workspace, turn.file)
		lines := []string{"-" + turn.before, "+" + turn.after}
		hunk := object{"oldStart": 14, "oldLines": 1, "newStart": 14, "newLines": 1, "lines": lines}
		input := object{"file_path": file, "old_string": turn.before, "new_string": turn.after}
		use("Edit", input, "", object{"structuredPatch": []object{hunk}})
	case 3:
		l.claudeLine("assistant", id, object{"type": "text", "text": turn.reply}, nil)
	}
}
