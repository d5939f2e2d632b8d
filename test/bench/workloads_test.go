//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const workloadBytes = 16 << 20

// regionShare gives short lines a part of the bytes, since they take that much longer.
const regionShare = 4

// workload is seeded lines of 4 to 19 words.
type workload struct {
	name string
	word func(*rand.Rand) string
	// inRegion makes it lines of one word, which scroll between two rows that stay, as in an editor or tmux.
	inRegion bool
}

var (
	plainWords = strings.Fields("the build compiles src/main.go error: warning test passed " +
		"0x7f3a 1024 func return package = { } // node")
	unicodeWords = strings.Fields("größe naïve привет κόσμος 日本語 终端 한국어 ┌──┐ ⣿⣶ → ✓ 🚀 😀 e\u0301te\u0301 plain text")

	plain      = workload{name: "plain", word: func(r *rand.Rand) string { return pick(r, plainWords) }}
	trueColour = workload{name: "true colour", word: func(r *rand.Rand) string {
		red, green, blue := 64+r.IntN(192), 64+r.IntN(192), 64+r.IntN(192)
		return fmt.Sprintf("\x1b[38;2;%d;%d;%dm%s\x1b[m", red, green, blue, pick(r, plainWords))
	}}
	nonASCII  = workload{name: "Unicode", word: func(r *rand.Rand) string { return pick(r, unicodeWords) }}
	region    = workload{name: "region", word: plain.word, inRegion: true}
	workloads = []workload{plain, trueColour, nonASCII, region}
)

func pick(r *rand.Rand, words []string) string { return words[r.IntN(len(words))] }

func (w workload) generate(seed uint64, size int) []byte {
	r := rand.New(rand.NewPCG(seed, 0))
	var text bytes.Buffer
	if w.inRegion {
		text.WriteString("\x1b[?1049h\x1b[2;40r\x1b[40H")
		for text.Len() < size/regionShare {
			text.WriteString(w.word(r) + "\n")
		}
		text.WriteString("\x1b[r\x1b[?1049l")
		return text.Bytes()
	}
	for text.Len() < size {
		for range 4 + r.IntN(16) {
			text.WriteString(w.word(r) + " ")
		}
		text.WriteByte('\n')
	}
	return text.Bytes()
}

func (w workload) save(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "output")
	must(t, os.WriteFile(path, w.generate(1, workloadBytes), 0o600))
	return path
}

// uniqueOutput feeds everything that a terminal might keep: new colours, glyphs, clusters, links and titles.
func uniqueOutput(batch int) []byte {
	return workload{word: func(r *rand.Rand) string {
		switch r.IntN(16) {
		case 0:
			return fmt.Sprintf("\x1b]8;;https://example.org/%x\x1b\\link\x1b]8;;\x1b\\", r.Uint64())
		case 1:
			return fmt.Sprintf("\x1b]2;%x\a", r.Uint64())
		case 2:
			return string([]rune{0x4e00 + r.Int32N(20000), 0x1f400 + r.Int32N(250)})
		case 3:
			return string([]rune{'a' + r.Int32N(26), 0x300 + r.Int32N(100), 0x300 + r.Int32N(100)})
		default:
			return fmt.Sprintf("\x1b[38;2;%d;%d;%dm%x", r.IntN(256), r.IntN(256), r.IntN(256), r.Uint32())
		}
	}}.generate(uint64(batch), 1<<20)
}

// fullScreen inks every cell of a terminal.
func fullScreen(size outcome) string {
	const words = "The quick brown fox jumps over the lazy dog. "
	cells := int(size.Cols) * int(size.Rows)
	return "\x1b[H" + strings.Repeat(words, cells/len(words)+1)[:cells-1]
}
