package e2e

import (
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/test/testrig"
)

// touchLine waits for a line of a diff to be in view, and taps it.
func (d *desk) touchLine(text string) {
	d.t.Helper()
	aim := func(view inspect.Window) (image.Point, error) {
		i := slices.IndexFunc(view.Items, func(item inspect.Item) bool { return strings.Contains(item.Name, text) })
		if i < 0 {
			return image.Point{}, fmt.Errorf("there is no line %q", text)
		}
		line := view.Items[i]
		if !line.Bounds.In(line.View) {
			return image.Point{}, fmt.Errorf("%q is at %v, in a view of %v", text, line.Bounds, line.View)
		}
		return inspect.Middle(line.Bounds), nil
	}
	testrig.Eventually(d.t, func() error { return d.TouchWhere(aim) })
}

func TestCodexsChangesAreCommentedOnAndUndoneByPointer(t *testing.T) {
	const original = "high = 6\r\nlow = 12\r\nport = 8080"
	d := newDesk(t)
	model := d.home.InstallCodex()
	d.home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"first"}`)
	project := d.home.Repository("tides", map[string]string{"tides.toml": original})
	config, err := os.ReadFile(d.path(".codex/config.toml"))
	d.must(err)
	const trusting = "sandbox_mode = 'danger-full-access'\n%s\n[projects.%q]\ntrust_level = 'trusted'\n"
	d.home.Write(".codex/config.toml", fmt.Sprintf(trusting, config, project))
	d.home.Write("tides/mine.txt", "the owner's own")
	edit := `sed -i 's/8080/8443/' tides.toml; echo 'ebb and flood' >notes.md`
	model.On("move the port", testrig.Step{Script: testrig.Shell(edit)})
	d.must(d.helper().SetComfort(t.Context(), wire.Comfort{TextPercent: 100, TouchKeyboard: new(true)}))
	session, err := d.helper().StartAgent(t.Context(), wire.NewAgent{Dir: project, Prompt: "move the port"})
	d.must(err)
	d.open("--session", session.ID, "--size", "1280x800")

	d.Tap("Changes 2")
	d.touchLine("ebb and flood")
	d.waitForFocus("Your comment")
	d.Spell("cut")
	d.Tap("Save")
	d.Find("Send 1 comment")
	d.touchLine("port = 8443")
	d.waitForFocus("Your comment")
	d.Spell("why")
	d.Screenshot("commenting")
	d.Tap("Save")
	d.Tap("Send 2 comments")
	const first, second = `notes.md:1\n> ebb and flood\n\ncut`, `tides.toml:3\n> port = 8443\n\nwhy`
	testrig.Eventually(t, func() error { return model.Heard(first + `\n\n2. ` + second) })
	d.SeeNo("Send 2 comments")
	d.awaitListening(session.ID)
	testrig.Eventually(t, func() error {
		_, err := d.helper().PreviewUndo(t.Context(), wire.UndoRequest{Session: session.ID})
		return err
	})

	d.Tap("Undo")
	d.Tap("Undo 2 files")
	d.waitForFile("tides/tides.toml", is(original))
	d.Find("Redo")
	if left := d.home.Git(project, "status", "--porcelain"); left != "?? mine.txt" {
		t.Errorf("after the undo Git finds %q", left)
	}
}
