package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/display/qr"
)

// perform runs a step, shows its progress, and cancels it on Ctrl+C.
func (a *app) perform(ctx context.Context, form wire.Form, answers wire.Answers) (wire.Step, error) {
	var ticket string
	err := a.signingIn(ctx, func() (err error) {
		ticket, err = a.client.StartStep(ctx, a.owner, form, answers)
		return err
	})
	if err != nil {
		return wire.Step{}, err
	}
	stop := onInterrupt(func() {
		_ = a.client.CancelStep(ctx, form.ID) // Following the step reports a helper that is gone.
	})
	defer stop()
	var line progressLine
	defer line.clear()
	return a.client.FollowStep(ctx, form.ID, ticket, line.show)
}

// onInterrupt has Ctrl+C call cancel, in place of ending this program, until stop is called.
func onInterrupt(cancel func()) (stop func()) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		for range interrupts {
			cancel()
		}
	}()
	return func() {
		signal.Stop(interrupts)
		close(interrupts)
	}
}

// progressLine writes to standard error: one changing line on a terminal, and otherwise a line for each stage.
type progressLine struct{ last wire.Progress }

func (l *progressLine) show(p wire.Progress) {
	last := l.last
	l.last = p
	width, _, _ := term.GetSize(syscall.Stderr)
	if p.Link != last.Link && p.Link != "" {
		l.clear()
		// A browser's link is too long for a code that fits, and of no use to a phone.
		if code, err := qr.Blocks(p.Link); err == nil && width > 0 && len(p.Link) < 80 {
			fmt.Fprintln(os.Stderr, code)
		}
		fmt.Fprintf(os.Stderr, "%s:\n%s\n", p.What, plain(p.Link))
	}
	switch {
	case p.Code != last.Code && p.Code != "":
		fmt.Fprintf(os.Stderr, "Code: %s\n", plain(p.Code))
	case p.Link != "":
	case width > 0:
		fmt.Fprint(os.Stderr, "\r\x1b[K"+ansi.Truncate(plain(words.Progress(p)), width-1, "…"))
	case p.What != last.What && p.Source != "":
		fmt.Fprintln(os.Stderr, plain(words.Progress(p)))
	}
}

func (*progressLine) clear() {
	if term.IsTerminal(syscall.Stderr) {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
