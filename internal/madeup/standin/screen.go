package standin

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// key is a named key, or some text that was typed or pasted.
type key struct{ name, text string }

// The named keys, by what the terminal sends.
const (
	enter     = "\r"
	escape    = "\x1b"
	backspace = "\x7f"
	quit      = "\x03"
)

const pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"

// readKeys closes its channel at Ctrl+C, or at the end of the input. It drops keys that it does not know.
func readKeys(input io.Reader) <-chan key {
	keys := make(chan key)
	go func() {
		defer close(keys)
		buffer := make([]byte, 4096)
		var pending string
		for {
			n, err := input.Read(buffer)
			if err != nil || string(buffer[:n]) == quit {
				return
			}
			pending = sendKeys(keys, pending+string(buffer[:n]))
		}
	}()
	return keys
}

// sendKeys returns what is left of some input, which is a paste that has not ended.
func sendKeys(keys chan<- key, input string) (rest string) {
	for input != "" {
		if paste, isPaste := strings.CutPrefix(input, pasteStart); isPaste {
			text, after, ended := strings.Cut(paste, pasteEnd)
			if !ended {
				return input
			}
			keys <- key{text: strings.ReplaceAll(text, "\r", "\n")}
			input = after
			continue
		}
		if input != escape && strings.HasPrefix(input, escape) {
			return ""
		}
		length := strings.IndexFunc(input+enter, unicode.IsControl)
		if length > 0 {
			keys <- key{text: input[:length]}
		} else {
			length = 1
			keys <- key{name: input[:1]}
		}
		input = input[length:]
	}
	return ""
}

// screen draws the last things said, and below them the composer or a dialog.
type screen struct {
	out      io.Writer
	said     []string
	composer string
	dialog   string
}

func newScreen(out io.Writer) *screen {
	const takePastes = "\x1b[?2004h"
	fmt.Fprint(out, takePastes)
	s := &screen{out: out}
	s.print("This agent is the demo's script. It runs no command, and Ctrl+C ends it.")
	return s
}

func (s *screen) print(text string) {
	const kept = 12
	s.said = append(s.said[max(len(s.said)-kept, 0):], text)
	s.draw()
}

// ask puts a question in the composer's place, or with "" brings that back.
func (s *screen) ask(question string) {
	s.dialog = question
	s.draw()
}

// edit gives the composer a key. If that is Enter, it returns the prompt.
func (s *screen) edit(pressed key) (prompt string) {
	switch pressed.name {
	case enter:
		prompt = strings.TrimSpace(s.composer)
		s.composer = ""
	case backspace:
		runes := []rune(s.composer)
		s.composer = string(runes[:max(len(runes)-1, 0)])
	default:
		s.composer += pressed.text
	}
	s.draw()
	return prompt
}

func (s *screen) draw() {
	const clearScreen, hideCursor = "\x1b[H\x1b[2J", "\x1b[?25l"
	rule := strings.Repeat("─", 30)
	foot := rule + "\n❯ " + s.composer + "\n" + rule
	if s.dialog != "" {
		foot = s.dialog + "\n ❯ 1. Yes\n   2. No"
	}
	text := strings.Join(s.said, "\n\n") + "\n\n" + foot
	fmt.Fprint(s.out, clearScreen, hideCursor, strings.ReplaceAll(text, "\n", "\r\n"))
}
