package terminal

import "strings"

// paneBorder is what tmux draws between panes that are side by side.
const paneBorder = "│"

// caretLine is the part of the cursor's row that lies before the cursor, within its pane.
type caretLine struct {
	before string
	atEnd  bool // The cursor is not in the middle of a word.
}

// BeforeCaret returns the text that the screen shows before the cursor, and whether typing would add to
// a word's end. Keys that the program does not echo are no part of it.
func (t *Terminal) BeforeCaret() (text string, atEnd bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	line := t.readCaretLine()
	return line.before, line.atEnd
}

// readCaretLine needs t.mu.
func (t *Terminal) readCaretLine() caretLine {
	cursor := t.screen.Cursor()
	row := t.screen.Line(cursor.Y)
	var before strings.Builder
	for x := range cursor.X {
		if text := row.Grapheme(x); text == paneBorder {
			before.Reset()
		} else {
			before.WriteString(text)
		}
	}
	return caretLine{before: before.String(), atEnd: row.Grapheme(cursor.X) == " "}
}

// noteCaretLine reports a change in the text before the cursor. The caller holds t.mu.
func (t *Terminal) noteCaretLine() {
	if t.events.CaretLineChanged == nil {
		return
	}
	if line := t.readCaretLine(); line != t.caretLine {
		t.caretLine = line
		t.notify(func(n *notices) { n.caretLine = true })
	}
}
