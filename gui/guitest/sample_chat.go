package guitest

import (
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

const reply = "## The feed is valid again\n\n" +
	"The dates were in **ISO 8601**, and RSS wants *RFC 822*. I changed `formatDate` in one place, " +
	"as [the specification](https://example.org/rss) asks.\n\n" +
	"```ts\nexport function formatDate(date: Date): string {\n  // Feed readers refuse any other form.\n" +
	"  return date.toUTCString()\n}\n```\n\n" +
	"1. Dates are now in UTC\n2. Drafts are left out\n   - also from the sitemap\n\n" +
	"| File | Tests | Result |\n|---|---|---|\n| feed.ts | 12 | passed |\n| sitemap.ts | 4 | passed |\n\n" +
	"> Readers cache a feed for about an hour."

const hunk = "@@ -11,3 +11,3 @@\n export function formatDate(date: Date): string {\n" +
	"-  return date.toISOString()\n+  return date.toUTCString()\n }\n"

// These are coloured before any test begins. Colouring starts a clock that would outlive a test's bubble.
var (
	colouredReply = Said("m5", wire.AgentRole, reply)
	colouredEdit  = markup.Edit(Home+"/Work/notes/src/feed.ts", "Edit", hunk)
)

// Said returns a message of text, in a turn of its own. In a test, its code blocks must name no language.
func Said(id string, role wire.Role, text string) wire.Message {
	blocks := markup.Markdown(text)
	if role == wire.OwnerRole {
		blocks = markup.Plain(text)
	}
	return wire.Message{ID: id, Turn: id, Role: role, Kind: wire.TextMessage, Text: text, Blocks: blocks}
}

func commandLines(command string) (lines []wire.Line) {
	for line := range strings.SplitSeq(command, "\n") {
		program, arguments, _ := strings.Cut(line, " ")
		lines = append(lines, wire.Line{{Text: program, Tone: wire.NameTone}, {Text: " " + arguments}})
	}
	return lines
}

// Chat returns a conversation with each kind of message, whose turn is still running.
func Chat() wire.Chat {
	prompt := Said("m1", wire.OwnerRole, "The RSS feed does not validate.\nFind out why, and mend it.")
	prompt.Files = []string{Home + "/Work/notes/validator.png"}
	plan := Said("m2", wire.AgentRole, "- [x] Reproduce the fault\n- [ ] Mend the dates")
	plan.Kind = wire.PlanMessage
	command := wire.Message{
		ID: "m3", Role: wire.AgentRole, Kind: wire.CommandMessage, Text: "npm test -- feed",
		Blocks: []wire.Block{{Kind: wire.CodeBlock, Lines: commandLines("npm test -- feed")}},
		Output: "FAIL src/feed.test.ts\n  pubDate is not an RFC 822 date\n", State: wire.Faulted, Status: "Exit 1",
	}
	edit := wire.Message{
		ID: "m4", Role: wire.AgentRole, Kind: wire.EditMessage, Text: "src/feed.ts", State: wire.Succeeded,
		Edits: []wire.FileEdit{colouredEdit},
	}
	notice := wire.Message{ID: "m7", Role: wire.AgentRole, Kind: wire.NoticeMessage, Text: "Stopped"}
	messages := []wire.Message{
		prompt, plan, command, edit, colouredReply, Said("m6", wire.OwnerRole, "Publish it"), notice,
	}
	return wire.Chat{Agent: "Codex", Conversation: "c1", Messages: messages, Working: true}
}

// CommandAsk returns a request of the session "notes" to run a command.
func CommandAsk(id, command string) wire.Ask {
	return wire.Ask{
		ID: id, Session: "notes", Name: "notes", Agent: "Codex", Kind: wire.CommandAsk, Title: "Run this command?",
		Detail: command, Lines: commandLines(command), Folder: Home + "/Work/notes",
		Reason: "It needs the network, which the sandbox forbids.",
		Choices: []wire.AskChoice{
			{ID: wire.Allow, Label: "Allow"},
			{ID: "always", Label: "Always allow", Detail: "Every command that starts with npm install", Lasting: true},
			{ID: wire.Deny, Label: "Deny"},
		},
	}
}

// Asks returns a request of each kind, by its id.
func Asks() map[string]wire.Ask {
	edit := CommandAsk("edit", "")
	edit.Kind = wire.EditAsk
	edit.Title = "Change this file?"
	edit.Edits = Chat().Messages[3].Edits
	edit.Choices = []wire.AskChoice{edit.Choices[0], edit.Choices[2]}

	question := wire.Ask{
		ID: "question", Session: "notes", Name: "notes", Agent: "Codex", Kind: wire.QuestionAsk, Title: "Feed length",
		Detail: "How many posts should the feed hold?", TakesText: true,
		Choices: []wire.AskChoice{
			{ID: "1", Label: "Twenty", Detail: "What most readers expect"},
			{ID: "2", Label: "All of them", Detail: "The file grows with every post"},
		},
	}
	several := question
	several.ID = "several"
	several.Several = true

	terminal := wire.Ask{
		ID: "terminal", Session: "notes", Name: "notes", Agent: "Codex", Kind: wire.TerminalAsk,
		Title: "Answer in the terminal", Detail: "Codex asks whether you trust this folder.",
	}
	return map[string]wire.Ask{
		"command":  CommandAsk("command", "npm install sharp --save-exact && npm run build"),
		"long":     CommandAsk("long", strings.Repeat("convert photo.jpg -resize 50% small.jpg\n", 40)+"rm -r photos"),
		"edit":     edit,
		"question": question,
		"several":  several,
		"terminal": terminal,
	}
}
