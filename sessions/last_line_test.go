package sessions_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// showsLine waits for the list, which asks only those servers that have stirred, to give a last line.
func (r *rig) showsLine(want string) {
	r.Helper()
	r.becomes("the last line", func() any { return r.list()[0].LastLine }, want)
}

func TestTheListShowsTheLastLineOfOutput(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s, v := r.shell()
		r.showsLine("")

		v.Type(`printf '\033[31m3  tests\tpass\n\n----\n'` + "\n")
		r.showsLine("3 tests pass")
		v.Type("\nhalf typed")
		v.See("half typed")
		r.showsLine("3 tests pass")

		v.Type("\x15printf 'at 1%%\\rat 50%%'; cat\n")
		r.showsLine("at 50%")
		v.Type("\x03")
		r.showsLine("at 50%^C")
		v.Type("printf %0300d 0; echo\n")
		r.showsLine(strings.Repeat("0", wire.MaxLastLine-1) + "…")

		v.Type(`printf '\033[?1049hstatus bar'; head -1; printf '\033[?1049l'` + "\n")
		r.showsLine("")
		v.Type("\n")

		// A prompt of two lines, and then a pane that is chosen behind the helper's back.
		v.Type(`PS1='in \w\n❯ '; echo version - forged` + "\n")
		r.showsLine("version - forged")
		r.ask(s.ID, "split-window", "echo the other pane; exec cat")
		r.showsLine("the other pane")
		r.ask(s.ID, "select-pane", "-t", "%0")
		r.showsLine("version - forged")

		r.ok(r.client.End(r.Context(), s.ID, "", true))
		r.showsLine("version - forged")
		r.equal("files that hold it", r.holding("forged"), []string(nil))
	})
}

func TestListingAQuietSessionOrWritingToItsAgentStartsNoProcess(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		link := r.path("bin/tmux")
		r.write(link, fmt.Sprintf("#!/bin/sh\necho >>%q\nexec %q \"$@\"\n", r.path("calls"), r.tmux))
		r.home.PrependPath(r.path("bin"))
		r.client = r.home.Client()
		r.ok(unix.Mkfifo(r.path("pipe"), 0o600))
		id := r.run("echo first; read -r _ <~/pipe; echo second; exit 1").ID
		r.showsLine("first")

		testrig.Eventually(r, func() error {
			before := read(r.path("calls"))
			r.list()
			r.list()
			_, err := r.client.Suggest(r.Context(), wire.Typing{Session: id, Prose: true, Before: "men"})
			r.ok(err)
			r.ok(r.client.SetDraft(r.Context(), id, wire.Prompt{Text: "men"}))
			_, err = r.client.Chat(r.Context(), wire.ChatRequest{Session: id})
			r.ok(err)
			return differs("calls of tmux", read(r.path("calls")), before)
		})
		r.ok(os.WriteFile(r.path("pipe"), []byte("\n"), 0))
		r.reaches(id, wire.Ended)
		r.showsLine("second")
	})
}
