package markup

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/api/wire"
)

// sketch writes a line with each styled span as {styles|text}.
func sketch(line wire.Line) string {
	var text strings.Builder
	for _, span := range line {
		styles := string(span.Tone) + span.Link
		for i, set := range []bool{span.Bold, span.Italic, span.Strike, span.Code, span.Marked} {
			if set {
				styles += "BISCM"[i : i+1]
			}
		}
		if styles == "" {
			text.WriteString(span.Text)
		} else {
			fmt.Fprintf(&text, "{%s|%s}", styles, span.Text)
		}
	}
	return text.String()
}

func sketchLines(lines []wire.Line) string {
	var texts []string
	for _, line := range lines {
		texts = append(texts, sketch(line))
	}
	return strings.Join(texts, "/")
}

func sketchBlocks(blocks []wire.Block) string {
	var texts []string
	for _, block := range blocks {
		text := strings.Repeat("#", block.Level) + strings.Repeat(".", block.Indent) + block.Marker
		if block.Quoted {
			text += ">"
		}
		if block.Kind != wire.ParagraphBlock && block.Kind != wire.HeadingBlock {
			text += string(block.Kind) + ":"
		}
		for _, row := range block.Rows {
			text += "[" + sketchLines(row) + "]"
		}
		texts = append(texts, text+sketchLines(block.Lines))
	}
	return strings.Join(texts, " ¶ ")
}

var markdownCases = []struct{ source, want string }{
	{"## Tides\r\n\r\none\r\ntwo", "##Tides ¶ one/two"},
	{"***a*** ~~b~~ `c\\*` \\*d &amp; \\&amp; &copy=1;", "{BI|a} {S|b} {C|c\\*} *d & &amp; &copy=1;"},
	{"3. a\n   - b\n\n     c\n4.\n", ".3.a ¶ ..•b ¶ ..c ¶ .4."},
	{"- [x] done\n- [ ] next", ".☑done ¶ .☐next"},
	{"> a\n> - b\n\n---", ">a ¶ .•>b ¶ rule:"},
	{"| a | b |\n|---|--:|\n| `x\\|y` |", "table:[a/b][{C|x|y}/]"},
	{"```go\n\treturn 1 // x", "code:    {keyword|return} {number|1} {comment|// x}"},
	{"**still stream", "**still stream"},
	{"<script>alert(1)</script>\n<!-- x -->", "<script>alert(1)</script>/<!-- x -->"},
	{"[x]: https://a.example/hidden", "[x]: {https://a.example/hidden|https://a.example/hidden}"},
	{"![cat](https://a.example/c.png)", "[Image: cat] https://a.example/c.png"},
	{"[a](https://a.example/?b=1&amp;c)", "{https://a.example/?b=1&c|a}"},
	{"[a](javascript:alert(1)) [b](file:///etc) [c](https://bank.example@a.example)", "a b c"},
	{"a&#x202E;b&#27;[2J", "a{hidden|<U+202E>}b{hidden|<U+001B>}[2J"},
}

func TestMarkdownIsRenderedAndNothingInItActs(t *testing.T) {
	for _, c := range markdownCases {
		if got := sketchBlocks(Markdown(c.source)); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.source, got, c.want)
		}
	}
}

func TestMarkdownTooIntricateToParseIsShownAsItIs(t *testing.T) {
	for _, source := range []string{
		strings.Repeat("> ", 30_000) + "a",
		strings.Repeat("[a](", 20_000),
		strings.Repeat("*a_ ", 20_000),
		strings.Repeat("|a", 5000) + "\n" + strings.Repeat("|-", 5000) + strings.Repeat("\nb", 5000),
	} {
		if diff := cmp.Diff(sketchBlocks(Plain(source)), sketchBlocks(Markdown(source))); diff != "" {
			t.Errorf("%.20q was parsed", source)
		}
	}
}

