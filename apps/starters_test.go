package apps_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestEachStarterPassesTheWholeCheck(t *testing.T) {
	t.Parallel()
	for _, starter := range []string{"vue", "plain"} {
		t.Run(starter, func(t *testing.T) {
			t.Parallel()
			testrig.Need(t, "chromium")
			home := testrig.NewHome(t)
			home.ShareNpm()
			dir := home.NewApp("tide", starter)
			report := home.CheckApp(dir)
			if !report.Passed || len(report.Findings) > 0 || len(report.Stages) != 4 || len(report.Screenshots) != 48 {
				t.Errorf("the check gave %+v", report)
			}
			// The Vue starter's own build checks its types.
			if page := filepath.Join(testrig.Root(), "web", "page", "node_modules"); starter == "plain" {
				tsc := exec.Command(testrig.Need(t, page+"/.bin/tsc"), "--noEmit", "--strict", "--checkJs",
					"--allowJs", "--skipLibCheck", "--target", "es2023", "--module", "nodenext",
					"--typeRoots", page+"/@types", "--types", "node", dir+"/public/app.js")
				if output, err := tsc.CombinedOutput(); err != nil {
					t.Errorf("tsc: %v\n%s", err, output)
				}
			}
			if changed := home.Git(dir, "status", "--porcelain"); changed != "" {
				t.Errorf("the check left the repository with %q", changed)
			}
		})
	}
}

func TestEachStageFailsOrSaysThatItDidNotRun(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	dir := home.NewApp("tide", "plain")
	home.Setenv("ARCHY_CHROMIUM", "/absent")
	const serve = "serve = ['node', 'server/main.js', 'public']\n"
	for _, c := range []struct{ commands, stages, finding string }{
		{"build = ['node', '-e', 'throw Error(`keel`)']\ntest = ['true']\n" + serve, "ok fail skipped skipped", "keel"},
		{"test = ['false']\n" + serve, "ok ok fail skipped", "Chromium is not installed"},
		{"serve = ['node', '-e', 'throw Error(`mast`)']", "ok ok skipped fail", "mast"},
		{
			"test = ['true']\nserve = ['env', 'HOST=0.0.0.0', 'node', 'server/main.js']",
			"ok ok ok fail", "every address",
		},
		{"test = ['absent-program']\n", "ok ok skipped skipped", "is not installed"},
		{"tset = ['true']", "ok skipped skipped skipped", "line 2: commands.tset is not a setting"},
	} {
		home.Write("Work/tide/"+wire.ProjectFile, "\uFEFF[commands]\r\n"+c.commands)
		report := home.CheckApp(dir)
		var stages []string
		for _, stage := range report.Stages {
			stages = append(stages, string(stage.Level))
		}
		named := strings.Contains(fmt.Sprint(report.Findings), c.finding)
		if report.Passed || strings.Join(stages, " ") != c.stages || !named {
			t.Errorf("with %q the check gave %+v, want %s and %q", c.commands, report, c.stages, c.finding)
		}
	}
	home.Write("Work/tide/"+wire.ProjectFile, "[commands]\ntest = ['true']")
	home.Write("Work/tide/Dockerfile", "FROM docker.io/library/node:latest\n")
	report := home.CheckApp(dir, "--only", "build")
	if report.Passed || !strings.Contains(report.Findings[0].Message, "not pinned") {
		t.Errorf("an unpinned base gave %+v", report)
	}
}

func TestAPreviewKeepsItsAddressAndDataThroughARebuild(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	dir, c := home.NewApp("tide", "plain"), home.Client()
	preview := func() wire.AppPreview {
		t.Helper()
		app, err := c.Preview(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		return *app.Preview
	}
	first := preview()
	item := strings.NewReader(`{"title":"Rope"}`)
	if _, err := http.Post(first.URL+"api/items", "application/json", item); err != nil {
		t.Fatal(err)
	}
	home.Archy("helper", "stop")
	if again := preview(); again.Session != first.Session {
		t.Errorf("an unchanged app was started again: %+v", again)
	}
	home.Write("Work/tide/public/new.css", "")
	second := preview()
	response, err := http.Get(first.URL + "api/data")
	if err != nil {
		t.Fatal(err)
	}
	data, _ := io.ReadAll(response.Body)
	sessions, _ := c.Sessions(t.Context())
	if second.Session == first.Session || len(sessions) != 1 || !strings.Contains(string(data), "Rope") {
		t.Errorf("after a change there are %+v, serving %s", sessions, data)
	}

	home.Write("Work/tide/server/main.js", "throw Error('rudder')")
	if _, err := c.Preview(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "rudder") {
		t.Errorf("a broken server gave %v", err)
	}
	if _, err := http.Get(first.URL); err == nil {
		t.Error("the old server still answers")
	}
}

func TestContributingClonesOnceAndWorksInAWorktree(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	model := home.InstallCodex()
	home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}`)
	if output, _ := home.Command("contribute", "a").CombinedOutput(); !strings.Contains(string(output), "needs ngit") {
		t.Errorf("without ngit: %s", output)
	}
	// The relay is the remote service: this transport serves a local repository in its place.
	upstream := home.Repository("../upstream", map[string]string{"core/archipelago/main.rs": ""})
	home.Write("../agents/ngit", "#!/bin/sh\n")
	home.Write("../agents/git-remote-nostr", "#!/bin/sh\necho the relay is away >&2; exit 1\n")
	refusal, _ := home.Command("contribute", "a").CombinedOutput()
	if output := string(refusal); !strings.Contains(output, "did not finish") {
		t.Errorf("with no relay: %s", output)
	}
	home.Write("../agents/git-remote-nostr", fmt.Sprintf("#!/bin/sh\nread -r _; "+
		"printf 'connect\\n\\n'; read -r _; echo; exec git upload-pack %q\n", upstream))
	home.Archy("contribute", "Fix the clock; $(really)")
	home.Archy("contribute", "second")
	work := filepath.Join(home.Dir, "Work")
	entries, _ := os.ReadDir(work)
	var folders []string
	for _, entry := range entries {
		folders = append(folders, entry.Name())
	}
	branch := home.Git(filepath.Join(work, "archy-second"), "branch", "--show-current")
	wantFolders := []string{"archy", "archy-fix-the-clock-really", "archy-second"}
	if !slices.Equal(folders, wantFolders) || branch != "pr/second" {
		t.Errorf("the workspace has %q", folders)
	}
	if branches := home.Git(upstream, "branch", "--list", "pr/*"); branches != "" {
		t.Errorf("%q was published", branches)
	}
	testrig.Eventually(t, func() error {
		if screen := home.Archy("session", "capture", "archy-fix-the-clock-really"); strings.Contains(screen, "trust") {
			takeover := client.AttachOptions{Takeover: true}
			attachment, err := home.Client().Attach(t.Context(), "archy-fix-the-clock-really", takeover)
			if err != nil {
				return err
			}
			testrig.NewViewer(t, attachment).Type("\r")
		}
		return model.Heard("Fix the clock; $(really)", "Working on an Archipelago node")
	})
}
