package sessions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// history waits until a session's text ends with last.
func (r *rig) history(id, last string) (history wire.History) {
	r.Helper()
	testrig.Eventually(r, func() (err error) {
		history, err = r.client.History(r.Context(), id, "")
		if text := history.Text(); err == nil && !strings.HasSuffix(text, last) {
			return fmt.Errorf("the text ends %q, not %q", text[max(0, len(text)-200):], last)
		}
		return err
	})
	return history
}

func numbers(first, last int) string {
	var text strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintln(&text, n)
	}
	return text.String()
}

func TestTenThousandLinesAreKept(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		// Just past the limit, where tmux has dropped a tenth.
		history := r.history(r.run("seq 11230; echo done; exec cat").ID, "done")
		if !strings.HasSuffix(history.Text(), numbers(1231, 11230)+"done") || len(history.Rows) > 11_000 {
			r.Errorf("kept %d rows, from %q", len(history.Rows), history.Rows[0].Text)
		}
	})
}

func TestHistoryHasAMemoryCeiling(t *testing.T) {
	r := newRig(t)
	r.write(r.dirs.ConfigFile(), "[limits]\nhistory_memory_mb = 1\n")
	s := r.run(`printf '\033[38;2;1;2;3m'; seq -f %079g 5000; echo done; exec cat`)
	history := r.history(s.ID, "done")
	var bytes int
	_, err := fmt.Sscan(r.ask(s.ID, "display-message", "-p", "#{history_bytes}"), &bytes)
	r.ok(err)
	if bytes > 1<<20 || history.Scrolled < 300 {
		r.Errorf("%d rows of history take %d bytes", history.Scrolled, bytes)
	}
}

func TestNoSettingResizeOrListingClearsHistory(t *testing.T) {
	r := newRig(t)
	s := r.run(`printf '\033[38;2;1;2;3m'; seq -f %079g 3000; echo done; exec cat`)
	before := r.history(s.ID, "done").Text()
	for _, config := range []string{"[limits]\nhistory_memory_mb = 1\nhistory_lines = 100\n", "[font]\nsise = 15\n"} {
		r.write(r.dirs.ConfigFile(), config)
		r.ask(s.ID, "resize-window", "-x", "400")
		r.list()
		r.equal("history is whole", r.history(s.ID, "done").Text() == before, true)
	}
}

func TestStyledPagesStayPutWhileOutputContinues(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s := r.run(`printf '\033[31m'; seq 0 499; read -r _; seq 500 599; exec cat`)
		before := r.history(s.ID, "499")
		r.ask(s.ID, "send-keys", "Enter")
		r.history(s.ID, "599")
		page, err := r.client.StyledRows(r.Context(), s.ID, "", before.Scrolled, 100, 3)
		r.ok(err)
		uncoloured := strings.NewReplacer("\x1b[31m", "", "\x1b[39m", "").Replace(page)
		r.equal("rows", strings.Fields(uncoloured), []string{"100", "101", "102"})
		r.equal("red", strings.HasPrefix(page, "\x1b[31m"), true)
	})
}

func TestWrappedLinesAreJoined(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		lines := []string{
			strings.Repeat("word ", 40) + "end",
			strings.Repeat("x", 80),
			"",
			"a" + strings.Repeat("島", 60),
			strings.Repeat("y", 79) + "   z",
			"done",
		}
		program := append([]string{"sh", "-c", `printf '%s\n' "$@"; exec cat`, "sh"}, lines...)
		s := r.create(wire.NewSession{Program: program})
		r.equal("text", r.history(s.ID, "done").Text(), strings.Join(lines, "\n"))
	})
}

func TestTheAlternateScreenComesAfterAllThePrimaryOne(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		history := r.history(r.run(`seq 100; printf '\033[?1049h\033[Heditor'; exec cat`).ID, "editor")
		r.equal("alternate", history.Pane.Alternate, true)
		r.equal("text", history.Text(), numbers(1, 100)+"\neditor")
	})
}

// holding returns the product's files that contain text.
func (r *rig) holding(text string) (found []string) {
	r.ok(filepath.WalkDir(r.home.ArchyHome, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(read(path), text) {
			found = append(found, path)
		}
		return err
	}))
	return found
}

func TestOutputReachesTheDiskOnlyWhileRecording(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s := r.create(wire.NewSession{Program: []string{"sh", "-c", "exec cat", "secret-argument"}})
		v := r.attach(s.ID, false)
		say := func(text string) { v.Type(text + "\n"); v.See(text + "\n" + text) }
		say("secret-before")
		r.ok(r.client.SetRecording(r.Context(), s.ID, true))
		transcript := r.get(s.ID).Recording
		r.killHelper()
		say("on the record")
		r.becomes("files", func() any { return r.holding("on the record") }, []string{transcript})
		r.ok(r.client.SetRecording(r.Context(), s.ID, false))
		say("secret-after")
		r.equal("files with secrets", r.holding("secret-"), []string(nil))
		info, err := os.Stat(transcript)
		r.ok(err)
		r.equal("mode", info.Mode(), os.FileMode(0o600))
	})
}

func TestATranscriptStopsAtItsLimit(t *testing.T) {
	r := newRig(t)
	r.write(r.dirs.ConfigFile(), "[limits]\ntranscript_mb = 1\n")
	s := r.run("read -r _; seq -f %0999g 1500; echo done; exec cat")
	r.ok(r.client.SetRecording(r.Context(), s.ID, true))
	transcript := r.get(s.ID).Recording
	r.ask(s.ID, "send-keys", "Enter")
	r.history(s.ID, "done")
	state := func() any { return []any{len(read(transcript)), r.get(s.ID).Recording} }
	r.becomes("size and recording", state, []any{1 << 20, ""})
}