func TestWhatCannotBeSeenIsSpelledOut(t *testing.T) {
	for _, c := range []struct{ text, visible, spelled string }{
		{"a\tb\r\nc", "a\tb\nc", "a\tb<U+000D>\nc"},
		{"rm x\rls", "rm x<U+000D>ls", ""},
		{"\u202egpj.sh\x9b\u009b", "<U+202E>gpj.sh<0x9B><U+009B>", ""},
		{"r\u200dm\u200b\u3164\U000e0041\u2028", "r<U+200D>m<U+200B><U+3164><U+E0041><U+2028>", ""},
		{"ls\u00a0x", "ls\u00a0x", "ls<U+00A0>x"},
		{"👩\u200d💻 ❤\ufe0f", "👩\u200d💻 ❤\ufe0f", "👩<U+200D>💻 ❤<U+FE0F>"},
		{"می\u200cروم\u200f.", "می\u200cروم.", "می<U+200C>روم<U+200F>."},
		{"a\u200fb\ufe0f", "a<U+200F>b<U+FE0F>", ""},
		{"e" + strings.Repeat("\u0301", 7), "e" + strings.Repeat("\u0301", 6) + "<U+0301>", ""},
	} {
		if c.spelled == "" {
			c.spelled = c.visible
		}
		if got := Visible(c.text); got != c.visible {
			t.Errorf("Visible(%+q) = %+q, want %+q", c.text, got, c.visible)
		}
		if got := Spelled(c.text); got != c.spelled {
			t.Errorf("Spelled(%+q) = %+q, want %+q", c.text, got, c.spelled)
		}
	}
	want := "{name|echo} {string|'a}{hidden|<U+202E>}{string|'}/ls"
	if got := sketchLines(Exact("bash", "echo 'a\u202e'\nls\n")); got != want {
		t.Errorf("a command is drawn as %s, want %s", got, want)
	}
}

func TestOutputLosesItsEscapesAndItsMiddle(t *testing.T) {
	got := Output("\x1b[31mred\x1b[0m\r\n10%\r100%\n\x1b]0;open\nlast\n")
	if want := "red\n100%\n\nlast"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	got = Output("first\n" + strings.Repeat("é line\n", 1_000_000) + "last")
	if len(got) > MaxOutputBytes || !strings.HasPrefix(got, "first\n") || !strings.HasSuffix(got, "\nlast") ||
		!strings.Contains(got, "line\n… 8.0 MB left out …\né") {
		t.Errorf("a long output became %d bytes: %.40q", len(got), got[len(got)/2-20:])
	}
}

func TestEveryLanguageLoadsAndFilesAreKnownByName(t *testing.T) {
	for _, lexer := range registry().Lexers {
		if _, err := lexer.Tokenise(nil, ""); err != nil {
			t.Errorf("%s: %v", lexer.Config().Name, err)
		}
	}
	for name, want := range map[string]string{
		"src/App.tsx": "TypeScript", "/a/Dockerfile": "Docker", "sh": "Bash", "x.yml": "YAML", "golang": "Go",
		"Dockerfile.dev": "Docker", "rs": "Rust", "a.h": "C", "a.js": "JavaScript",
	} {
		if lexer := lexerFor(name); lexer == nil || lexer.Config().Name != want {
			t.Errorf("%s is read by %v, want %s", name, lexer, want)
		}
	}
}

func TestALexerThatGoesInCirclesLosesOnlyItsColours(t *testing.T) {
	circular := chroma.MustNewLexer(nil, func() chroma.Rules {
		return guarded(chroma.Rules{
			"root":  {{Pattern: "if", Type: chroma.Keyword}, {Mutator: chroma.Push("other")}},
			"other": {{Mutator: chroma.Pop(1)}},
		})
	})
	c := colourer{lexer: circular}
	if got := sketch(c.colour("if so")); got != "{keyword|if} so" {
		t.Errorf("got %s", got)
	}
}

const sampleDiff = `diff --git a/q.sql b/q.sql
--- a/q.sql
+++ b/q.sql
@@ -1,3 +1,3 @@
--- old note
+++ x

-SELECT a FROM tides;
+SELECT b FROM tides;
@@ -9 +9 @@ heading
-end
\ No newline at end of file
+end
`

func sketchDiff(lines []wire.DiffLine) (texts []string) {
	for _, line := range lines {
		texts = append(texts, fmt.Sprintf("%s %d %d %s", line.Kind, line.Old, line.New, sketch(line.Spans)))
	}
	return texts
}

