package suggest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/api/wire"
)

func folderOf(t *testing.T, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		write(t, filepath.Join(dir, name), "")
	}
	return dir
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func rests(items []wire.Suggestion) (all []string) {
	for _, item := range items {
		all = append(all, item.Rest)
	}
	return all
}

func TestAShellsLineIsFinishedFromHistoryAndFiles(t *testing.T) {
	dir := folderOf(t, "main.go", "src/map.go", "my notes.txt", ".env", "-rf", "run\nrm.sh", "m\x1b[2J")
	history := []string{"git status", "cat main.go", "git status", "git stash pop", "git push", "git pull"}
	shell := Shell{Dir: dir, Home: filepath.Join(dir, "src"), History: history}
	for line, want := range map[string][]string{
		"me@node:~/Work$ ":        {"git status", "cat main.go", "git stash pop"},
		"me@node:~/Work$ git st":  {"atus", "ash pop"},
		"❯ git status":            nil,
		"$ echo git st":           nil,
		"$ cat m":                 {"ain.go", "ain.go ", `y\ notes.txt `},
		"$ ls ":                   {"main.go ", `my\ notes.txt `, "src/"},
		"$ ls .":                  {"env "},
		`$ ls my\ n`:              {"otes.txt "},
		"$ ls src/":               {"map.go "},
		"$ ls ~/m":                {"ap.go "},
		"$ sort <ma":              {"in.go "},
		"$ ma":                    nil,
		"$ ./ma":                  {"in.go "},
		`$ echo "a ma`:            nil,
		"an unusual prompt ls sr": {"c/"},
	} {
		if diff := cmp.Diff(want, rests(shell.Suggest(line))); diff != "" {
			t.Errorf("after %q (-want +got):\n%s", line, diff)
		}
	}
}

func TestAShellReadsASuggestedNameAsThatFile(t *testing.T) {
	for _, name := range []string{"a $(b) `c`", `a'b"c\d`, "a;b&c|d>e", "a*?[b]{c,d}", "a!b #c ~d", "añb 終"} {
		items := Shell{Dir: folderOf(t, name)}.Suggest("$ cat a")
		if len(items) != 1 {
			t.Fatalf("%q gave %v", name, items)
		}
		got, err := exec.Command("bash", "-c", "printf '[%s]' a"+items[0].Rest).Output()
		if string(got) != "["+name+"]" {
			t.Errorf("Bash read %q as %s (%v)", name, got, err)
		}
	}
}

func TestSecretsAreNeverSuggested(t *testing.T) {
	path := filepath.Join(t.TempDir(), ".bash_history")
	write(t, path, strings.Join([]string{
		"hunter2", "hunter2", "hunter2", "correct horse battery", " ls private", "env API_KEY=abc123 make",
		"git clone https://me:abc123@example.org/x", "echo abc123 | sudo -S ls", "env mysql -uroot -pabc123",
		"env curl -u me:abc123 localhost", "env tool --password abc123", "echo sk-abc123abc123abc123", "ls",
	}, "\n"))
	shell := Shell{History: ReadHistory(path)}
	for _, typed := range []string{"", "h", "c", "e", "env ", "g", "l"} {
		for _, item := range shell.Suggest("$ " + typed) {
			if item.Label != "ls" {
				t.Errorf("%q was suggested after %q", item.Label, typed)
			}
		}
	}
	if items := Prose("my", []string{"my token: mysterious", "use my4Xk29vQ"}, ""); len(items) > 0 {
		t.Errorf("a prompt's secret was suggested: %v", items)
	}
}

func TestEachShellsHistoryIsRead(t *testing.T) {
	for name, text := range map[string]string{
		".bash_history": "\ufeff#1700000000\r\nll a\r\n\r\nll b\r\n#1700000001\r\nls -l\r\n",
		".zsh_history":  ": 1700000000:0;ll a\n: 1:0;ls \\\nls half\n: 1700000000:0;ll b\n: 1700000001:0;ls -l\n",
		"fish_history":  "- cmd: ll a\n  when: 1\n- cmd: ls a\\nb\n- cmd: ll b\n  paths:\n    - b\n- cmd: ls -l\n",
		"long":          "ls " + strings.Repeat("ls ", historyBytes) + "\nll a\nll b\nls -l",
	} {
		path := filepath.Join(t.TempDir(), name)
		write(t, path, text)
		if diff := cmp.Diff([]string{"ls -l", "ll b", "ll a"}, ReadHistory(path)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAPipeInPlaceOfAFileBlocksNothing(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	shell := Shell{Dir: dir, History: ReadHistory(pipe)}
	if items := shell.Suggest("$ ls pipe/"); len(items) > 0 {
		t.Errorf("a pipe gave %v", items)
	}
}

func TestProseIsFinishedFromRecentPromptsAndFiles(t *testing.T) {
	dir := folderOf(t, "README.md", "tides/table.go")
	recent := []string{"Run the tests", "Tidy the tide table,\nthen commit", "Run it again"}
	for before, want := range map[string][]string{
		"":                {"Run the tests", "Run it again"},
		"Run t":           {"he tests"},
		"Now look at ti":  {"des/", "dy ", "de "},
		"Read `tides/t":   {"able.go "},
		"Mend it and Com": {"mit "},
		"Mend it ":        nil,
	} {
		if diff := cmp.Diff(want, rests(Prose(before, recent, dir))); diff != "" {
			t.Errorf("after %q (-want +got):\n%s", before, diff)
		}
	}
}
