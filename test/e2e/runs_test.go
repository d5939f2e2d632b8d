package e2e

import (
	"fmt"
	"image"
	"os"
	"regexp"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/internal/madeup/scripted"
	"archipelago-terminal/test/testrig"
)

func TestADeliveryGoesThroughSevenPhasesByPointer(t *testing.T) {
	d := newDesk(t)
	model := d.home.InstallCodex()
	d.home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"first"}`)
	d.home.Write("../agents/play.sh", scripted.Agent) // Beside Codex, where a confined run can read it.
	model.Act(func(_, prompt string) string {
		return testrig.Shell("play.sh " + regexp.MustCompile(`Your folder: ([\w./-]+)`).FindStringSubmatch(prompt)[1])
	})
	for name, text := range scripted.Project {
		d.home.Write("Work/tides/"+name, text)
	}
	d.must(d.helper().SetComfort(t.Context(), wire.Comfort{TextPercent: 100, TouchKeyboard: new(true)}))
	d.open("--screen", "runs", "--size", "1280x1000")
	d.Tap("Start a run")
	d.Tap("What should be done?")
	d.Spell("high tide")
	d.Tap("Hide keyboard")
	for _, control := range []string{"Choose a folder", "tides", "Choose", "Make the first commit", "Commit"} {
		d.Tap(control)
	}
	d.SeeNo("this folder has none") // The form moves up as this goes.
	for _, control := range []string{"More options", "Delivery", "Everything in it", "src/", "Done"} {
		d.Tap(control)
	}
	release := model.Hold()
	d.Tap("Start")
	d.Tap("Watch live")
	d.See("Your folder: ")
	d.Screenshot("watching")
	d.Tap("More")
	d.Tap("Raw output")
	d.Read("Product: high tide")
	release()

	checkpoint := func(phase, evidence string) {
		t.Helper()
		d.See(phase + " awaits your decision")
		d.See(evidence)
	}
	checkpoint("Product", "Skippers open the page to learn one thing: when")
	d.Tap("Request changes")
	d.Tap("Your reason")
	d.Spell("shorter")
	for _, control := range []string{"Hide keyboard", "Send", "Details", "Activity"} {
		d.Tap(control)
	}
	d.See("Attempt 2 ended")
	d.must(model.Heard("requested changes to Product. shorter"))
	d.Tap("Plan")
	for _, control := range []string{"Choose phases", "Approve Design", "Save"} {
		d.Tap(control)
	}
	d.See("Approves design when every check passes")
	d.Tap("Summary")
	for _, phase := range [][2]string{
		{"Product", "You last sent it back with: shorter"},
		{"Plan", "Serve it"},
		{"Build", "The API now answers at /tides/next"},
		{"Evaluate", "Tests passed"},
		{"Engineering", "the page throws"},
	} {
		checkpoint(phase[0], phase[1])
		d.Tap("Approve")
	}
	checkpoint("Retro", "Deferred")
	d.Tap("src/next.ts")
	d.See("export const nextHighTide")
	d.Tap("Approve and land")
	d.Tap("Summary")
	d.See("Landed on main: 3 files changed")
	d.Tap("Details")
	d.Tap("Phases")
	d.Tap("Design phase")
	d.See("Approved automatically")
	d.Tap("Activity")
	d.See("260, measured") // Ten conversations of two answers.
	d.Find("Output of the check")
	d.See("A real hook has fired")
	d.Screenshot("activity")
	if landed, _ := os.ReadFile(d.path("Work/tides/src/api.ts")); !strings.Contains(string(landed), "/tides/next") {
		t.Errorf("trunk has %q", landed)
	}
}

func TestARunHoldsItsPlaceAsItsLedgerGrows(t *testing.T) {
	d := newDesk(t)
	d.open("--screen", "runs", "--size", "800x480")
	d.See("No runs yet")
	d.home.Write("play.sh", scripted.Agent)
	d.home.Write(d.home.ArchyHome+"/config/agents.toml", `[[agent]]
name = "a"
command = ["sh", "-c", "sh ~/play.sh .archy-run/design"]`)
	project := d.home.Repository("tides", scripted.Project)
	id := d.home.Run("start", "--dir", project, "--route", "design", "--agent", "a", "--unconfined", "A goal").ID
	d.Tap("1 needs you")
	d.Tap("Details")
	d.See("No cache")
	d.Wait(func(view inspect.Window) error {
		if view.Focus() != "design/submission.json" {
			d.arrow("Down")
			return fmt.Errorf("the keyboard is on %q", view.Focus())
		}
		return nil
	})
	d.Find("design/submission.json")
	held := func() string { return fmt.Sprint(pageOffset(d.Look()), d.Look().Focus(), d.Look().Shows("No cache")) }
	before := held()
	d.home.Run("policy", id, "none")
	d.home.Run("start", "--dir", d.path("tides"), "--agent", "a", "--draft", "Another")
	d.Find("2")
	if held() != before || pageOffset(d.Look()) == 0 {
		t.Errorf("scroll and focus were %s, and are %s", before, held())
	}
	if run := d.home.Run("show", id); !run.Checkpoints[0].Shown {
		t.Error("the checkpoint was not recorded as shown")
	}
}

func TestARunHeldByTheOwnersEditOpensTheirCheckoutLandsAndIsReverted(t *testing.T) {
	d := newDesk(t)
	repository := d.home.Repository("tides", scripted.Project)
	d.home.Write("play.sh", scripted.Agent)
	d.home.Write(d.home.ArchyHome+"/config/agents.toml", `[[agent]]
name = "a"
title = "Scripted"
command = ["sh", "-c", "sh ~/play.sh .archy-run/build", "{model}"]`)
	d.home.Write("tides/src/api.ts", "unsaved thoughts")
	d.home.Run("start", "--dir", repository, "--agent", "a", "--draft", "--unconfined", "A draft")
	d.open("--screen", "runs", "--size", "1280x800")
	d.Tap("New run")
	d.Tap("What should be done?")
	d.Type("high tide")
	d.Tap("More options")
	d.Tap("Prepare command")
	d.Type("true")
	d.Tap("Scripted")
	d.Tap("Model for a, if not its usual one")
	d.Type("small")
	d.Tap("Run unconfined")
	d.Screenshot("run-form")
	d.Tap("Start")

	d.See("your uncommitted src/api.ts")
	d.See("Unconfined")
	d.fits("run-in-the-way", "Open your checkout")
	d.Resize(image.Pt(1280, 800))
	d.Tap("Open your checkout")
	d.Read("$")
	d.Type("git restore src/api.ts && echo restored-$?\n")
	d.Read("restored-0")
	list, err := d.helper().Runs(t.Context(), 0)
	d.must(err)
	run := d.home.Run("resume", list.Runs[0].ID)
	if c := run.Charter; c.Prepare != "true" || !c.Unconfined || strings.Join(c.Chain(), " ") != "a:small" {
		t.Errorf("the form started %+v", c)
	}
	d.home.Settled(run.ID, wire.RunDone, "land", "Landed")
	d.Kill()

	d.open("--screen", "runs", "--size", "1280x800")
	for _, control := range []string{"1 finished run", "high tide", "Actions", "Revert this change…", "Revert"} {
		d.Tap(control)
	}
	d.See("This takes back the run " + run.ID)
	d.home.Settled(d.home.Run("show", run.ID).RevertedBy, wire.RunDone, "land", "Landed")
	if left := d.home.Git(repository, "diff", "main~2", "main"); left != "" {
		t.Errorf("the revert left:\n%s", left)
	}
}
