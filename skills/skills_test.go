package skills

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/apps/manifest"
	"archipelago-terminal/assets/webkit"
	"archipelago-terminal/test/testrig"
)

func TestCodexListsAllThreeFromOutsideARepository(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	model := home.InstallCodex()
	home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}`)
	home.Archy("skills", "install")
	home.Archy("launch", "codex", "exec", "--skip-git-repo-check", BuildPrompt("Tide", "Tide tables."))
	err := model.Heard("archipelago/SKILL.md", "archipelago-app/SKILL.md", "archipelago-design/SKILL.md",
		"# Building an Archipelago app", "# Archipelago's look")
	if err != nil {
		t.Error(err)
	}
}

var (
	mention = regexp.MustCompile("`((?:archy|git) [^`]+)`")
	link    = regexp.MustCompile(`\]\(([^)]+)\)`)
	ofKit   = regexp.MustCompile(`[.-]archy-[a-z0-9-]*[a-z0-9]|Archy[A-Z]\w+`)
)

func TestEverythingThatTheSkillsMentionExists(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	files, _ := bundle()
	var kit string
	for name, contents := range webkit.Files() {
		if !strings.HasPrefix(name, "fonts/") {
			kit += string(contents)
		}
	}
	resolved := map[string]bool{}
	for name, contents := range files {
		if path.Ext(name) != ".md" {
			continue
		}
		for _, found := range mention.FindAllStringSubmatch(string(contents), -1) {
			if !resolved[found[1]] {
				resolve(t, home, strings.Fields(found[1]))
			}
			resolved[found[1]] = true
		}
		for _, found := range link.FindAllStringSubmatch(string(contents), -1) {
			if files[path.Join(path.Dir(name), found[1])] == nil {
				t.Errorf("%s links to %s", name, found[1])
			}
		}
		for _, part := range ofKit.FindAllString(string(contents), -1) {
			if !strings.Contains(kit, part) {
				t.Errorf("%s names %s, which the kit lacks", name, part)
			}
		}
	}
	if len(resolved) < len(catalog.Commands()) {
		t.Errorf("only %d commands were found", len(resolved))
	}
}

// resolve has the real program's help bear out a command and its flags.
func resolve(t *testing.T, home *testrig.Home, words []string) {
	t.Helper()
	var help string
	if words[0] == "git" {
		cmd := home.Command()
		cmd.Path, cmd.Args = testrig.Need(t, "git"), []string{"git", words[1], "-h"}
		output, _ := cmd.CombinedOutput()
		help = strings.ReplaceAll(string(output), "[no-]", "")
	} else {
		end := len(words)
		for ; end > 2; end-- {
			if _, found := catalog.Find(strings.Join(words[1:end], " ")); found {
				break
			}
		}
		help = home.Archy(append(words[1:end:end], "--help")...)
		if end < len(words) && strings.Contains(help, "Available Commands:") && !strings.HasPrefix(words[end], "-") {
			t.Errorf("%q is not a command", words)
		}
	}
	for _, word := range words {
		if strings.HasPrefix(word, "--") && !strings.Contains(help, word) {
			t.Errorf("%q has no flag %s", words, word)
		}
	}
}

func TestTheOwnersSkillsAndTheirNoStand(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	home.Write(".agents/skills/archipelago/SKILL.md", "mine")
	home.Write(".codex/skills/archipelago-design/SKILL.md", "mine too")
	home.Write(".claude/skills/other/SKILL.md", "")
	want := func(action, states string) {
		t.Helper()
		status, err := home.Client().Skills(t.Context(), action)
		var got []string
		for _, l := range status.Links {
			got = append(got, l.State)
		}
		if err != nil || strings.Join(got, " ") != states || status.Manifest != manifest.Revision {
			t.Fatalf("after %s: %+v, %v; want %s", action, status, err, states)
		}
	}
	const installed = "override current override current current current"
	want("install", installed)
	ours := filepath.Join(home.Dir, ".agents/skills/archipelago-app")
	if info, err := os.Stat(ours + "/SKILL.md"); err != nil || info.Mode()&0o222 != 0 {
		t.Fatalf("the skill is %v, %v", info, err)
	}

	_ = os.Chmod(ours+"/SKILL.md", 0o600)
	home.Write(ours+"/SKILL.md", "edited")
	want("status", "override modified override modified modified modified")
	want("install", installed)
	if kept, _ := filepath.Glob(home.ArchyHome + "/data/skills/*-edited-*/archipelago-app/SKILL.md"); len(kept) != 1 {
		t.Error("the edit was thrown away")
	}

	os.Remove(ours)
	_ = os.Symlink(home.ArchyHome+"/data/skills/older/archipelago-app", ours)
	want("status", "override mismatch override current current current")
	home.Archy("helper", "stop")
	home.Archy("session", "list")
	testrig.Eventually(t, func() error { _, err := os.Stat(ours); return err })

	want("remove", "override missing override missing missing missing")
	home.NewApp("tide", "plain")
	want("status", "override missing override missing missing missing")
	if mine, _ := os.ReadFile(filepath.Join(home.Dir, ".agents/skills/archipelago/SKILL.md")); string(mine) != "mine" {
		t.Errorf("the owner's skill reads %q", mine)
	}
}
