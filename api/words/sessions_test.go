package words

import (
	"testing"
	"time"

	"archipelago-terminal/api/wire"
)

func TestASessionsStateIsWordedForEachFrontEnd(t *testing.T) {
	type wording struct {
		badge                    Badge
		activity, doing          string
		stateColumn, commandText string
	}
	codex := func(attention wire.Attention) *wire.SessionAgent {
		return &wire.SessionAgent{Title: "Codex", Account: "codex/work", Running: true, Attention: attention}
	}
	running := Badge{"Running", Success}
	ended := Badge{"Ended", Neutral}
	interrupted := Badge{"Interrupted", Warning}
	paused := Badge{"Paused", Warning}
	needsYou := Badge{"Needs you", Warning}

	for _, c := range []struct {
		session wire.Session
		want    wording
	}{
		{
			wire.Session{State: wire.Running, Command: "vim", CPUPercent: new(12.4), MemoryBytes: new(uint64(2048))},
			wording{running, "vim  ·  12 % CPU  ·  2.0 KB", "vim", "running", "vim"},
		},
		{
			wire.Session{State: wire.Detached, Command: "make", Paused: true},
			wording{paused, "Waiting for room on the disk", "make", "detached (paused)", "make"},
		},
		{
			wire.Session{State: wire.Detached, Command: "node", Agent: codex(wire.Working)},
			wording{Badge{"Working", Info}, "Codex", "Codex: working", "detached", "codex: working"},
		},
		{
			wire.Session{State: wire.Running, Agent: codex(wire.NeedsYou)},
			wording{needsYou, "Codex", "Codex: needs you", "running", "codex: needs you"},
		},
		{
			wire.Session{State: wire.Interrupted},
			wording{interrupted, "Stopped by a restart; nothing is rerun", "", "interrupted", ""},
		},
		{
			wire.Session{State: wire.Ended},
			wording{ended, "Ended on request; its files are kept", "", "ended", ""},
		},
		{
			wire.Session{State: wire.Ended, ExitCode: new(3)},
			wording{Badge{"Ended", Danger}, "Exited with status 3", "", "ended (3)", ""},
		},
	} {
		s := c.session
		got := wording{
			SessionBadge(s),
			SessionActivity(s), SessionDoing(s, time.Now()),
			SessionStateColumn(s), SessionCommandColumn(s),
		}
		if got != c.want {
			t.Errorf("%+v reads\n%+v, want\n%+v", s, got, c.want)
		}
	}
}
