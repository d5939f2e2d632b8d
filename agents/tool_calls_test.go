package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestAToolCallLastsUntilItsResultUnlessItsWorkGoesOn(t *testing.T) {
	// Each line is logged in the second that is its place in the list.
	lines := []string{
		1:  `"payload":{"type":"function_call","call_id":"old"}`,
		2:  `"payload":{"type":"custom_tool_call","call_id":"a"}`,
		3:  `"payload":{"type":"function_call_output","call_id":"old"}`,
		4:  `"payload":{"type":"custom_tool_call_output","call_id":"a"}`,
		5:  `"payload":{"type":"function_call","call_id":"b"}`,
		6:  `"payload":{"type":"function_call_output","call_id":"b","output":"Process running with session ID 7"}`,
		7:  `"payload":{"type":"function_call","name":"spawn_agent","call_id":"c"}`,
		8:  `"payload":{"type":"function_call_output","call_id":"c"}`,
		9:  `"message":{"content":[{"type":"tool_use","id":"d"},{"type":"tool_use","id":"e"}]}`,
		10: `"message":{"content":[{"type":"tool_result","tool_use_id":"e"}]}`,
		11: `"message":{"content":[{"type":"tool_result","tool_use_id":"d"}]},"toolUseResult":{"backgroundTaskId":"x"}`,
		12: `"message":{"content":"What is a \"tool_use\"?"}`,
		13: `"message":{"content":[{"type":"tool_use","id":"f"}]}`,
	}
	at := func(second int) time.Time { return time.Unix(int64(second), 0).UTC() }
	var log []byte
	for second := 1; second < len(lines); second++ {
		log = fmt.Appendf(log, "{\"timestamp\":%q,%s}\n", at(second).Format(time.RFC3339), lines[second])
	}
	file := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(file, log, 0o600); err != nil {
		t.Fatal(err)
	}

	got, err := LogFile(file).ToolCalls(at(1))
	if err != nil {
		t.Fatal(err)
	}
	want := []ToolCall{
		{Began: at(2), Ended: at(4)},
		{Began: at(5)},
		{Began: at(7)},
		{Began: at(9)},
		{Began: at(9), Ended: at(10)},
		{Began: at(13)},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
