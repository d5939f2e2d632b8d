package input_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"archipelago-terminal/terminal/input"
	"archipelago-terminal/terminal/screen"
)

const pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"

var bracketed = screen.Modes{BracketedPaste: true}

func TestPastedText(t *testing.T) {
	for _, c := range []struct {
		name, text, want string
		breaksLine       bool
	}{
		{"text is unchanged", "naïve\t✳ 漢 👩‍💻", "naïve\t✳ 漢 👩‍💻", false},
		{"every kind of line break", "a\nb\r\nc\rd\n\ne\r\r\n", "a\rb\rc\rd\r\re\r\r", true},
		{"one trailing line break", "ls\n", "ls\r", true},
		{"lone carriage return", "ls\r", "ls\r", true},
		{"byte order mark", "\ufeffls", "ls", false},
		{"closing bracket", "a\x1b[201~b", "a[201~b", false},
		{"bracket that stripping would assemble", "\x1b\x1b[201~[201~", "[201~[201~", false},
		{"C1 controls", "a\u009b201~\u0085", "a201~", false},
		{"raw 8-bit CSI", "a\x9b201~", "a\ufffd201~", false},
		{"editing and signal keys", "a\x00\x03\x04\x08\x0f\x15\x1a\x7fb", "ab", false},
	} {
		if got := input.EncodePaste(c.text, screen.Modes{}); string(got) != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if got, want := input.EncodePaste(c.text, bracketed), pasteStart+c.want+pasteEnd; string(got) != want {
			t.Errorf("%s, bracketed: got %q, want %q", c.name, got, want)
		}
		if got := input.PasteNeedsConsent(c.text, screen.Modes{}); got != c.breaksLine {
			t.Errorf("%s: needs consent is %v, want %v", c.name, got, c.breaksLine)
		}
		if input.PasteNeedsConsent(c.text, bracketed) {
			t.Errorf("%s: a bracketed paste needs no consent", c.name)
		}
	}
}

func TestEmptyPasteSendsNoBrackets(t *testing.T) {
	for _, text := range []string{"", "\x1b\x03"} {
		if got := input.EncodePaste(text, bracketed); got != nil {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestPasteIsWholeOrRefused(t *testing.T) {
	text := strings.Repeat("x", input.MaxPaste)
	if got := input.EncodePaste(text, bracketed); string(got) != pasteStart+text+pasteEnd {
		t.Errorf("the longest paste came to %d bytes", len(got))
	}
	if got := input.EncodePaste(text+"x", bracketed); got != nil {
		t.Errorf("a longer one sent %d bytes", len(got))
	}
}

func TestNoPasteSmugglesAControl(t *testing.T) {
	pieces := []string{
		"\x1b", "[", "201~", pasteEnd, "\xc2", "\x9b", "\u009b", "\xe2\x9c", "\r", "\n", "\x03", "\x7f", "é",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := "a"
		for range random.IntN(10) {
			text += pieces[random.IntN(len(pieces))]
		}
		got := string(input.EncodePaste(text, bracketed))
		inner, opened := strings.CutPrefix(got, pasteStart)
		inner, closed := strings.CutSuffix(inner, pasteEnd)
		control := strings.ContainsFunc(inner, func(r rune) bool { return r != '\r' && unicode.IsControl(r) })
		if !opened || !closed || control || !utf8.ValidString(inner) {
			t.Fatalf("%q became %q", text, got)
		}
		if strings.Contains(inner, "\r") != input.PasteNeedsConsent(text, screen.Modes{}) {
			t.Fatalf("%q became %q, and consent disagrees", text, got)
		}
	}
}
