package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/charmbracelet/x/ansi"

	"archipelago-terminal/gui"
)

var usage = `Usage:
  archy-terminal [--session ID] [--screen NAME] [--size WxH] [--kiosk] [--demo]
  archy-terminal [--size WxH] -e PROGRAM [ARG...]

  --session ID   open attached to a session: its id, a unique prefix, or its name
  --screen NAME  ` + screenHelp() + `
  --size WxH     the window's size, such as 1280x800
  --kiosk        fill the display, with a lock and a touch keyboard; in a window with --size
  --demo         use a throwaway home with made-up sessions
  -e PROGRAM     the terminal alone, running one program, with no session and no toolbar
`

// screenHelp names every screen, wrapped to fit the second column of usage.
func screenHelp() string {
	const indent, width = 17, 72
	var names []string
	for _, screen := range gui.Screens() {
		names = append(names, string(screen))
	}
	last := len(names) - 1
	text := "open on a screen: " + strings.Join(names[:last], ", ") + " or " + names[last]
	return strings.ReplaceAll(ansi.Wordwrap(text, width, ""), "\n", "\n"+strings.Repeat(" ", indent))
}

// The range of each side of --size.
const shortestSide, longestSide = 160, 8192

type arguments struct {
	session     string
	screen      gui.Screen
	size        fyne.Size
	sized       bool
	kiosk, demo bool
	program     []string
}

func parseArguments(words []string) (arguments, error) {
	args := arguments{size: fyne.NewSize(1280, 800)}
	if at := slices.Index(words, "-e"); at >= 0 {
		args.program = words[at+1:]
		words = words[:at]
		if len(args.program) == 0 {
			return args, errors.New("-e needs a program, as in `archy-terminal -e bash`")
		}
	}
	flags := flag.NewFlagSet("archy-terminal", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&args.session, "session", "", "")
	flags.Func("screen", "", args.setScreen)
	flags.Func("size", "", args.setSize)
	flags.BoolVar(&args.kiosk, "kiosk", false, "")
	flags.BoolVar(&args.demo, "demo", false, "")
	switch err := flags.Parse(words); {
	case err != nil:
		return args, fmt.Errorf("%w; see `archy-terminal --help`", err)
	case flags.NArg() > 0:
		return args, fmt.Errorf("unexpected %q; to run a program, put -e before it", flags.Arg(0))
	case args.program != nil && (args.session != "" || args.screen != "" || args.kiosk || args.demo):
		return args, errors.New("-e runs the terminal alone, and goes only with --size")
	case args.session != "" && args.screen != "" && args.screen != gui.Terminal:
		return args, errors.New("--session opens the terminal screen; leave out --screen")
	}
	return args, nil
}

func (a *arguments) setScreen(name string) error {
	a.screen = gui.Screen(name)
	if !slices.Contains(gui.Screens(), a.screen) {
		return fmt.Errorf("the screens are %v", gui.Screens())
	}
	return nil
}

func (a *arguments) setSize(text string) error {
	w, h, _ := strings.Cut(text, "x")
	width, widthErr := strconv.Atoi(w)
	height, heightErr := strconv.Atoi(h)
	if widthErr != nil || heightErr != nil || min(width, height) < shortestSide || max(width, height) > longestSide {
		return fmt.Errorf("write it like 1280x800, with each side from %d to %d", shortestSide, longestSide)
	}
	a.size, a.sized = fyne.NewSize(float32(width), float32(height)), true
	return nil
}
