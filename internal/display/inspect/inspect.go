// Package inspect describes what a window shows, so that tests can find its
// controls on a real display. Only a build with the tag "inspect" serves it.
package inspect

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode/utf8"
)

// SocketVariable names the Unix socket on which such a build answers each connection with a Window, in JSON.
const SocketVariable = "ARCHY_INSPECT"

// MinuteVariable holds a duration, such as "4s", that such a build counts as a minute in the lock's timers.
const MinuteVariable = "ARCHY_INSPECT_MINUTE"

// PauseSuffix ends the name of a second socket. After its answer there, the window stands still until the
// test closes its side, and then first handles the input that came meanwhile. So a tap reaches what was described.
const PauseSuffix = "-pause"

// Window is all that is visible, in pixels.
type Window struct {
	Title    string
	Size     image.Point
	Scale    float32
	Items    []Item
	Terminal *Terminal // Nil on other screens.
	// Toast is where a passing message takes the taps, if there is one.
	Toast image.Rectangle
	// Coasting says that a list is still moving after a swipe. A touch would only stop it.
	Coasting bool
}

// Kind is a sort of item.
type Kind string

// The kinds.
const (
	Button   Kind = "button"
	Field    Kind = "field"
	Label    Kind = "label"
	Scroller Kind = "scroller"
)

// Item is one control or piece of text.
type Item struct {
	Kind   Kind
	Name   string
	Value  string // A field's text.
	Bounds image.Rectangle
	// View is the part of the window in which the item can be seen: its scroller's, if it has one.
	View     image.Rectangle
	Scrolls  bool
	Nested   bool    // Its scroller is inside another, which may have moved most of View out of sight.
	Offset   float32 // A scroller's.
	Within   []int   // The items that hold it.
	Front    bool    // No dialog lies over it.
	Cut      bool    // A label has had to drop some of its text.
	Selected bool
	Focused  bool
	Disabled bool
	// Character marks a key of the on-screen keyboard that types one.
	Character bool
}

// Middle returns the centre of a rectangle.
func Middle(r image.Rectangle) image.Point { return r.Min.Add(r.Size().Div(2)) }

// Reach reports whether the item is scrolled out of view, and gives the swipe that brings it nearer.
func (i Item) Reach() (from image.Point, down int, hidden bool) {
	from = Middle(i.View)
	middle := Middle(i.Bounds)
	furthest := i.View.Dy() / 2
	down = min(max(from.Y-middle.Y, -furthest), furthest)
	return from, down, !middle.In(i.View.Inset(4))
}

// Terminal is the terminal widget.
type Terminal struct {
	Text    string // The live screen.
	Grid    image.Point
	Bounds  image.Rectangle
	Cells   image.Rectangle
	Focused bool
}

// Names lists the items, for a failed test's message.
func (w Window) Names() (all []string) {
	for _, item := range w.Items {
		all = append(all, item.Name)
	}
	return slices.Compact(all)
}

// Shows reports whether any item's name contains text.
func (w Window) Shows(text string) bool {
	return slices.ContainsFunc(w.Items, func(item Item) bool { return strings.Contains(item.Name, text) })
}

// Offers reports whether a usable control has exactly this name.
func (w Window) Offers(name string) bool { return w.Control(name) != nil }

// Control returns the first usable control of a name, or nil.
func (w Window) Control(name string) *Item {
	for _, item := range w.Items {
		if item.Name == name && item.Front && !item.Disabled && item.Kind != Label {
			return &item
		}
	}
	return nil
}

// Focus returns the name of the control that has the keyboard: "terminal" for that, "" for none.
func (w Window) Focus() string {
	if w.Terminal != nil && w.Terminal.Focused {
		return "terminal"
	}
	if i := slices.IndexFunc(w.Items, func(item Item) bool { return item.Focused }); i >= 0 {
		return w.Items[i].Name
	}
	return ""
}

// Cell returns the middle of a cell, in pixels.
func (t Terminal) Cell(x, y int) image.Point {
	width, height := t.Cells.Dx()/t.Grid.X, t.Cells.Dy()/t.Grid.Y
	return t.Cells.Min.Add(image.Pt(x*width+width/2, y*height+height/2))
}

// Locate returns the cell at which ASCII text starts, on the last row that has it.
func (t Terminal) Locate(text string) (x, y int) {
	for y, row := range slices.Backward(strings.Split(t.Text, "\n")) {
		if before, _, found := strings.Cut(row, text); found {
			return utf8.RuneCountInString(before), y
		}
	}
	return -1, -1
}

// String is the terminal in a failed test's message.
func (t Terminal) String() string {
	return fmt.Sprintf("%v cells:\n%s", t.Grid, strings.TrimRight(t.Text, "\n"))
}
