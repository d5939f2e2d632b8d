package sessions_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestAMissingWorkspaceIsNeverRecreated(t *testing.T) {
	r := newRig(t)
	s := r.run("")
	r.ok(os.Rename(s.Workspace, r.path("moved")))
	r.equal("missing", r.get(s.ID).WorkspaceMissing, true)
	r.refused(r.client.ChangePanes(r.Context(), s.ID, wire.PaneSplitDown, ""), wire.WorkspaceMissing)
	r.ok(r.client.End(r.Context(), s.ID, "", true))
	_, err := r.client.Reopen(r.Context(), s.ID, "")
	r.refused(err, wire.WorkspaceMissing)
	r.ok(r.client.Forget(r.Context(), s.ID))
	_, err = r.client.Create(r.Context(), wire.NewSession{})
	r.refused(err, wire.WorkspaceMissing)
	r.equal("recreated", exists(s.Workspace), false)
}

func TestTheDefaultWorkspaceIsRecordedByItsRealPath(t *testing.T) {
	r := newRig(t)
	r.ok(os.Symlink(r.path("disk"), r.path("Work")))
	_, err := r.client.Create(r.Context(), wire.NewSession{})
	r.refused(err, wire.WorkspaceMissing)
	r.ok(os.Mkdir(r.path("disk"), 0o700))
	r.equal("workspace", r.run("").Workspace, r.path("disk"))
}

func TestAwkwardFoldersAndArgumentsArriveAsTyped(t *testing.T) {
	testrig.Slow(t)
	onBothTmuxes(t, func(r *rig) {
		awkward := []string{
			`it's "quoted"`, "ends;", `ends\;`, "#(touch ran)", "#{pane_id} ## #S", "$(touch ran) `touch ran`",
			"-rf", " two  spaces ", "🏝️ 島", "~", "%d {a,b}",
		}
		for _, word := range awkward {
			dir := r.path(word)
			r.ok(os.Mkdir(dir, 0o700))
			program := []string{"sh", "-c", `printf '%s|' "$@" >args; exec cat`, "sh", word, "", ";"}
			s := r.create(wire.NewSession{Name: word, Dir: dir, Program: program})
			r.equal("name and workspace", []string{s.Name, s.Workspace}, []string{word, dir})
			r.becomes("arguments", func() any { return read(dir + "/args") }, word+"||;|")
			r.ok(r.client.ChangePanes(r.Context(), s.ID, wire.PaneSplitRight, ""))
			for pid := range strings.FieldsSeq(r.ask(s.ID, "list-panes", "-F", "#{pane_pid}")) {
				folder := func() any {
					cwd, _ := os.Readlink("/proc/" + pid + "/cwd")
					return cwd
				}
				r.becomes("a pane's folder", folder, dir)
			}
			inScope := fmt.Sprintf("/proc/%d/cwd/ran", r.scope(s.ID).PID)
			r.equal("something ran", exists(dir+"/ran") || exists(r.path("ran")) || exists(inScope), false)
			r.ok(r.client.End(r.Context(), s.ID, "", true))
		}
	})
}

func TestALoneProgramIsNotReadByAShell(t *testing.T) {
	r := newRig(t)
	program := r.path("my $(tool);")
	r.write(program, "#!/bin/sh\nexit 9\n")
	r.equal("status", r.reaches(r.create(wire.NewSession{Program: []string{program}}).ID, wire.Ended).ExitCode, new(9))
}

func TestAHomeTooLongForASocketWorks(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		r.home.ArchyHome += "/" + strings.Repeat("long name ", 12)
		r.client = r.home.Client()
		s, _ := r.shell()
		r.killHelper()
		r.untouched(s)
	})
}

func TestLayouts(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		r.write(r.dirs.ConfigFile(), "[layout]\neditor = 'tail -f /dev/null'\nagent = ['sleep', '1000']\n")
		for layout, want := range map[wire.Layout]string{
			wire.LayoutShell:  "bash 1\n",
			wire.LayoutEditor: "tail 1\nbash 0\n",
			wire.LayoutAgent:  "tail 1\nsleep 0\nbash 0\n",
		} {
			s := r.create(wire.NewSession{Layout: layout})
			panes := func() any { return r.ask(s.ID, "list-panes", "-F", "#{pane_current_command} #{pane_active}") }
			r.becomes(fmt.Sprint("panes of ", layout), panes, want)
		}
		r.write(r.dirs.ConfigFile(), "[layout]\neditor = 'no-such-editor'\n")
		_, err := r.client.Create(r.Context(), wire.NewSession{Layout: wire.LayoutEditor})
		r.refused(err, wire.NotFound)
		r.equal("sessions", len(r.list()), 3)
	})
}

func TestPanesSplitSwitchZoomAndClose(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s, v := r.shell()
		shown := func() any {
			panes, err := r.client.Panes(r.Context(), s.ID)
			r.ok(err)
			var text string
			for _, p := range panes {
				text += fmt.Sprintf("%dx%d", p.Cols, p.Rows)
				if p.Active {
					text += "*"
				}
				text += " "
			}
			return text
		}
		for _, step := range []struct {
			action     wire.PaneAction
			pane, want string
		}{
			{wire.PaneSplitRight, "", "40x24 39x24* "},
			{wire.PaneNext, "", "40x24* 39x24 "},
			{wire.PaneZoom, "", "80x24* "},
			{wire.PaneZoom, "", "40x24* 39x24 "},
			{wire.PaneSelect, "%1", "40x24 39x24* "},
		} {
			r.ok(r.client.ChangePanes(r.Context(), s.ID, step.action, step.pane))
			r.equal("panes after "+string(step.action), shown(), step.want)
		}
		r.refused(r.client.ChangePanes(r.Context(), s.ID, wire.PaneSelect, "%9"), wire.NotFound)
		r.ok(r.client.ResizePane(r.Context(), s.ID, "%0", 30, 0))
		r.ok(r.client.ChangePanes(r.Context(), s.ID, wire.PaneSplitDown, ""))
		r.ok(r.client.ResizePane(r.Context(), s.ID, "%1", 0, 5))
		r.equal("resized panes", shown(), "30x24 49x5 49x18* ")
		r.refused(r.client.ResizePane(r.Context(), s.ID, "%1", -1, 0), wire.Invalid)
		r.ok(r.client.ChangePanes(r.Context(), s.ID, wire.PaneClose, "%2"))
		r.equal("panes after a close", shown(), "30x24 49x24* ")
		r.refused(r.client.ChangePanes(r.Context(), s.ID, wire.PaneClose, "%2"), wire.NotFound)
		v.Type("exit 1\n")
		r.becomes("panes", shown, "80x24* ")
		r.refused(r.client.ChangePanes(r.Context(), s.ID, wire.PaneClose, ""), wire.Conflict)
		r.untouched(s)
	})
}
