package patch

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const sample = "diff --git a/tide.sql b/tide.sql\nindex 1..2 100644\n--- a/tide.sql\n+++ b/tide.sql\n" +
	"@@ -1 +1 @@\n--- a comment\r\n+\tebb\xff\n" +
	"diff --git a/logo b/logo\nBinary files differ\n"

func TestARemovedLineThatLooksLikeAHeaderIsShown(t *testing.T) {
	want := []Line{
		{'f', "tide.sql"},
		{'@', "@@ -1 +1 @@"},
		{'-', "--- a comment"},
		{'+', "+    ebb\uFFFD"},
		{'f', "logo"},
		{'@', "Binary files differ"},
	}
	if got := Parse(sample); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range Parse(text) {
			tooLong := utf8.RuneCountInString(line.Text) > longestLine+20
			if !utf8.ValidString(line.Text) || strings.ContainsAny(line.Text, "\n\t") || tooLong {
				t.Errorf("%q cannot be drawn", line.Text)
			}
		}
	})
}
