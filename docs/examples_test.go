package docs

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"archipelago-terminal/test/testrig"
)

var (
	example = regexp.MustCompile(`(?m)^    (archy .*?)(?: +#.*)?$`)
	// These have a placeholder, need a person, a network, an agent at work or another shell,
	// or are run whole by their own tests.
	notRun = regexp.MustCompile(
		`\[|\b(ID|FILE)\b|^archy (setup$|notify |session (resume|clone)|completion fish|app check)` +
			`|^archy agent (handoff|answer|say|stop|log|changes|comment|undo|redo|commit)`,
	)
	leadingWords = regexp.MustCompile(`^archy( [a-z][\w-]*)*`)
	quotedText   = regexp.MustCompile(`'[^']*'`)
	flagName     = regexp.MustCompile(`--[a-z][\w-]*`)
	usageLine    = regexp.MustCompile(`Usage:\n  (archy(?: [a-z][\w-]*)*)`)
)

// checkSpelling holds an example that cannot be run against the help of the command that it names.
func checkSpelling(home *testrig.Home, line string) error {
	words := leadingWords.FindString(line)
	output, err := home.Command(append(strings.Fields(words)[1:], "--help")...).CombinedOutput()
	help := string(output)
	usage := usageLine.FindStringSubmatch(help)
	if err != nil || usage == nil {
		return fmt.Errorf("%s has no help: %s", words, help)
	}
	// A group answers --help even after a word that is none of its commands.
	if usage[1] != words && strings.Contains(help, "Available Commands:") {
		return fmt.Errorf("%s is not a command", words)
	}
	known := flagName.FindAllString(help, -1)
	for _, flag := range flagName.FindAllString(quotedText.ReplaceAllString(line, ""), -1) {
		if !slices.Contains(known, flag) {
			return fmt.Errorf("%s has no flag %s", usage[1], flag)
		}
	}
	return nil
}

func TestAMisspeltExampleIsCaught(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	for _, line := range []string{
		"archy sesion resume",
		"archy session resum blog",
		"archy agent handof blog --to claude",
		"archy agent handoff blog --too claude",
		"archy usage [--rang day|week]",
	} {
		if checkSpelling(home, line) == nil {
			t.Errorf("%q passes", line)
		}
	}
}

func runExample(home *testrig.Home, dir, line string) error {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = dir
	cmd.Env = home.Env()
	output, err := cmd.CombinedOutput()
	// Setup reports a machine with no network as a failed step, which is no fault of the example.
	if err == nil || line == "archy setup --yes" && cmd.ProcessState.ExitCode() == 1 {
		return nil
	}
	return fmt.Errorf("%w\n%s", err, output)
}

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
				var err error
				if notRun.MatchString(line) {
					err = checkSpelling(home, line)
				} else {
					err = runExample(home, project, line)
				}
				if err != nil {
					t.Errorf("%s: %v", line, err)
				}
			}
		})
	}
}

func TestEveryGroupOfCommandsIsListed(t *testing.T) {
	t.Parallel()
	page := pages(t)["cli.md"]
	listed := testrig.NewHome(t).Archy("commands", "--json")
	for _, name := range gjson.Get(listed, "#.name").Array() {
		group, _, _ := strings.Cut(name.Str, " ")
		if !strings.Contains(page, "archy "+group) {
			t.Errorf("cli.md does not name `archy %s`", group)
		}
	}
}
