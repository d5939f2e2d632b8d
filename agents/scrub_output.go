package agents

import (
	"bytes"
	"strings"
)

const privateKeyClue = "-----begin "

// clues are in lower case. Every match of secrets holds one on its first line.
var clues = []string{
	privateKeyClue, "sk-", "k_live_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "npm_",
	"aiza", "nsec1", "prv", "akia", "asia", "eyj", "bearer", "apikey", "api_key", "api-key",
	"secret", "token", "passw", "passphrase", "://",
}

// ScrubOutput is Scrub for a program's output, where few lines could hold a secret. The regular
// expression reads about a megabyte a second, so it gets only the stretches that start at a clue.
func ScrubOutput(text string) string {
	suspect := linesWithClues(text)
	var clean strings.Builder
	stretch, offset, linesLeft := 0, 0, 0
	for line := range strings.Lines(text) {
		if suspect[offset] {
			// A name, its sign and its value may each have a line of their own.
			linesLeft = 3
			if strings.Contains(strings.ToLower(line), privateKeyClue) {
				break
			}
		}
		offset += len(line)
		if linesLeft == 0 {
			clean.WriteString(line)
			stretch = offset
		} else if strings.TrimSpace(line) != "" {
			linesLeft--
		}
		if linesLeft == 0 && stretch < offset {
			clean.WriteString(Scrub(text[stretch:offset]))
			stretch = offset
		}
	}
	return clean.String() + Scrub(text[stretch:])
}

// linesWithClues returns the offsets at which those lines start.
func linesWithClues(text string) map[int]bool {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c - 'A' + 'a' // Unlike bytes.ToLower, this moves no offset.
		}
	}
	starts := map[int]bool{}
	for _, clue := range clues {
		for from := 0; ; {
			i := bytes.Index(lower[from:], []byte(clue))
			if i < 0 {
				break
			}
			starts[bytes.LastIndexByte(lower[:from+i], '\n')+1] = true
			rest, _, _ := bytes.Cut(lower[from+i:], []byte("\n"))
			from += i + len(rest)
		}
	}
	return starts
}
