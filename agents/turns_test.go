package agents

import (
	"fmt"
	"testing"
	"time"
)

func TestClaudeCodesLogShowsItsTurns(t *testing.T) {
	const call = `"type":"assistant","message":{"content":[{"type":"tool_use"}],"stop_reason":"tool_use"}`
	const answer = `"type":"assistant","message":{"content":[{"type":"text"}],"stop_reason":"end_turn"}`
	user := func(id, content string) string {
		return fmt.Sprintf(`"type":"user","promptId":%q,"message":{"content":%s}`, id, content)
	}
	// Each line is logged at its own number of seconds. An end of 0 means that the turn is running.
	steps := []struct {
		line         string
		began, ended int
		prompt       string
	}{
		1:  {user("a", `" Use sk-fake-0123456789\r\nand more"`), 1, 0, "Use [removed]"},
		2:  {call, 1, 0, "Use [removed]"},
		3:  {user("a", `[{"type":"tool_result"}]`), 1, 0, "Use [removed]"},
		4:  {`"isSidechain":true,` + answer, 1, 0, "Use [removed]"},
		5:  {answer, 1, 5, "Use [removed]"},
		6:  {user("b", `"<command-name>/model</command-name>"`), 1, 5, "Use [removed]"},
		7:  {user("c", `"<bash-input>rm a</bash-input>"`), 1, 5, "Use [removed]"},
		8:  {call, 8, 0, ""},
		9:  {user("c", `[{"type":"text","text":"[Request interrupted by user]"}]`), 8, 9, ""},
		10: {user("d", `"Withdrawn"`), 10, 0, "Withdrawn"},
		11: {user("e", `[{"type":"text","text":"Again"}]`), 11, 0, "Again"},
	}
	at := func(second int) time.Time {
		if second == 0 {
			return time.Time{}
		}
		return time.Unix(int64(second), 0).UTC()
	}

	var story Story
	for i := 1; i < len(steps); i++ {
		line := fmt.Appendf(nil, "{\"timestamp\":%q,%s}\n", at(i).Format(time.RFC3339), steps[i].line)
		claudeAdapter{}.Tell(line, &story)
		got, want := story.Latest, steps[i]
		if !got.Began.Equal(at(want.began)) || !got.Ended.Equal(at(want.ended)) || got.Prompt != want.prompt {
			t.Errorf("after line %d the turn is %+v, want %+v", i, got, want)
		}
	}
}
