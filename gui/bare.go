package gui

import (
	"path/filepath"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/console"
	"archipelago-terminal/internal/process/barepty"
)

// bareScrollback is how many lines the terminal keeps when tmux does not keep them.
const bareScrollback = 10_000

// BareOptions configure RunBare.
type BareOptions struct {
	Size       fyne.Size
	Program    []string
	Env        []string
	Appearance wire.Appearance
	// Problem is shown for a moment, as for a config file that could not be read.
	Problem error
}

// RunBare shows one program on a PTY, with no helper and no toolbar, until it
// exits or the window closes. It returns the program's exit status.
func RunBare(options BareOptions) (status int, err error) {
	window, stage := newWindow(options.Size)
	window.SetTitle(filepath.Base(options.Program[0]))
	var view *console.Console
	start := func() {
		var program *barepty.Program
		program, err = barepty.Start(options.Program, options.Env, view.Terminal.GridSize())
		if err != nil {
			go fyne.Do(window.Close)
			return
		}
		view.Terminal.Connect(program, func() {
			status = program.Status()
			window.Close()
		})
	}
	view = console.New(window, stage, console.Options{
		Scrollback:   bareScrollback,
		Ready:        start,
		TitleChanged: window.SetTitle,
	})
	view.Terminal.SetAppearance(options.Appearance)
	stage.SetContent(view.View)
	stage.OnEscape = view.BackToLive
	stage.Report(options.Problem)
	view.Focus()
	window.ShowAndRun()
	view.Terminal.Close()
	return status, err
}
