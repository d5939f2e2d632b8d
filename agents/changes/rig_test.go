package changes

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/tree"
)

// desk is a keeper and a workspace. The test itself plays the agent and the owner.
type desk struct {
	*Keeper
	t       *testing.T
	dir     string
	who     Subject
	agent   Activity
	options Options
}

func newDesk(t *testing.T, files map[string]string) *desk {
	t.Parallel()
	root := resolved(t.TempDir())
	t.Cleanup(func() { _ = tree.Remove(root) })
	d := &desk{t: t, dir: filepath.Join(root, "home", "work"), who: Subject{Session: "one"}}
	d.must(os.MkdirAll(d.dir, 0o755))
	for name, text := range files {
		d.write(name, text)
	}
	d.options = Options{
		Dir:     filepath.Join(root, "changes"),
		Home:    filepath.Join(root, "home"),
		Exists:  func(string) bool { return true },
		Room:    func() int64 { return math.MaxInt64 },
		Changed: func() {},
	}
	d.agent = Activity{Session: "one", Agent: "agent", Dir: d.dir, Started: time.Now()}
	d.restart()
	return d
}

func (d *desk) restart() { d.Keeper = Open(d.t.Context(), d.options) }

func (d *desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// refused checks that something failed in a certain way.
func (d *desk) refused(err error, kind wire.Kind, words string) {
	d.t.Helper()
	if wire.KindOf(err) != kind || !strings.Contains(err.Error(), words) {
		d.t.Fatalf("got %v (%s), want %s with %q", err, wire.KindOf(err), kind, words)
	}
}

func (d *desk) equal(got, want any) {
	d.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		d.t.Fatalf("(-want +got):\n%s", diff)
	}
}

func (d *desk) says(got, want string) {
	d.t.Helper()
	if !strings.Contains(got, want) {
		d.t.Fatalf("%q lacks %q", got, want)
	}
}

func (d *desk) write(name, text string) {
	d.t.Helper()
	path := filepath.Join(d.dir, name)
	d.must(os.MkdirAll(filepath.Dir(path), 0o755))
	d.must(os.WriteFile(path, []byte(text), 0o644))
}

func (d *desk) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(d.dir, name))
	return string(text)
}

// sh runs a script in the workspace.
func (d *desk) sh(script string) string {
	d.t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = d.dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + d.options.Home, "GIT_AUTHOR_NAME=Owner", "GIT_COMMITTER_NAME=Owner",
		"EMAIL=owner@example.org",
	}
	output, err := command.CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimRight(string(output), "\n")
}

func (d *desk) commitAll() { d.sh("git init -q -b main; git add -A; git commit -qm first") }

// tick lets the clock that stamps files move on, as it does between any two steps of a real agent.
func tick() time.Time {
	time.Sleep(2 * clockTick)
	defer time.Sleep(2 * clockTick)
	return time.Now()
}

// report tells the keeper how the agent stands, and waits until that is dealt with.
func (d *desk) report() {
	d.Follow(d.agent)
	d.must(<-d.enqueue(d.agent.Session, func(*subject) error { return nil }))
}

func (d *desk) begin() {
	d.agent.Began = tick()
	d.agent.Ended = time.Time{}
}

// turn has the agent run a script.
func (d *desk) turn(script string) wire.Change {
	d.t.Helper()
	d.begin()
	d.report()
	d.sh(script)
	d.agent.Ended = tick()
	d.report()
	return d.change(wire.ChangeRequest{})
}

func (d *desk) change(request wire.ChangeRequest) wire.Change {
	d.t.Helper()
	change, err := d.Change(d.who, request)
	d.must(err)
	return change
}

func (d *desk) undo(request wire.UndoRequest) wire.UndoPreview {
	d.t.Helper()
	done, err := d.Undo(d.who, request)
	d.must(err)
	return done
}

func (d *desk) redo() wire.UndoPreview { return d.undo(wire.UndoRequest{Redo: true}) }

// listed returns a change's files, each in a few words.
func listed(files []wire.ChangedFile) (lines []string) {
	for _, f := range files {
		line := fmt.Sprintf("%s %s %s +%d -%d %s", f.Verb, f.OldPath, f.Path, f.Added, f.Removed, f.Detail)
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

// Contents describes all that is in a folder but for Git's records: each path's mode, and its bytes or target.
func Contents(t testing.TB, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		if entry.Name() == ".git" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		text, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			contents, _ := os.ReadFile(path)
			text = string(contents)
		}
		found[strings.TrimPrefix(path, dir+"/")] = info.Mode().String() + " " + text
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func (d *desk) contents() map[string]string { return Contents(d.t, d.dir) }

// numbered returns a text whose lines are their own numbers.
func numbered(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintln(&text, i+1)
	}
	return text.String()
}
