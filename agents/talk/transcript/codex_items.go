package transcript

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

const moveVerb = "Move to "

var codexStates = map[string]wire.MessageState{
	"inprogress": wire.InProgress,
	"completed":  wire.Succeeded,
	"failed":     wire.Faulted,
	"declined":   wire.Declined,
}

// CodexItem reads one of a thread's items, as the app-server sends it or as a rollout holds it.
// It reports false for one that has nothing to show, such as reasoning. The caller sets Turn and At.
func CodexItem(itemJSON []byte) (wire.Message, bool) {
	item := gjson.ParseBytes(itemJSON)
	message := codexMessage(item)
	message.ID = markup.OneLine(item.Get("id").Str)
	return message, message.Text != "" || message.Files != nil
}

func codexMessage(item gjson.Result) wire.Message {
	state := codexStates[normal(item.Get("status").Str)]
	switch normal(item.Get("type").Str) {
	case "usermessage":
		return codexPrompt(item.Get("content"))
	case "agentmessage":
		return Reply(item.Get("text").Str + textOf(item.Get("content")))
	case "plan":
		return Plan(item.Get("text").Str, nil)
	case "commandexecution":
		var exitCode *int
		if code := either(item, "exitCode", "exit_code"); code.Type == gjson.Number {
			exitCode = new(int(code.Int()))
		}
		output := either(item, "aggregatedOutput", "aggregated_output").Str
		return Command(commandOf(item.Get("command")), output, state, exitCode)
	case "filechange":
		return Edits(codexEdits(item.Get("changes")), state)
	case "mcptoolcall", "dynamictoolcall":
		name := strings.TrimPrefix(item.Get("server").Str+"."+item.Get("tool").Str, ".")
		output := textOf(item.Get("result.content")) + item.Get("error.message").Str
		return Tool(name+" "+gist(item.Get("arguments")), output, state)
	case "websearch":
		return Tool("Search the web for "+item.Get("query").Str, "", wire.Succeeded)
	case "imageview":
		return Tool("Look at "+localPath(item.Get("path").Str), "", wire.Succeeded)
	case "imagegeneration":
		return Tool("Make an image "+either(item, "savedPath", "saved_path").Str, "", state)
	case "subagentactivity":
		name := path.Base(either(item, "agentPath", "agent_path").Str)
		return Tool("Subagent "+name+": "+item.Get("kind").Str, "", wire.Succeeded)
	case "exitedreviewmode":
		return Reply(item.Get("review").Str)
	case "contextcompaction":
		return Notice(compactedNotice)
	}
	return wire.Message{}
}

// either returns a field by its name in the protocol, or else by its name in a rollout.
func either(item gjson.Result, sent, stored string) gjson.Result {
	if value := item.Get(sent); value.Exists() {
		return value
	}
	return item.Get(stored)
}

func codexPrompt(content gjson.Result) wire.Message {
	var files []string
	for _, part := range content.Array() {
		switch normal(part.Get("type").Str) {
		case "localimage", "localaudio":
			files = append(files, localPath(part.Get("path").Str))
		case "image":
			files = append(files, "An image")
		}
	}
	text := textOf(content)
	const replyTag = "send_user_message_question_reply"
	if reply, _ := between(text, replyTag); strings.HasPrefix(strings.TrimSpace(text), "<"+replyTag+">") {
		var answers []string
		for _, answer := range gjson.Get(reply, "#.answer").Array() {
			answers = append(answers, answer.String())
		}
		text = cmp.Or(strings.Join(answers, "\n"), text)
	}
	return Prompt(text, files)
}

func localPath(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "file" {
		return parsed.Path
	}
	return address
}

// CodexEdits reads the whole of a file change's "changes", in the app-server's form or a rollout's.
func CodexEdits(changesJSON []byte) []wire.FileEdit {
	return codexEdits(gjson.ParseBytes(changesJSON))
}

func codexEdits(changes gjson.Result) (edits []wire.FileEdit) {
	changes.ForEach(func(key, change gjson.Result) bool {
		file := cmp.Or(change.Get("path").Str, key.Str)
		text := change.Get("diff").Str + change.Get("unified_diff").Str + change.Get("content").Str
		target := either(change, "kind.move_path", "move_path").Str
		switch kind := either(change, "kind.type", "type").Str; {
		case kind == "add":
			edits = append(edits, markup.Addition(file, text))
		case kind == "delete":
			edits = append(edits, markup.Deletion(file, text))
		case target != "":
			edits = append(edits, markup.Edit(file, moveVerb+target, text))
		default:
			edits = append(edits, markup.Edit(file, "Edit", text))
		}
		return true
	})
	slices.SortStableFunc(edits, func(a, b wire.FileEdit) int { return strings.Compare(a.Path, b.Path) })
	return edits
}
