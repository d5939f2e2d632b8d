package backup

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func homeAt(dir string) layout {
	return layout{
		home: dir, config: dir + "/.config/archy",
		state: dir + "/.local/state/archy", data: dir + "/.local/share/archy",
	}
}

func TestOnlyWholePathsMove(t *testing.T) {
	m := newMover(homeAt("/data/terminal"), homeAt("/data/terminal_home"))
	for text, want := range map[string]string{
		`["/data/terminal","/data/terminal/a"]`: `["/data/terminal_home","/data/terminal_home/a"]`,
		"gitdir: /data/terminal/.git\r\n":       "gitdir: /data/terminal_home/.git\r\n",
		"/data/terminal/.config/archy.old":      "/data/terminal_home/.config/archy.old",
		"/data/terminal_home/a":                 "/data/terminal_home/a",
		"/data/terminal.bak /mnt/data/terminal": "/data/terminal.bak /mnt/data/terminal",
	} {
		if got := m.text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestTooManyPathsAreCoveredByTheirFolders(t *testing.T) {
	got := cover([]string{"/h/a/1", "/h/a/2", "/h/a/b/3", "/h/c", "/h/d/bad\uFFFD/4"}, 3)
	if diff := cmp.Diff([]string{"/h/a", "/h/c", "/h/d"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
