package gui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/gui/keyboard"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal"
)

// firstAnswerWait is how long the window waits for the helper before it opens
// on its loading state. It saves drawing one screen only to replace it.
const firstAnswerWait = 400 * time.Millisecond

type window struct {
	fyne.Window
	options  Options
	client   *client.Client
	stage    *kit.Stage
	keyboard *keyboard.Keyboard
	lock     *lock // It is nil outside a kiosk.

	state         state
	drafts        drafts
	asksAsked     time.Time // When the state's requests were last asked for on their own.
	stopWatching  func()
	watching      bool
	watchingUsage bool
	startingAgent bool
	announced     announcement
	prompts       map[string]*promptDraft // By session.

	screen     Screen          // It is empty behind the lock.
	front      page            // It is the page of screen, and nil while that is empty.
	pages      map[Screen]page // These keep their place while another screen is in front.
	terminal   *terminalPage
	navigation *navigation
	askSheet   *askSheet // It is nil unless it is open.
	backdrop   fyne.CanvasObject
	body       *fyne.Container
	frame      *fyne.Container
}

// Run shows the window until it is closed. Sessions keep running.
func Run(options Options) {
	answer := make(chan state, 1)
	go func() { answer <- fetchState(context.Background(), options.Client) }()

	native, stage := newWindow(options.Size)
	w := furnish(native, stage, options)
	select {
	case first := <-answer:
		w.apply(first)
	case <-time.After(firstAnswerWait):
	}

	go w.reportLooking()
	whenStarted(func() { go quitWhenClosed(options.Quit) })
	w.ShowAndRun()
	w.release()
}

func quitWhenClosed(quit <-chan struct{}) {
	<-quit
	fyne.Do(fyne.CurrentApp().Driver().Quit)
}

// furnish fills an empty window with the navigation and the first screen, or with a kiosk's lock.
func furnish(native fyne.Window, stage *kit.Stage, options Options) *window {
	w := &window{
		Window:       native,
		options:      options,
		client:       options.Client,
		stage:        stage,
		keyboard:     keyboard.New(stage),
		drafts:       drafts{},
		stopWatching: func() {},
		prompts:      map[string]*promptDraft{},
		backdrop:     kit.NewBackdrop(),
		body:         kit.Stack(),
	}
	w.keyboard.Automatic = options.Kiosk
	w.keyboard.SourceFor = w.suggestionSource
	w.terminal = newTerminalPage(w)
	w.forgetPages()
	w.navigation = newNavigation(w)
	w.frame = kit.Custom(w.layout, w.backdrop, w.body, w.navigation.view)
	stage.OnEscape = w.escape
	stage.OnRune = w.typedRune

	if options.Fullscreen {
		w.fillDisplay()
	}
	if options.Kiosk {
		w.lock = newLock(w)
		w.lock.engage()
	} else {
		w.SetOnDropped(w.dropped)
		stage.SetContent(w.frame)
		w.enter()
	}
	return w
}

// release lets go of the helper and the attached session, once the window has closed.
func (w *window) release() {
	w.stopWatching()
	w.storeDraftsNow()
	w.terminal.console.Terminal.Close()
}

// fillDisplay makes the window cover the display and follow its rotation. It can then not be closed.
func (w *window) fillDisplay() {
	w.SetFullScreen(true)
	w.SetCloseIntercept(func() {})
	whenStarted(func() { w.options.Display.Fill(terminal.NativeWindow(w.Window)) })
}

// enter opens where the command line asked, and after a later unlock on Home.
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
	w.terminal.forgetSession()
	w.stopWatching()
	w.watching = false
	w.state = state{}
	w.asksAsked = time.Time{}
	w.forgetPages()
}

// forgetPages leaves no screen in front, and drops every page but the terminal's.
func (w *window) forgetPages() {
	w.screen = ""
	w.front = nil
	w.body.Objects = nil
	w.pages = map[Screen]page{Terminal: w.terminal}
}

func (w *window) locked() bool { return w.lock != nil && w.lock.engaged }

// arrive runs when the helper has first answered.
func (w *window) arrive() {
	askedForAPlace := w.options.Screen != "" || w.options.Session != ""
	if w.state.settings.SkipWelcome && w.screen == Home && !askedForAPlace {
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
		w.pages[screen] = w.buildPage(screen.spec())
	}
	w.enterPage(screen, w.pages[screen])
}

func (w *window) buildPage(spec screenSpec) page {
	p := spec.build(w)
	if headed, hasHeading := p.(headedPage); hasHeading && spec.within != "" {
		headed.offerWayBack(spec.within)
	}
	return p
}

// visit brings a page to the front that is dropped when the owner leaves it.
func (w *window) visit(screen Screen, p page) {
	w.leavePage()
	w.enterPage(screen, p)
}

func (w *window) enterPage(screen Screen, p page) {
	spec := screen.spec()
	w.screen = screen
	w.front = p
	w.Canvas().Unfocus()
	w.body.Objects = []fyne.CanvasObject{p.view()}
	kit.SetVisible(w.backdrop, !spec.fullSize)
	w.watch(spec.sampled)

	w.navigation.update()
	p.update()
	w.layout(w.frame.Size())
	w.body.Refresh()
	w.keyboard.Review()
	p.enter()
}

func (w *window) leavePage() {
	if w.front != nil {
		w.front.leave()
	}
}

// frontPage returns the page in front, if it is a P. Behind the lock there is none.
func frontPage[P page](w *window) (p P, shown bool) {
	p, shown = w.front.(P)
	return p, shown
}

func (w *window) layout(size fyne.Size) {
	w.backdrop.Resize(size)
	left, bottom := w.navigation.layout(size)
	kit.Place(w.body, left, 0, size.Width-left, size.Height-bottom)
}

// escape goes back one step: within the page if it can, and otherwise to Settings or Home.
func (w *window) escape() {
	if w.locked() {
		w.lock.page.reset()
		return
	}
	switch {
	case w.front.back():
	case w.screen.spec().within == Settings:
		w.show(Settings)
	default:
		w.show(Home)
	}
}

// typedRune turns any key on Home into a shell, and any key in Chat into a prompt.
func (w *window) typedRune(r rune) {
	if w.locked() {
		w.lock.page.typedRune(r)
	} else if w.screen == Home {
		w.terminal.openShell()
		w.terminal.typeAhead(r)
	} else if chat := w.frontChat(); chat != nil {
		chat.composer.typeAhead(r)
	}
}
