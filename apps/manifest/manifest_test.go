package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"archipelago-terminal/api/wire"
)

func fixture(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEachRuleHasAFailingCase(t *testing.T) {
	clean := fixture(t, "testdata/tide.yml")
	if found := Read([]byte(clean), "tide").Findings; len(found) > 0 {
		t.Fatalf("the clean manifest has %+v", found)
	}
	for rule := range strings.Lines(fixture(t, "testdata/rules.txt")) {
		parts := strings.Split(strings.TrimSpace(rule), " | ")
		if strings.HasPrefix(rule, "#") {
			continue
		}
		line := 1 + strings.Count(clean[:strings.Index(clean, parts[0])], "\n")
		found := Read([]byte(strings.Replace(clean, parts[0], parts[1], 1)), "tide").Findings
		if !slices.ContainsFunc(found, func(f wire.AppFinding) bool {
			// A block's finding is on its own first line, above the change.
			isBlock := f.Line > 0 && strings.Count(f.Field, ".") < 2
			placed := f.Line == line || f.Line == line+1 || isBlock || strings.HasSuffix(f.Field, "launch")
			return string(f.Level) == parts[2] && f.Field == parts[3] && f.Fix != "" && placed
		}) {
			t.Errorf("%son line %d gave %+v", rule, line, found)
		}
	}
}

func TestEveryFindingComesAtOnceInTheOrderOfTheFile(t *testing.T) {
	mistakes := strings.NewReplacer("version: 1.0", "version: one", "512m", "512Mi", "host: 8400", "hots: 8400")
	broken := mistakes.Replace(fixture(t, "testdata/tide.yml"))
	var got []string
	for _, f := range Read([]byte(broken), "").Findings {
		got = append(got, fmt.Sprint(f.Line, " ", f.Level, " ", f.Fix))
	}
	want := []string{
		"4 fail Write a version such as 0.1.0.", "24 warn Write 512m.", "33 warn Did you mean host?",
		"33 fail Add `host:`, as a whole number from 1 to 65535, without quotes.",
		"42 warn Use the host port, not the container's.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRealManifestsHoweverWindowsSavesThem(t *testing.T) {
	files, _ := filepath.Glob("../../../shared/data/manifests/*.yml")
	if files == nil {
		t.Skip("the shared manifests are not beside this checkout")
	}
	for _, file := range files {
		id, text := strings.TrimSuffix(filepath.Base(file), ".yml"), fixture(t, file)
		plain := Read([]byte(text), id)
		if len(plain.Failures()) > 0 {
			t.Errorf("%s has the failures %+v", id, plain.Failures())
		}
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		for _, saved := range []string{crlf, "\uFEFF" + crlf, wide} {
			if diff := cmp.Diff(plain.Findings, Read([]byte(saved), id).Findings); diff != "" {
				t.Errorf("%s, beginning %.8q: %s", id, saved, diff)
			}
		}
	}
}

func TestHostileYAMLIsRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for text, want := range map[string]string{
		bomb: "aliases", "app: &a [*a]": "aliases", strings.Repeat("[", 100) + strings.Repeat("]", 100): "levels",
		strings.Repeat("#", MaxBytes+1): "KiB", "": "empty", "app:\n\tid: a": "not YAML",
		"app: {}\n---\napp: {}": "more than one", "words": "a map",
	} {
		if found := Read([]byte(text), "").Failures(); len(found) != 1 || !strings.Contains(found[0].Message, want) {
			t.Errorf("%.30q gave %+v, want one failure about %q", text, found, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(fixture(f, "testdata/tide.yml")))
	f.Fuzz(func(t *testing.T, text []byte) {
		if m := Read(text, ""); len(m.Failures()) == 0 && (m.ID == "" || m.Image() == "") {
			t.Errorf("a manifest passed without an id or an image: %q", text)
		}
	})
}
