// Package terminal is the terminal widget.
//
// Four goroutines keep it off the UI goroutine: one parses output into the
// screen model (stream.go), one writes input (outbox.go), one paints
// (display.go) and one reads history (review.go). Methods and callbacks belong
// to the UI goroutine unless they say otherwise.
package terminal

import (
	"image"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/terminal/screen"
)

// Events are the terminal's callbacks. Any may be nil.
type Events struct {
	// Ready is called once, when the size in cells is first known.
	Ready func()
	// TitleChanged reports the program's title, as plain text.
	TitleChanged func(title string)
	// ViewChanged reports scrolling, selection and search results.
	ViewChanged func(View)
	// CaretLineChanged reports that BeforeCaret has a new answer.
	CaretLineChanged func()
	// Copied reports that the selection is on the clipboard.
	Copied func()
	// CopyRequested reports that a program wants to write the clipboard. Nothing has been written.
	CopyRequested func(text string)
	// ConfirmPaste asks before a paste that would run its lines at once.
	ConfirmPaste func(text string, paste func())
	// LinkChosen reports a Ctrl+click on a link. Nothing has been opened.
	LinkChosen func(target string)
	// Tapped reports a finger's tap that had nothing else to do, as when it wants to type.
	Tapped func()
	// Focused reports that the terminal has the keyboard, and Typed that a physical one typed text.
	Focused, Typed func()
	// Redirected reports that keys no longer go to the same program: the connection has
	// ended, or another pane was chosen.
	Redirected func()
	// MenuRequested reports a right click, and the link under it, if any.
	MenuRequested func(at fyne.Position, link string)
	// FontSizeChanged reports that a size was chosen, by key or by StepFontSize.
	FontSizeChanged func()
	// Leave reports the chord that moves focus out of the terminal.
	Leave func()
	// Failed reports a problem that the owner should hear of.
	Failed func(error)
}

// Terminal shows one connection at a time.
type Terminal struct {
	widget.BaseWidget
	events Events
	window fyne.Window

	// Owned by the UI goroutine.
	appearance wire.Appearance
	fontKey    fontKey
	floating   []fyne.CanvasObject
	covered    bool
	raster     *canvas.Raster
	resizing   *time.Timer
	keys       keyboard
	pointer    pointer
	panes      []wire.Pane

	// mu guards the fields from here to the blank line.
	mu        sync.Mutex
	screen    *screen.Screen
	stream    *stream
	look      look
	place     placement
	review    review
	notices   notices
	caretLine caretLine // As last reported.
	focused   bool
	dimmed    bool
	active    time.Time // The last key or change of focus, from which the cursor blinks.
	bell      time.Time
	parsed    int // Bytes of output so far.

	outbox   *outbox
	display  *display
	reviewer reviewer
	searches atomic.Int64
	closed   chan struct{}
}

// New makes a terminal for a window. Scrollback is the number of lines that it
// keeps itself, for connections without a Backlog.
func New(window fyne.Window, scrollback int, events Events) *Terminal {
	t := &Terminal{events: events, window: window, outbox: newOutbox(), closed: make(chan struct{})}
	t.ExtendBaseWidget(t)
	t.look = newLook(wire.Appearance{})
	options := screen.Options{Cols: 80, Rows: 24, Scrollback: scrollback, Palette: t.look.palette, Host: host{t}}
	t.screen = screen.New(options)
	t.display = newDisplay(t)
	t.raster = canvas.NewRaster(t.display.image)
	t.raster.ScaleMode = canvas.ImageScalePixels
	t.raster.Hide()
	t.pointer.glide.Move = t.glideBy
	t.reviewer.jobs = make(chan func(), maxWaitingJobs)
	go t.display.run()
	go t.runJobs()
	return t
}

// Close disconnects and releases everything. The terminal cannot be used again.
func (t *Terminal) Close() {
	t.Disconnect()
	close(t.closed)
}

// GridSize returns the size in cells. Any goroutine may call it.
func (t *Terminal) GridSize() image.Point {
	t.mu.Lock()
	defer t.mu.Unlock()
	return image.Pt(t.screen.Size())
}

// Text returns the rows of the live screen. Any goroutine may call it.
func (t *Terminal) Text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.Text()
}

// SetDimmed greys the screen, to show that it is no longer live.
func (t *Terminal) SetDimmed(dimmed bool) { t.change(func() { t.dimmed = dimmed }) }

// Clear blanks the screen and resets every mode.
func (t *Terminal) Clear() { t.change(func() { t.screen.Reset() }) }

// change runs edit under the lock, and has the result painted.
func (t *Terminal) change(edit func()) {
	t.mu.Lock()
	edit()
	t.mu.Unlock()
	t.display.request()
}

func (t *Terminal) modes() screen.Modes {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.Modes()
}
