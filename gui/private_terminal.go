package gui

import (
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/gui/console"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/process/barepty"
)

// private is the screen of a program that runs outside the sessions.
const private Screen = "private"

// privateProgram is a program that asks for the operator's passwords.
type privateProgram struct {
	title     string
	argv, env []string
	returnTo  Screen
	ended     func(status int)
}

// privatePage runs a privateProgram on the window's own PTY, so that nothing typed passes through the
// sessions' account.
type privatePage struct {
	privateProgram
	w         *window
	root      *fyne.Container
	console   *console.Console
	note      *kit.Label
	attention attentionButton
}

func (w *window) runPrivately(program privateProgram) {
	if w.locked() || w.screen == private {
		return
	}
	p := &privatePage{
		privateProgram: program,
		w:              w,
		attention:      newAttentionButton(w, true),
		note:           kit.NewParagraph("Not a session: it ends when you leave.", kit.Caption),
	}
	// This terminal takes no settings from the helper, because a session could change those.
	p.console = console.New(w.Window, w.stage, console.Options{
		Scrollback: bareScrollback,
		Kiosk:      w.options.Kiosk,
		Ready:      p.start,
	})

	mark := kit.Column(0, kit.NewParagraph(p.title, kit.Strong), p.note)
	keyboardButton := kit.NewIconButton("Keyboard", kit.IconKeyboard, w.keyboard.Toggle)
	closeButton := kit.NewIconButton("Close", kit.IconClose, func() { w.show(p.returnTo) })
	controls := kit.Row(8, kit.Grow(mark), p.attention.Button, keyboardButton, closeButton)
	bar := kit.Stack(canvas.NewRectangle(kit.Colors.Error.Alpha(35)), kit.Pad(12, 4, controls))
	p.root = kit.Under(bar, p.console.View)
	w.visit(private, p)
}

// administer logs in as the operator.
func (w *window) administer() {
	const greeting = `printf 'Logging in as %s.\n' "$1"; exec /usr/bin/su --login --pty -- "$1"`
	w.runPrivately(privateProgram{
		title:    "System administration",
		argv:     []string{"/bin/sh", "-c", greeting, "sh", accounts.Login()},
		env:      []string{"LANG=C.UTF-8"},
		returnTo: System,
		ended: func(status int) {
			w.show(System)
			if status != 0 {
				const refused = "The login was refused, or ended with an error. It needs the operator's own password."
				w.stage.Say(refused, kit.Warning)
			}
		},
	})
}

// install leaves the command's final output on the screen, since that is the result.
func (w *window) install(back Screen, args ...string) error {
	archy, err := w.client.Program()
	if err == nil {
		w.runPrivately(privateProgram{
			title: "Installing an app", argv: append([]string{archy}, args...), env: os.Environ(), returnTo: back,
			ended: func(int) {},
		})
	}
	return err
}

func (p *privatePage) view() fyne.CanvasObject { return p.root }
func (p *privatePage) update()                 { p.attention.update() }

func (p *privatePage) enter() {
	p.console.Focus()
	p.w.keyboard.Invite()
}

// back returns from the history to live output. Escape never ends the program.
func (p *privatePage) back() bool {
	p.console.BackToLive()
	return true
}

func (p *privatePage) start() {
	program, err := barepty.Start(p.argv, p.env, p.console.Terminal.GridSize())
	if err != nil {
		p.w.stage.Report(err)
		return
	}
	p.console.Terminal.Connect(program, func() {
		p.note.SetText("It has finished. Close leads back.")
		p.ended(program.Status())
	})
}

// leave hangs the program up, and keeps nothing of its screen.
func (p *privatePage) leave() {
	p.console.Terminal.Hide()
	p.console.Terminal.Close()
	p.w.stage.OnCovered = p.w.terminal.console.Terminal.SetCovered
	p.w.stage.OnCovered(p.w.stage.Covered())
}
