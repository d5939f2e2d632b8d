package standin

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/internal/madeup/fakelogs"
)

type object = map[string]any

// log is the conversation's file and the status file, in Claude Code's form.
type log struct {
	path, status string
	conversation string
	workspace    string
	lines, turns int
	err          error // The first failure to write.
}

// openLog starts a conversation with the scene's earlier turns.
func openLog(scene Scene) (*log, error) {
	workspace, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	home := filepath.Join(os.Getenv("HOME"), ".claude")
	l := &log{
		status:       filepath.Join(home, "sessions", strconv.Itoa(os.Getpid())+".json"),
		conversation: fmt.Sprintf("de300000-0000-4000-8000-%012d", os.Getpid()),
		workspace:    workspace,
	}
	earlier := fakelogs.Chat{
		Agent: "claude", Home: home, ID: l.conversation, Workspace: workspace,
		Messages: scene.earlier, End: time.Now().Add(-time.Minute),
	}
	l.path, err = earlier.Write()
	if err != nil {
		return nil, err
	}
	return l, os.MkdirAll(filepath.Dir(l.status), 0o700)
}

func (l *log) note(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *log) setStatus(status string) {
	text, _ := json.Marshal(object{ // It holds only plain values.
		"pid": os.Getpid(), "sessionId": l.conversation, "cwd": l.workspace,
		"status": status, "statusUpdatedAt": time.Now().UnixMilli(),
	})
	l.note(renameio.WriteFile(l.status, text, 0o600))
}

// write adds a line with one block. The fields that tell its kind come first, as readers expect.
func (l *log) write(role string, block, message, fields object) {
	l.lines++
	message["role"] = role
	message["content"] = []object{block}
	fields["message"] = message
	fields["uuid"] = fmt.Sprint("line-", l.lines)
	fields["timestamp"] = time.Now().UTC()
	fields["cwd"] = l.workspace
	fields["sessionId"] = l.conversation
	rest, _ := json.Marshal(fields) // It holds only plain values.

	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		l.note(err)
		return
	}
	defer file.Close()
	_, err = fmt.Fprintf(file, `{"isSidechain":false,"promptId":"prompt-%d","type":%q,%s`+"\n", l.turns, role, rest[1:])
	l.note(err)
}

func (l *log) prompt(text string) {
	l.turns++
	l.write("user", object{"type": "text", "text": text}, object{}, object{})
}

func (l *log) interrupted() {
	l.write("user", object{"type": "text", "text": "[Request interrupted by user]"}, object{}, object{})
}

func (l *log) reply(text string, last bool) {
	message := object{}
	if last {
		message["stop_reason"] = "end_turn"
	}
	l.write("assistant", object{"type": "text", "text": text}, message, object{})
}

// call returns the id that its result must name.
func (l *log) call(tool string, input object) string {
	id := fmt.Sprint("call-", l.lines)
	l.write("assistant", object{"type": "tool_use", "id": id, "name": tool, "input": input}, object{}, object{})
	return id
}

func (l *log) result(call, output string, decided decision) {
	fields := object{"toolUseResult": object{"answers": decided.answers}}
	if !decided.allowed {
		fields["toolDenialKind"] = "user-rejected"
	}
	if decided.inTerminal {
		fields["permissionDecision"] = object{"source": "user"}
	}
	l.write("user", object{"type": "tool_result", "tool_use_id": call, "content": output}, object{}, fields)
}
