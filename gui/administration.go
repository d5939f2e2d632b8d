package gui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/gui/console"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/accounts"
	"archipelago-terminal/internal/barepty"
)

// administrationPage is a login as the operator on a PTY of the window's own, so
// neither the password nor the shell ever passes through the sessions' account.
type administrationPage struct {
	w       *window
	root    *fyne.Container
	console *console.Console
}

func newAdministrationPage(w *window) page {
	p := &administrationPage{w: w}
	p.console = console.New(w.Window, w.stage, console.Options{Scrollback: bareScrollback, Kiosk: w.options.Kiosk, Ready: p.logIn})
	// Nothing is taken from the helper, whose settings a session could change.
	mark := kit.Column(0, kit.NewParagraph("System administration", kit.Strong), kit.NewParagraph("Not a session: it ends when you leave.", kit.Caption))
	bar := kit.Stack(canvas.NewRectangle(kit.Colors.Error.Alpha(35)), kit.Pad(12, 4, kit.Row(8, kit.Grow(mark),
		kit.NewIconButton("Keyboard", kit.IconKeyboard, w.keyboard.Toggle), kit.NewIconButton("Close", kit.IconClose, func() { w.show(System) }))))
	p.root = kit.Custom(func(size fyne.Size) {
		height := kit.HeightFor(bar, size.Width)
		kit.Place(bar, 0, 0, size.Width, height)
		kit.Place(p.console.View, 0, height, size.Width, size.Height-height)
	}, bar, p.console.View)
	return p
}

func (p *administrationPage) view() fyne.CanvasObject { return p.root }
func (p *administrationPage) update()                 {}
func (p *administrationPage) enter()                  { p.console.Focus() }

func (p *administrationPage) logIn() {
	const greeting = `printf 'Logging in as %s.\n' "$1"; exec /usr/bin/su --login --pty -- "$1"`
	program, err := barepty.Start([]string{"/bin/sh", "-c", greeting, "sh", accounts.Login()}, []string{"LANG=C.UTF-8"}, p.console.Terminal.GridSize())
	if err != nil {
		p.w.stage.Report(err)
		return
	}
	p.console.Terminal.Connect(program, func() {
		if p.w.show(System); program.Status() != 0 {
			p.w.stage.Say("The login was refused, or ended with an error. It needs the operator's own password.", kit.Warning)
		}
	})
}

// leave hangs the login up, and keeps nothing of its screen.
func (p *administrationPage) leave() {
	p.console.Terminal.Hide()
	p.console.Terminal.Close()
	p.w.stage.OnCovered = p.w.terminal.console.Terminal.SetCovered
	p.w.stage.OnCovered(p.w.stage.Covered())
	delete(p.w.pages, administration)
}
