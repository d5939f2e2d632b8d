package wire

import "strings"

// Pane is one pane of a session's current window. Positions are cells of the attached terminal.
type Pane struct {
	ID        string `json:"id"`
	Left      int    `json:"left"`
	Top       int    `json:"top"`
	Cols      int    `json:"cols"`
	Rows      int    `json:"rows"`
	Active    bool   `json:"active"`
	Zoomed    bool   `json:"zoomed"`    // It covers the window and hides the others.
	Alternate bool   `json:"alternate"` // Its program is on the alternate screen.
	// ScrollsByArrows says that its program is a pager or an editor that has not asked for the mouse,
	// so the wheel and a swipe should send it arrow keys.
	ScrollsByArrows bool `json:"scrolls_by_arrows"`
	// Agent says that a coding agent has the keys. It scrolls by one row for a notch of the wheel.
	Agent bool `json:"agent"`
}

// PaneAction changes a session's panes.
type PaneAction string

// The pane actions. All but PaneSelect and PaneClose apply to the active pane.
const (
	PaneSplitRight PaneAction = "split-right"
	PaneSplitDown  PaneAction = "split-down"
	PaneNext       PaneAction = "next"
	PaneZoom       PaneAction = "zoom" // Toggles.
	PaneSelect     PaneAction = "select"
	PaneClose      PaneAction = "close"
)

// History is the plain text of one pane at one instant, oldest row first. Its
// last Pane.Rows rows are what the pane shows. Under an alternate screen, the
// rows of the hidden primary screen come just before those.
type History struct {
	Pane Pane         `json:"pane"`
	Rows []HistoryRow `json:"rows"`
	// Scrolled is how many of Rows had left the top of the primary screen.
	Scrolled int `json:"scrolled"`
	// Screen is the last Pane.Rows rows again, with their escape sequences, one to a line.
	Screen string `json:"screen"`
}

// HistoryRow is one row of a pane.
type HistoryRow struct {
	Text    string `json:"t"`
	Wrapped bool   `json:"w,omitempty"` // Its line continues on the next row.
}

// Text joins wrapped rows into lines, and drops trailing spaces and the blank lines at the end.
func (h History) Text() string {
	var text, line strings.Builder
	for i, row := range h.Rows {
		line.WriteString(row.Text)
		if !row.Wrapped || i == len(h.Rows)-1 {
			text.WriteString(strings.TrimRight(line.String(), " "))
			text.WriteByte('\n')
			line.Reset()
		}
	}
	return strings.TrimRight(text.String(), "\n")
}

// Output returns what would draw the rows in colour, given the scrolled ones with their escape sequences.
// Wrapped rows are joined, so that it suits any width.
func (h History) Output(scrolled string) string {
	styled := make([]string, len(h.Rows))
	for i, row := range h.Rows {
		styled[i] = row.Text
	}
	copy(styled[:h.Scrolled], strings.Split(scrolled, "\n"))
	screenTop := max(len(h.Rows)-h.Pane.Rows, 0)
	copy(styled[screenTop:], strings.Split(h.Screen, "\n"))

	end := len(h.Rows)
	for end > 0 && h.Rows[end-1].Text == "" {
		end--
	}
	var output strings.Builder
	for i, row := range styled[:end] {
		if i == h.Scrolled || i == screenTop {
			output.WriteString("\x1b[m") // Each capture begins with no style.
		}
		if h.Rows[i].Wrapped {
			output.WriteString(row)
		} else {
			output.WriteString(strings.TrimRight(row, " ") + "\r\n")
		}
	}
	return strings.TrimSuffix(output.String(), "\r\n")
}
