package history

import (
	"fmt"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/terminal/screen"
)

// printed is the document of a terminal, 10 cells by 3, that has shown output.
func printed(output string) *Document {
	s := screen.New(screen.Options{Cols: 10, Rows: 3, Scrollback: 100_000})
	_, _ = s.Write([]byte(strings.ReplaceAll(output, "\n", "\r\n")))
	return FromScreen(s)
}

func TestSelection(t *testing.T) {
	d := printed("ls /usr/share/doc (x)\n漢字 e\u0301\nlast")
	for _, c := range []struct {
		name     string
		from, to Point
		unit     Unit
		want     string
	}{
		{"a word across a wrap", Point{0, 5}, Point{0, 5}, Word, "/usr/share/doc"},
		{"a word stops at brackets", Point{1, 9}, Point{1, 9}, Word, "x"},
		{"a wrapped line is one line", Point{1, 0}, Point{1, 0}, WholeLine, "ls /usr/share/doc (x)"},
		{"half a wide character is all of it", Point{3, 1}, Point{3, 2}, Character, "漢字"},
		{"a mark stays with its letter", Point{3, 5}, Point{3, 5}, Character, "e\u0301"},
		{"backwards, over a line break", Point{4, 1}, Point{3, 5}, Character, "e\u0301\nla"},
		{"past the edges", Point{4, -5}, Point{99, 99}, Character, "last"},
	} {
		if got := d.Text(d.Around(c.from, c.unit).Union(d.Around(c.to, c.unit))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSpanIsTheSameOnlyWhileItsTextStaysInPlace(t *testing.T) {
	earlier := printed("one\ntwo\nsix\nten")
	span := earlier.Around(Point{3, 0}, Word)
	for _, c := range []struct {
		name, output string
		want         bool
	}{
		{"more lines follow", "one\ntwo\nsix\nten\nmore\nmore\nmore", true},
		{"its row goes on", "one\ntwo\nsix\nten more", true},
		{"it was overwritten", "one\ntwo\nsix\nten\rtan", false},
		{"the oldest line was dropped", "two\nsix\nten\nmore", false},
		{"the history was cleared", "ten", false},
	} {
		if got := printed(c.output).SameAt(span, earlier); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestFind(t *testing.T) {
	d := printed("an Error\n漢 error\n12345678error\na.c abc\nend")
	for query, want := range map[string]string{
		"error": "[Error@0,3 error@1,3 error@2,8]",
		"Error": "[Error@0,3]",
		"a.c":   "[a.c@4,0]",
		"漢":     "[漢@1,0]",
		"none":  "[]",
	} {
		found := []string{}
		matches, _ := d.Find(query)
		for _, m := range matches {
			span := d.Span(m)
			found = append(found, fmt.Sprintf("%s@%d,%d", d.Text(span), span.From.Row, span.From.Col))
		}
		if got := fmt.Sprint(found); got != want {
			t.Errorf("Find(%q) = %s, want %s", query, got, want)
		}
	}
}

func TestFindKeepsTheNewestMatchesPastTheLimit(t *testing.T) {
	d := printed(strings.Repeat("xxxxxxxxx\n", MaxMatches/9+10) + "x")
	matches, more := d.Find("x")
	if len(matches) != MaxMatches || !more || matches[MaxMatches-1].FirstRow != d.Len()-1 {
		t.Errorf("got %d matches ending at %v, more = %v", len(matches), matches[len(matches)-1], more)
	}
}

func TestFindAfterATab(t *testing.T) {
	text := wire.History{Pane: wire.Pane{Cols: 30, Rows: 1}, Rows: []wire.HistoryRow{{Text: "a\tb\tneedle"}}}
	d := FromSession(text, screen.StandardWidths)
	matches, _ := d.Find("needle")
	if got, want := d.Span(matches[0]), (Span{Point{0, 16}, Point{0, 22}}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAlternateScreenFollowsWhatItHides(t *testing.T) {
	d := printed("1\n2\n3\n4\x1b[?1049h\x1b[Heditor")
	const want = "1\n2\n3\n4\neditor\n\n"
	if got := d.Text(Span{To: Point{d.Len() - 1, 10}}); got != want || !d.Pane.Alternate {
		t.Errorf("got %q, want %q on the alternate screen", got, want)
	}
}

func TestLinkAt(t *testing.T) {
	d := printed("(see https://a.example/b_(c).)\n\x1b]8;;https://real.example\x1b\\https://fake\x1b]8;;\x1b\\")
	for at, want := range map[Point]string{
		{0, 2}: "",
		{0, 5}: "https://a.example/b_(c)",
		{2, 7}: "https://a.example/b_(c)",
		{2, 8}: "",
		{3, 0}: "https://real.example",
	} {
		if got := d.LinkAt(at); got != want {
			t.Errorf("LinkAt(%v) = %q, want %q", at, got, want)
		}
	}
}

func TestColourOfMovedHistoryIsIgnored(t *testing.T) {
	d := FromSession(wire.History{
		Pane: wire.Pane{Cols: 10, Rows: 1}, Scrolled: 2, Screen: "$\n",
		Rows: []wire.HistoryRow{{Text: "red"}, {Text: "plain"}, {Text: "$"}},
	}, screen.StandardWidths)
	first, count, missing := d.MissingColour(1)
	if _, _, again := d.MissingColour(0); first != 0 || count != 2 || !missing || again {
		t.Fatalf("asked for %d rows from %d (%v), and again: %v", count, first, missing, again)
	}
	d.Colour(first, "\x1b[31mred\nother\n")
	if got := d.Line(0).Cell(0).FG; got != screen.Indexed(1) {
		t.Errorf("the matching row has colour %v", got)
	}
	if line := d.Line(1); line.Text() != "plain" || line.Cell(0).FG != screen.DefaultColor {
		t.Errorf("the row that moved became %q in %v", line.Text(), line.Cell(0).FG)
	}
}
