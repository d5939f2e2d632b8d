package catalog

// Shortcut is a key or gesture of the window.
type Shortcut struct{ Name, Does string }

// Keys are the terminal's own.
var Keys = []Shortcut{
	{"Ctrl+Shift+Space", "Move between the terminal and its toolbar"},
	{"Ctrl+Shift+C", "Copy the selection"},
	{"Ctrl+Shift+V", "Paste; so does Shift+Insert"},
	{"Shift+PageUp", "Scroll back a page; Shift+PageDown goes forward"},
	{"Ctrl+plus", "Larger text; Ctrl+minus for smaller, Ctrl+0 to reset"},
	{"Ctrl+R, Ctrl+T", "After setup, search your history or your files"},
	{"Every other key", "Goes to the session, tmux's Ctrl+B included"},
}

// Gestures are for a finger or a mouse.
var Gestures = []Shortcut{
	{"Swipe or wheel", "Scroll through the history"},
	{"Drag", "Select. With a finger, start the drag sideways"},
	{"Double, triple tap", "Select a word, or a line"},
	{"Press and hold", "Select a word; drag its handles, then Copy or Paste"},
	{"Ctrl, Alt, Shift on screen", "A tap holds it for one key; a long press locks it"},
	{"Ctrl+click", "See where a link leads, and open it"},
	{"Split and close panes", "Split from the toolbar. Type exit, or Ctrl+D, to close a pane"},
	{"Hold Shift", "Select and scroll even where a program uses the mouse"},
}