func TestADiffHasNumbersColoursAndChangedWords(t *testing.T) {
	change := Edit("a\nb/q.sql", "Edit", sampleDiff)
	want := []string{
		"removed 1 0 {comment|-- old note}",
		"added 0 1 ++ x",
		"same 2 2 ",
		"removed 3 0 {keyword|SELECT} {M|a} {keyword|FROM} tides;",
		"added 0 3 {keyword|SELECT} {M|b} {keyword|FROM} tides;",
		"gap 0 0 heading",
		"removed 9 0 {keyword|end}{hidden| <no line break>}",
		"added 0 9 {keyword|end}",
	}
	if diff := cmp.Diff(want, sketchDiff(change.Lines)); diff != "" {
		t.Error(diff)
	}
	if change.Added != 3 || change.Removed != 3 || change.Path != "a<U+000A>b/q.sql" {
		t.Errorf("%s has +%d -%d", change.Path, change.Added, change.Removed)
	}
}

func TestCarriageReturnsShowOnlyWhereLinesDiffer(t *testing.T) {
	got := sketchDiff(Addition("a.txt", "one\r\ntwo").Lines)
	got = append(got, sketchDiff(Diff("a.txt", "@@ -1 +1 @@\n-a\r\n+a\n"))...)
	want := []string{"added 0 1 one", "added 0 2 two", "removed 1 0 a{hiddenM|<U+000D>}", "added 0 1 a"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func checkSafe(t *testing.T, lines ...wire.Line) {
	t.Helper()
	acts := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	for _, line := range lines {
		for _, span := range line {
			if !utf8.ValidString(span.Text) || strings.ContainsFunc(span.Text+span.Link, acts) {
				t.Errorf("%+q is not safe to draw", span.Text)
			}
			if span.Link != "" && !strings.HasPrefix(strings.ToLower(span.Link), "http") {
				t.Errorf("%q is a link", span.Link)
			}
		}
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, c := range markdownCases {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, block := range Markdown(source) {
			checkSafe(t, block.Lines...)
			for _, row := range block.Rows {
				checkSafe(t, row...)
			}
		}
	})
}

func FuzzExactLosesNothing(f *testing.F) {
	f.Add(uint8(0), "cat <<E | sh\n\u202e$(x)\xff\nE")
	f.Fuzz(func(t *testing.T, language uint8, source string) {
		lexers := registry().Lexers
		lines := Exact(lexers[int(language)%len(lexers)].Config().Name, source)
		checkSafe(t, lines...)
		var got strings.Builder
		for _, line := range lines {
			got.WriteString(line.String())
		}
		// Tabs become spaces, and a token's edge restarts the count of accents.
		inkOnly := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if !strings.ContainsFunc(source, unicode.IsMark) && inkOnly(got.String()) != inkOnly(Spelled(source)) {
			t.Errorf("%q is drawn as %q", source, got.String())
		}
	})
}

func FuzzDiff(f *testing.F) {
	f.Add(sampleDiff)
	f.Fuzz(func(t *testing.T, hunks string) {
		for _, line := range Diff("a.go", hunks) {
			checkSafe(t, line.Spans)
		}
	})
}

func FuzzOutput(f *testing.F) {
	f.Add("\x1b[1mbold\x1b]8;;x\x07\r\n\x9b\b")
	f.Fuzz(func(t *testing.T, output string) {
		checkSafe(t, wire.Line{{Text: strings.Join(strings.Fields(Output(output)), "")}})
	})
}

func BenchmarkParseDiff50000Lines(b *testing.B) {
	hunks := "@@ -1,25000 +1,25000 @@\n" + strings.Repeat("-\treturn tide(a, 1)\n+\treturn tide(b, 1)\n", 25_000)
	for b.Loop() {
		ParseDiff(hunks)
	}
}

func BenchmarkColourDiff200Lines(b *testing.B) {
	rows := ParseDiff("@@ -1,100 +1,100 @@\n" + strings.Repeat("-\treturn tide(a, 1)\n+\treturn tide(b, 1)\n", 100))
	for b.Loop() {
		ColourDiff("a.go", rows)
	}
}
