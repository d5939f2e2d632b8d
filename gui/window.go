package gui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/helper/client"
)

// Screen names a part of the window.
type Screen string

// The screens.
const (
	Home     Screen = "home"
	Terminal Screen = "terminal"
	Sessions Screen = "sessions"
	Help     Screen = "help"
)

// Screens lists every screen, in the order of the navigation.
var Screens = []Screen{Home, Terminal, Sessions, Help}

// firstAnswerWait is how long the window waits for the helper before it opens
// on its loading state. It saves drawing one screen only to replace it.
const firstAnswerWait = 400 * time.Millisecond

// Options configure Run.
type Options struct {
	Client *client.Client
	Size   fyne.Size
	// Screen is where to open. Empty means the welcome panel, unless the owner skips it.
	Screen Screen
	// Session is an id, prefix or name to open attached.
	Session string
	// Kiosk is for a display with no desktop. Fullscreen fills it.
	Kiosk, Fullscreen bool
	// Demo labels the data as made up.
	Demo bool
}

// page is one screen.
type page interface {
	view() fyne.CanvasObject
	// update shows the window's state, and moves neither scroll nor focus.
	update()
}

type window struct {
	fyne.Window
	options Options
	client  *client.Client
	stage   *kit.Stage

	state         state
	stopWatching  func()
	watchingUsage bool

	screen     Screen
	pages      map[Screen]page
	terminal   *terminalPage
	navigation *navigation
	backdrop   fyne.CanvasObject
	body       *fyne.Container
	frame      *fyne.Container
}

// Run shows the window until it is closed. Sessions keep running.
func Run(options Options) {
	answer := make(chan state, 1)
	go func() { answer <- fetchState(context.Background(), options.Client) }()

	w := &window{options: options, client: options.Client, backdrop: kit.NewBackdrop(), body: kit.Stack()}
	w.Window, w.stage = newWindow(options.Size)
	w.SetFullScreen(options.Fullscreen)
	w.terminal = newTerminalPage(w)
	w.pages = map[Screen]page{Terminal: w.terminal}
	w.navigation = newNavigation(w)
	w.frame = kit.Custom(w.layout, w.backdrop, w.body, w.navigation.view)
	w.stage.SetContent(w.frame)
	w.stage.OnEscape, w.stage.OnRune = w.escape, w.typedRune
	w.Canvas().(desktop.Canvas).SetOnKeyDown(w.terminal.reclaimKeyboard)

	switch {
	case options.Session != "":
		w.terminal.resume(options.Session)
	case options.Screen != "":
		w.navigate(options.Screen)
	default:
		w.show(Home)
	}
	select {
	case first := <-answer:
		w.apply(first)
	case <-time.After(firstAnswerWait):
	}
	w.ShowAndRun()
	w.stopWatching()
	w.terminal.console.Terminal.Close()
}

// arrive runs when the helper has first answered.
func (w *window) arrive() {
	if w.state.settings.SkipWelcome && w.screen == Home && w.options.Screen == "" && w.options.Session == "" {
		w.navigate(Terminal)
	}
}

// navigate goes to a screen as the owner would.
func (w *window) navigate(screen Screen) {
	switch {
	case screen != Terminal:
		w.show(screen)
	case w.screen != Terminal:
		w.terminal.openShell()
	}
}

// show brings a screen to the front. Screens are built on first use, and keep their place when left.
func (w *window) show(screen Screen) {
	if screen == w.screen {
		return
	}
	if w.screen == Terminal {
		w.terminal.leave()
	}
	if w.pages[screen] == nil {
		w.pages[screen] = map[Screen]func(*window) page{Home: newHomePage, Sessions: newSessionsPage, Help: newHelpPage}[screen](w)
	}
	w.screen = screen
	w.Canvas().Unfocus()
	w.body.Objects = []fyne.CanvasObject{w.pages[screen].view()}
	kit.SetVisible(w.backdrop, screen != Terminal)
	w.watch(screen == Home || screen == Sessions)
	w.navigation.update()
	w.pages[screen].update()
	w.layout(w.frame.Size())
	w.body.Refresh()
}

func (w *window) layout(size fyne.Size) {
	w.backdrop.Resize(size)
	left, bottom := w.navigation.layout(size)
	kit.Place(w.body, left, 0, size.Width-left, size.Height-bottom)
}

func (w *window) escape() {
	if w.screen == Terminal {
		w.terminal.console.BackToLive()
	} else {
		w.show(Home)
	}
}

// typedRune turns any key on the welcome panel into a shell.
func (w *window) typedRune(r rune) {
	if w.screen == Home {
		w.terminal.openShell()
		w.terminal.typeAhead(r)
	}
}
