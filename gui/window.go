package gui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/keyboard"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/helper/client"
	"archipelago-terminal/terminal"
)

// firstAnswerWait is how long the window waits for the helper before it opens
// on its loading state. It saves drawing one screen only to replace it.
const firstAnswerWait = 400 * time.Millisecond

// page is one screen. It may also have enter and leave, which hear of its coming and going.
type page interface {
	view() fyne.CanvasObject
	// update shows the window's state, and moves neither scroll nor focus.
	update()
}

type window struct {
	fyne.Window
	options  Options
	client   *client.Client
	stage    *kit.Stage
	keyboard *keyboard.Keyboard
	lock     *lock // Nil outside a kiosk.

	state         state
	stopWatching  func()
	watching      bool
	watchingUsage bool
	startingAgent bool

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

	w := &window{options: options, client: options.Client, backdrop: kit.NewBackdrop(), body: kit.Stack(), stopWatching: func() {}}
	w.Window, w.stage = newWindow(options.Size)
	w.keyboard = keyboard.New(w.stage)
	w.keyboard.Automatic = options.Kiosk
	w.terminal = newTerminalPage(w)
	w.pages = map[Screen]page{Terminal: w.terminal}
	w.navigation = newNavigation(w)
	w.frame = kit.Custom(w.layout, w.backdrop, w.body, w.navigation.view)
	w.stage.OnEscape, w.stage.OnRune = w.escape, w.typedRune
	if options.Fullscreen {
		w.fillDisplay()
	}
	if options.Kiosk {
		w.lock = newLock(w)
		w.lock.engage()
	} else {
		w.stage.SetContent(w.frame)
		w.enter()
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

// fillDisplay makes the window all there is: it covers the screen, follows its rotation, and cannot be closed.
func (w *window) fillDisplay() {
	w.SetFullScreen(true)
	w.SetCloseIntercept(func() {})
	whenStarted(func() { w.options.Display.Fill(terminal.NativeWindow(w.Window)) })
}

// enter opens where the command line asked, and after a later unlock on the welcome panel.
func (w *window) enter() {
	switch {
	case w.options.Session != "":
		w.terminal.resume(w.options.Session)
	case w.options.Screen != "":
		w.navigate(w.options.Screen)
	default:
		w.show(Home)
	}
}

// withdraw detaches, and forgets all that the screens knew.
func (w *window) withdraw() {
	if w.screen != "" {
		w.options.Session, w.options.Screen = "", ""
	}
	w.leavePage()
	w.terminal.leave()
	w.terminal.console.Reset()
	w.stopWatching()
	w.screen, w.watching, w.state, w.body.Objects = "", false, state{}, nil
	w.pages = map[Screen]page{Terminal: w.terminal}
}

func (w *window) locked() bool { return w.lock != nil && w.lock.engaged }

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
	if screen == w.screen || w.locked() {
		return
	}
	w.leavePage()
	if w.pages[screen] == nil {
		w.pages[screen] = map[Screen]func(*window) page{
			Home: newHomePage, Sessions: newSessionsPage, Runs: newRunsPage, Usage: newUsagePage, Setup: newSetupPage, System: newSystemPage,
			Settings: newSettingsPage, Help: newHelpPage, Apps: newAppsPage, Tablet: newTabletPage, Backup: newBackupPage,
		}[screen](w)
	}
	w.screen = screen
	w.Canvas().Unfocus()
	w.body.Objects = []fyne.CanvasObject{w.pages[screen].view()}
	kit.SetVisible(w.backdrop, !screen.isTerminal())
	w.watch(screen == Home || screen == Sessions)
	w.navigation.update()
	w.pages[screen].update()
	w.layout(w.frame.Size())
	w.body.Refresh()
	w.keyboard.Review()
	if p, ok := w.pages[screen].(interface{ enter() }); ok {
		p.enter()
	}
}

func (w *window) leavePage() {
	if p, ok := w.pages[w.screen].(interface{ leave() }); ok {
		p.leave()
	}
}

// isTerminal is also true of the screens that want as much room as it does.
func (s Screen) isTerminal() bool { return s == Terminal || s == private || s == preview }

func (w *window) layout(size fyne.Size) {
	w.backdrop.Resize(size)
	left, bottom := w.navigation.layout(size)
	kit.Place(w.body, left, 0, size.Width-left, size.Height-bottom)
}

func (w *window) escape() {
	switch {
	case w.locked():
		w.lock.page.reset()
	case w.screen == Terminal:
		w.terminal.console.BackToLive()
	case w.screen == private:
		w.pages[private].(*privatePage).console.BackToLive()
	case w.screen == preview:
		w.pages[preview].(*previewPage).back()
	case w.screen == Apps && w.pages[Apps].(*appsPage).back():
	case w.screen == Setup && w.pages[Setup].(*setupPage).back():
	case w.screen == Runs && w.pages[Runs].(*runsPage).back():
	default:
		w.show(Home)
	}
}

// typedRune turns any key on the welcome panel into a shell.
func (w *window) typedRune(r rune) {
	if w.locked() {
		w.lock.page.typedRune(r)
	} else if w.screen == Home {
		w.terminal.openShell()
		w.terminal.typeAhead(r)
	}
}
