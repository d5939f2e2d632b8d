package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
)

func TestStatusesAreFoundHoweverOutputIsSplit(t *testing.T) {
	const output = "state=error \x1b]7501;state=working:app=codex\x1b\\text" +
		"\x1b]7501;state=clear\a\x1b]7501;state=blocked:kind=permission\a"
	for size := 1; size <= len(output); size++ {
		var got []wire.Attention
		scanner := StatusScanner{Found: func(s Signal) { got = append(got, s.Attention) }}
		for part := range slices.Chunk([]byte(statusStart+strings.Repeat("x", 999)+output), size) {
			_, _ = scanner.Write(part)
		}
		if !slices.Equal(got, []wire.Attention{wire.Working, wire.NeedsYou}) || len(scanner.pending) > 2*maxStatus {
			t.Fatalf("in parts of %d: %v, keeping %d bytes", size, got, len(scanner.pending))
		}
	}
}

func TestScrubRemovesSecretsAndLeavesWords(t *testing.T) {
	for _, secret := range []string{
		"sk-fake-0123456789", "ghp_0123456789abcdef", "Authorization: Bearer abc0123456789",
		`API_KEY="a 0123456789"`, "password: 0123456789",
		"https://me:0123456789@host", "-----BEGIN OPENSSH PRIVATE KEY-----\n0123456789", "nsec10123456789",
	} {
		if got := Scrub("use " + secret); strings.Contains(got, "0123456789") {
			t.Errorf("%q became %q", secret, got)
		}
	}
	if text := "a task-management app that counts tokens"; Scrub(text) != text {
		t.Errorf("%q became %q", text, Scrub(text))
	}
}

func TestTrustNeverReplacesAnAnswer(t *testing.T) {
	home := t.TempDir()
	answers := map[string]string{
		"config.toml":  "[projects.'/no']\ntrust_level = 'untrusted'\n",
		".claude.json": `{"big":12345678901234567890,"projects":{"/no":{"hasTrustDialogAccepted":false}}}`,
	}
	for name, text := range answers {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	trust := func(dir string) (codex []string, claude string) {
		launch := Launch{Home: home, Dir: dir, Trust: true}
		claudeAdapter{}.Arguments(launch)
		stored, _ := os.ReadFile(filepath.Join(home, ".claude.json"))
		return codexAdapter{}.Arguments(launch), string(stored)
	}
	if codex, claude := trust("/no"); codex != nil || claude != answers[".claude.json"] {
		t.Errorf("a refusal became %q and %s", codex, claude)
	}
	codex, claude := trust("/new")
	if len(codex) != 2 || strings.Count(claude, "hasTrust") != 2 || !strings.Contains(claude, "12345678901234567890") {
		t.Errorf("a new folder gave %q and %s", codex, claude)
	}
}
