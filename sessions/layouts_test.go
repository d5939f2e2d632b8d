package sessions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
	"archipelago-terminal/test/testrig"
)

// arrangement lists each pane's place, size, focus and folder.
func (r *rig) arrangement(id string) string {
	const format = "#{window_index} #{window_active} #{pane_left},#{pane_top} #{pane_width}x#{pane_height} " +
		"#{pane_active} #{pane_current_path}"
	return r.ask(id, "list-panes", "-s", "-F", format)
}

func (r *rig) layoutFile(id string) string { return filepath.Join(r.dirs.Layouts(), id+".json") }

func (r *rig) awaitStored(id, text string) {
	r.Helper()
	r.becomes(
		"whether the layout holds "+text,
		func() any { return strings.Contains(read(r.layoutFile(id)), text) },
		true,
	)
}

func TestAfterAPowerCutReopenRestoresPanesAndFoldersAndRerunsNothing(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		awkward := r.path("site/#{pane_id} #(touch ran) $HOME;")
		for _, folder := range []string{awkward, r.path("site/gone"), r.path("logs")} {
			r.ok(os.MkdirAll(folder, 0o700))
		}
		program := []string{"sh", "-c", "echo $$ >>~/runs; exec sleep 1000"}
		s := r.create(wire.NewSession{Dir: r.path("site"), Program: program, Cols: 120, Rows: 40})
		r.ask(s.ID, "new-window", "-d", "-c", r.path("logs"))
		r.ask(s.ID, "split-window", "-h", "-l", "30", "-c", r.path("site/gone"))
		r.ask(s.ID, "split-window", "-v", "-b", "-l", "9", "-c", r.path("site"))
		r.awaitStored(s.ID, "30x9")
		// Only a change of folder is left to tell the helper.
		r.ask(s.ID, "send-keys", "cd ./#*", "Enter")
		r.awaitStored(s.ID, "touch ran")
		before := r.arrangement(s.ID)

		r.home.KillAll()
		r.ok(os.Remove(r.path("site/gone")))
		r.home.Setenv(sessions.BootIDVariable, "another-boot")
		r.client = r.home.Client()
		_, err := r.client.Reopen(r.Context(), s.ID, "")
		r.ok(err)
		arrangement := func() any { return r.arrangement(s.ID) }
		r.becomes("the panes", arrangement, strings.Replace(before, "site/gone", "site", 1))
		r.becomes("busy", func() any { return r.get(s.ID).Busy }, false)
		r.equal("runs", read(r.path("runs")), fmt.Sprintln(*s.PID))
		r.equal("piped panes", r.ask(s.ID, "list-panes", "-s", "-F", "#{pane_pipe}"), "1\n1\n1\n1\n")
		r.equal("the session's own folder", r.ask(s.ID, "display", "-p", "#{session_path}"), s.Workspace+"\n")

		// The panes follow a workspace that has moved.
		testrig.Eventually(r, func() error { return r.client.End(r.Context(), s.ID, "", false) })
		r.ok(os.Rename(r.path("site"), r.path("moved")))
		_, err = r.client.Reopen(r.Context(), s.ID, r.path("moved"))
		r.ok(err)
		moved := strings.NewReplacer("/site/gone", "/moved", "/site", "/moved", "/logs", "/moved").Replace(before)
		r.becomes("the panes", arrangement, moved)

		r.ok(r.client.End(r.Context(), s.ID, "", true))
		r.ok(r.client.Forget(r.Context(), s.ID))
		r.equal("kept after Forget", exists(r.layoutFile(s.ID)), false)
	})
}

func TestADamagedLayoutStillReopensAndRunsNothing(t *testing.T) {
	r := newRig(t)
	s := r.run("")
	for text, panes := range map[string]int{
		`[{"layout":`: 1,
		`[{}]`:        1,
		`[{"layout":"-x","panes":[{"program":["sh","-c","touch ~/ran"]},{"folder":"."}]}]`: 2,
	} {
		r.ok(r.client.End(r.Context(), s.ID, "", true))
		r.write(r.layoutFile(s.ID), text)
		_, err := r.client.Reopen(r.Context(), s.ID, "")
		r.ok(err)
		shells := func() any { return r.ask(s.ID, "list-panes", "-F", "#{pane_current_command} #{pane_current_path}") }
		r.becomes("the panes of "+text, shells, strings.Repeat("bash "+s.Workspace+"\n", panes))
	}
	r.equal("a program ran", exists(r.path("ran")), false)
}
