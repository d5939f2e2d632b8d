package scope

import (
	"slices"
	"strings"
	"testing"
)

func noticesIn(output string, chunk int) (found []string) {
	scanner := noticeScanner{found: func(text string) { found = append(found, text) }}
	for piece := range slices.Chunk([]byte(output), chunk) {
		scanner.scan(piece)
	}
	return found
}

func TestNoticesAreToldFromOtherSequences(t *testing.T) {
	output := "a\x1b]0;title\a\x1b]9;4;1;50\a\x1b]9;Built\a\x1b]9;" + strings.Repeat("x", maxNotice) + "\a" +
		"\x1bPtmux;\x1b\x1b]777;notify;Tests;41; all passed\x1b\\\x1b]9;3 failed\a"
	want := []string{"Built", "Tests: 41; all passed", "3 failed"}
	if got := noticesIn(output, len(output)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzNoticesDoNotDependOnHowOutputIsSplit(f *testing.F) {
	f.Add("a\x1b]9;Built\a\x1b\x1b]777;notify;a;b\x1b\\\x1b]9;c\x1b]9;d\a", uint8(0))
	f.Fuzz(func(t *testing.T, output string, chunk uint8) {
		whole, split := noticesIn(output, len(output)+1), noticesIn(output, int(chunk)+1)
		if !slices.Equal(whole, split) {
			t.Errorf("whole it has %q, and split %q", whole, split)
		}
	})
}
