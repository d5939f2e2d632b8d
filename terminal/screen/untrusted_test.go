package screen

import (
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func osc(body string) string { return "\x1b]" + body + "\a" }

func TestTitlesArePlainText(t *testing.T) {
	for _, tt := range []struct{ name, output, want string }{
		{"both forms, told once", osc("0;a") + osc("2;a") + osc("1;icon") + "\x1b]2;b;c\x1b\\", "a|b;c"},
		{"byte 0x9c within a character", osc("2;✳ work"), "✳ work"},
		{"markup is only text", osc("2;<b>$(id) #{pid} %s"), "<b>$(id) #{pid} %s"},
		{"controls are dropped", osc("2;a\r\n\t\b\x7f\u009b\u0085\u2028b"), "ab"},
		{"direction cannot be changed", osc("2;a\u202eb\u2066c\u200f"), "abc"},
		{"bad UTF-8 is replaced", osc("2;a\xffb"), "a�b"},
		{"a long one is cut between characters", osc("2;" + strings.Repeat("中", 300)), strings.Repeat("中", 256)},
		{"a huge one is ignored", osc("2;"+strings.Repeat("a", maxString)) + osc("2;next"), "next"},
		{"an escape within abandons it", csi("\x1b]2;a^[1m\x1b\\"), ""},
		{"the stack", osc("2;a") + csi("^[22t") + osc("2;b") + csi("^[23t^[23t"), "a|b|a"},
	} {
		s, host := newScreen(6, 4)
		s.feed(tt.output)
		equal(t, tt.name, strings.Join(host.titles, "|"), tt.want)
		equal(t, tt.name+": screen", s.picture(), " @0,0")
	}
}

func TestTheClipboardCanBeOfferedTextButNeverRead(t *testing.T) {
	offer := func(text string) string { return osc("52;c;" + base64.StdEncoding.EncodeToString([]byte(text))) }
	most := strings.Repeat("x", maxCopy)
	for _, tt := range []struct{ name, output, want string }{
		{"a write", offer("two\nlines 中"), "two\nlines 中"},
		{"no selection and no padding", osc("52;;aGk"), "hi"},
		{"bad UTF-8", offer("a\xffb"), "a�b"},
		{"the largest write", offer(most), most},
		{"one byte more", offer(most + "x"), ""},
		{"bad base64 and clearing", osc("52;c;aGk!") + osc("52;c;"), ""},
		{"reads", osc("52;c;?") + osc("52;p;?") + osc("52;;?") + osc("52;?") + "\x1b]52;s0;?\x1b\\", ""},
		{"a read after a write", offer("secret") + osc("52;c;?"), "secret"},
	} {
		s, host := newScreen(6, 4)
		s.feed(tt.output)
		if got := strings.Join(host.copies, "|"); got != tt.want || len(host.replies) > 0 || s.picture() != " @0,0" {
			t.Errorf("%s: offered %.40q, want %.40q; replied %q; shows %q",
				tt.name, got, tt.want, host.replies, s.picture())
		}
	}
}

func TestUnacceptableLinksLeavePlainText(t *testing.T) {
	targets := []string{
		"x:\u202egpj", "x:\u009b", "x:\xff", strings.Repeat("x", maxLink+1), strings.Repeat("x", maxString),
	}
	for _, target := range targets {
		s, _ := newScreen(6, 4)
		s.feed(osc("8;;x:before") + osc("8;;"+target) + "a")
		equal(t, fmt.Sprintf("link after %.20q", target), s.Line(0).Extra(s.Line(0).Cell(0)).Link, "")
	}
}

// Lines scrolled stand in for time: no count buys more than a screenful, or for REP 2048 characters.
func TestHugeCountsDoBoundedWork(t *testing.T) {
	for _, tt := range []struct {
		finals, want string
		scrolled     int
	}{
		{"b", "cccccc|cccccc|cccccc|ccccc @5,3", 338},
		{"S", " @3,0", 4},
		{"T", " @3,0", 0},
		{"LM", " @0,0", 0},
		{"@PXA", "abc @3,0", 0},
		{"CIG`a", "abc @5,0", 0},
		{"Bde", "abc @3,3", 0},
		{"DZF", "abc @0,0", 0},
	} {
		for _, final := range tt.finals {
			s, _ := newScreen(6, 4)
			s.feed(csi("abc^[" + strings.Repeat("9", 40) + string(final)))
			equal(t, string(final), s.picture(), tt.want)
			equal(t, "lines scrolled by "+string(final), s.ScrollbackDropped()+s.ScrollbackLen(), tt.scrolled)
		}
	}
}

func liveHeap() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// This test measures the whole heap, so it is not parallel. Work that grew with what came
// before would not finish on floods of this size.
func TestEndlessOutputIsBoundedAndEndsCleanly(t *testing.T) {
	const flood, slack = 8 << 20, 2 << 20
	for _, tt := range []struct{ name, start, endless string }{ // "%d" makes each repeat different.
		{"title", "\x1b]2;", "a"},
		{"clipboard", "\x1b]52;c;", "A"},
		{"link", "\x1b]8;;", "a"},
		{"device control", "\x1bP$q", "a"},
		{"image", "\x1b_G", "a"},
		{"digits", "^[", "9"},
		{"parameters", "^[", "1;"},
		{"sub-parameters", "^[38", ":2"},
		{"intermediates", "^[", " "},
		{"escapes", "", "\x1b"},
		{"marks", "e", "\u0301"},
		{"joined emoji", "", "👩\u200d"},
		{"one line", "", "%d "},
		{"titles pushed", "", osc("2;%d") + "^[22t"},
		{"modes saved", "", "^[?%ds"},
		{"links on one cell", "", osc("8;;x:%d") + "a\r"},
		{"long links", "", osc("8;;x:%d"+strings.Repeat("a", 4000)) + "a"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := New(Options{Cols: 20, Rows: 4, Scrollback: 100})
			s.feed("é" + csi(tt.start))
			before, piece := liveHeap(), csi(tt.endless)
			if !strings.Contains(piece, "%d") {
				piece = strings.Repeat(piece, 4096)
			}
			for n, written := 0, 0; written < flood; n++ {
				output := strings.Replace(piece, "%d", fmt.Sprint(n), 1)
				s.feed(output)
				written += len(output)
			}
			if grown := liveHeap() - before; grown > slack {
				t.Errorf("%d bytes of output left %d more in memory", flood, grown)
			}
			s.feed(csi("\x1b\\^[H^[Jok"))
			equal(t, "afterwards", s.picture(), "ok @2,0")
		})
	}
}
