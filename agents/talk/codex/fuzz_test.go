package codex

import (
	"strings"
	"testing"
	"unicode"

	"github.com/tidwall/gjson"
)

// FuzzEvents feeds a link lines as if from its server. Whatever they are, no card may hide a character.
func FuzzEvents(f *testing.F) {
	const started = `{"method":"thread/started","params":{"thread":{"id":"t"}}}` + "\n"
	f.Add(started + `{"id":0,"method":"item/commandExecution/requestApproval","params":{"threadId":"t",` +
		`"kind":"command","command":"ls \u001b[2K\u202e","reason":"\r","availableDecisions":["acceptForSession"]}}`)
	f.Add(started + `{"method":"item/started","params":{"threadId":"t","item":{"type":"fileChange","id":"i",` +
		`"changes":[{"path":"/a","kind":{"type":"update"},"diff":"@@ -1 +1 @@\n-a\n+b\n"}]}}}` + "\n" +
		`{"id":1,"method":"item/fileChange/requestApproval","params":{"threadId":"t","itemId":"i"}}` + "\n" +
		`{"method":"turn/completed","params":{"threadId":"t","turn":{"id":""}}}`)
	f.Add(started + `{"method":"item/completed","params":{"threadId":"t","item":{"type":"agentMessage","id":"m",` +
		`"questions":[{"title":"a","options":["b"]}]}}}` + "\n" +
		`{"method":"turn/plan/updated","params":{"threadId":"t","plan":[{"step":"a"}]}}` + "\n" +
		`{"id":2,"method":"item/tool/requestUserInput","params":{"threadId":"t","questions":[{"id":"q"}]}}`)
	scope := f.TempDir()
	f.Fuzz(func(t *testing.T, lines string) {
		nothing := func() {}
		options := Options{Scope: scope, Changed: nothing, Streamed: nothing, PaneTitle: func() string { return "" }}
		link := &Link{Options: options, conn: &conn{}, threads: map[string]*thread{}}
		for line := range strings.Lines(lines) {
			if gjson.Valid(line) {
				link.receive(gjson.Parse(line))
			}
		}
		hides := func(r rune) bool { return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
		for _, ask := range link.State().Asks {
			shown := ask.Title + ask.Detail + ask.Reason + ask.Folder
			for _, choice := range ask.Choices {
				shown += choice.Label + choice.Detail
			}
			if strings.ContainsFunc(shown, hides) {
				t.Errorf("a card shows %q", shown)
			}
		}
	})
}
