package snapshot

import (
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/internal/git"
)

var (
	patterns = []string{
		"a", "/a", "a/", "a/b", "*.log", "!*.log", "!a", "!b/", "**/b", "a/**", "a/**/c", "*", "!*/", "b/*", "/*",
		"[ab]", "[!a]", "[[:digit:]]*", "?.log", "# a", `\#x`, "c  ", `d\ `, "", "a/*/c", "**", "[-a]", "[", "*/c",
		"/b/**/", "!/a/b", "**/a/b", "a**",
	}
	folderNames = []string{"a", "b", "1x"}
	fileNames   = []string{"c", "x.log", "#x", "d ", "é", "-"}
)

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

// plant makes a tree of files, with .gitignore files as people save them.
func plant(t *testing.T, random *rand.Rand, dir string, depth int) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	rules := pick(random, []string{"", "", "\uFEFF"})
	for range random.IntN(4) {
		rules += pick(random, patterns) + pick(random, []string{"\n", "\r\n"})
	}
	for _, name := range append(fileNames, ".gitignore") {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(rules), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range folderNames {
		if depth > 0 && random.IntN(4) > 0 {
			plant(t, random, filepath.Join(dir, name), depth-1)
		}
	}
}

func TestASnapshotCoversWhatGitWould(t *testing.T) {
	for seed := range uint64(12) {
		top, _ := filepath.EvalSymlinks(t.TempDir())
		random := rand.New(rand.NewPCG(seed, 0))
		plant(t, random, top, 3)
		run := func(dir string, args ...string) string {
			command := exec.Command("git", append([]string{"-C", dir}, args...)...)
			output, err := command.Output()
			if err != nil {
				t.Fatalf("git %q: %v", args, err)
			}
			return string(output)
		}
		run(top, "init")
		run(top, "add", "--force", "*c")
		if err := os.WriteFile(top+"/.git/info/exclude", []byte(pick(random, patterns[:9])), 0o644); err != nil {
			t.Fatal(err)
		}

		store := &Store{
			Private: git.Private(t.TempDir()),
			Room:    func() int64 { return math.MaxInt64 },
			Skip:    func(string) bool { return false },
		}
		for _, dir := range []string{top, top + "/b"} {
			// A workspace that its repository ignores is covered all the same.
			if _, err := os.Stat(dir); err != nil || dir != top && store.above(dir).top == "" {
				continue
			}
			listed := run(dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
			want := strings.FieldsFunc(listed, func(r rune) bool { return r == 0 })
			got := storedPaths(t, store, dir)
			slices.Sort(want)
			if !slices.Equal(got, want) {
				t.Errorf("seed %d: %s has\n%q, and Git has\n%q", seed, dir, got, want)
			}
		}
	}
}

func storedPaths(t *testing.T, store *Store, dir string) (paths []string) {
	taken, err := store.Take(dir, Snapshot{})
	if err != nil {
		t.Fatal(err)
	}
	files, err := store.load(taken)
	if err != nil {
		t.Fatal(err)
	}
	for _, next := range files.entries {
		if next.File.Stored() {
			paths = append(paths, next.Path)
		}
	}
	slices.Sort(paths)
	return paths
}
