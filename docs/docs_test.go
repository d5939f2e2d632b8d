package docs

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"archipelago-terminal/internal/testrig"
)

func pages(t *testing.T) map[string]string {
	files, _ := filepath.Glob("*.md")
	texts := map[string]string{}
	for _, file := range append(files, "../README.md") {
		text, err := os.ReadFile(file)
		if texts[file] = string(text); err != nil {
			t.Fatal(err)
		}
	}
	return texts
}

var (
	example = regexp.MustCompile(`(?m)^    (archy .*?)(?: +#.*)?$`)
	// These have a placeholder, need a person or another shell, or are run whole by their own tests. They are only parsed.
	notRun = regexp.MustCompile(`\[|\b(ID|FILE)\b|^archy (setup$|session resume|agent handoff|completion fish|app check)`)
	asides = regexp.MustCompile(`\[.*|\|.*`)
)

func TestTheExamplesRun(t *testing.T) {
	for page, text := range pages(t) {
		examples := example.FindAllStringSubmatch(text, -1)
		if examples == nil {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			home := testrig.NewHome(t)
			home.InstallCodex()
			home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}`)
			home.Write("Work/blog/.keep", "")
			home.Write(home.ArchyHome+"/config/web.toml", "listen = '127.0.0.1:0'")
			project := home.Repository("Work/tides", map[string]string{"src/a": "", "key.txt": "sk-fake"})
			for _, found := range examples {
				line := found[1]
				if notRun.MatchString(line) {
					line = asides.ReplaceAllString(line, "") + " --help"
				}
				cmd := exec.Command("sh", "-c", line)
				cmd.Dir, cmd.Env = project, home.Env()
				// Setup reports a machine with no network as a failed step, which is no fault of the example.
				if output, err := cmd.CombinedOutput(); err != nil && (line != "archy setup --yes" || cmd.ProcessState.ExitCode() != 1) {
					t.Errorf("%s: %v\n%s", line, err, output)
				}
			}
		})
	}
}

var (
	link     = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	testName = regexp.MustCompile("`Test(Node/)?(\\w+)")
	notSlug  = regexp.MustCompile(`[^\w\n# -]`)
)

func TestLinksAndNamedTestsExist(t *testing.T) {
	var tests strings.Builder
	_ = filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == ".tools" || entry.Name() == "node_modules") {
			return fs.SkipDir
		} else if strings.HasSuffix(path, "_test.go") {
			text, _ := os.ReadFile(path)
			tests.Write(text)
		}
		return err
	})
	for page, text := range pages(t) {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(page), found[1])
			if found[1] == "" {
				target = page
			}
			contents, _ := os.ReadFile(target)
			headings := strings.ReplaceAll(notSlug.ReplaceAllString(strings.ToLower(string(contents)), ""), " ", "-")
			if _, err := os.Stat(target); err != nil || found[2] != "" && !strings.Contains(headings, "#-"+found[2]+"\n") {
				t.Errorf("%s links to %s", page, found[0][2:])
			}
		}
		for _, found := range testName.FindAllStringSubmatch(text, -1) {
			if !strings.Contains(tests.String(), map[bool]string{true: "func Test", false: `{"`}[found[1] == ""]+found[2]) {
				t.Errorf("%s names %s`, which is no test", page, found[0])
			}
		}
	}
}
