package agents

import (
	"testing"

	"archipelago-terminal/api/wire"
)

func TestClaudeCodeIsNotWorkingAfterAStopOrACommandOfItsTerminal(t *testing.T) {
	var story Story
	for _, line := range []string{
		`{"type":"user","rowSource":"local","message":{"content":"Mend the feed"}}`,
		`{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}`,
		`{"type":"user","rowSource":"local","message":{"content":"<command-name>/compact</command-name>"}}`,
	} {
		claudeAdapter{}.Tell([]byte(line), &story)
	}
	if story.Turn.Attention != wire.Finished || len(story.Messages) != 1 {
		t.Errorf("it is %s, after %q", story.Turn.Attention, story.Messages)
	}
}
