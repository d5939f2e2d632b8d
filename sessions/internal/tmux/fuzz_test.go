package tmux

import (
	"strings"
	"testing"
)

// FuzzCapture allows the two captures to disagree, as they may about trailing spaces and tabs.
func FuzzCapture(f *testing.F) {
	f.Add("ab  \ncd\n\n\t漢\n", "ab  cd\n\n\t漢\n")
	f.Add("%1 0 0 80 24 1 0 0 42 1 0 0 0 10 11200 900\n", "")
	f.Fuzz(func(t *testing.T, split, joined string) {
		rows := markWraps(split+"\n", joined)
		if want := strings.Count(split, "\n") + 1; len(rows) != want {
			t.Errorf("%d rows, want %d", len(rows), want)
		}
		for _, row := range rows {
			if strings.ContainsAny(row.Text, "\n\t") {
				t.Errorf("the row %q has a control character", row.Text)
			}
		}
		if pane, err := parsePane(split); err == nil && pane.Active && !pane.Visible {
			t.Errorf("%+v is active but hidden", pane)
		}
	})
}
