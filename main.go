// Archy-terminal is the window of Archipelago Terminal.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"archipelago-terminal/api/client"
	"archipelago-terminal/gui"
	"archipelago-terminal/gui/demo"
	"archipelago-terminal/internal/display/locale"
	"archipelago-terminal/internal/files/config"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/kiosk/display"
)

// Exit codes, as for archy.
const (
	exitFailed   = 1
	exitUsage    = 2
	exitNotFound = 3
)

func main() {
	args, err := parseArguments(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(usage)
		return
	}
	status := exitUsage
	if err == nil {
		status, err = run(args)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "archy-terminal:", err)
	}
	os.Exit(status)
}

func run(args arguments) (status int, err error) {
	if os.Getenv("DISPLAY") == "" {
		return exitFailed, errors.New("there is no X display (DISPLAY is not set); " +
			"on a console or over SSH, use `archy session resume`")
	}
	if args.program != nil {
		return runProgram(args)
	}
	options := gui.Options{
		Size: args.size, Screen: args.screen, Session: args.session,
		Kiosk: args.kiosk, Fullscreen: args.kiosk && !args.sized, Demo: args.demo,
	}
	if args.kiosk {
		options.Display, err = display.Open()
		if err != nil {
			return exitFailed, err
		}
	}
	if options.Fullscreen {
		waiting := func() { fmt.Fprintln(os.Stderr, "archy-terminal: no monitor is on; waiting for one") }
		if err := options.Display.AwaitOutput(waiting); err != nil {
			return exitFailed, err
		}
	}
	if args.demo {
		return runDemo(options)
	}
	show(options, client.Options{Env: locale.Inherited})
	return 0, nil
}

func show(options gui.Options, services client.Options) {
	options.Client = client.New(services)
	defer options.Client.Close()
	options.Owner = client.NewOwner(services)
	defer options.Owner.Close()
	gui.Run(options)
}

func runDemo(options gui.Options) (status int, err error) {
	// A signal must remove the home, even one that comes before the window is up.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	options.Quit = ctx.Done()
	home, err := demo.Start(ctx, options.Kiosk)
	if err == nil {
		options.DemoPassphrase = demo.Passphrase
		if ctx.Err() == nil {
			show(options, home.Services)
		}
		err = home.Close()
	}
	if err != nil {
		return exitFailed, fmt.Errorf("the demo's home: %w", err)
	}
	return 0, nil
}

func runProgram(args arguments) (status int, err error) {
	if _, err := exec.LookPath(args.program[0]); err != nil {
		return exitNotFound, fmt.Errorf("%w; check the name after -e", err)
	}
	settings, problem := config.Load(paths.Resolve(""))
	status, err = gui.RunBare(gui.BareOptions{
		Size: args.size, Program: args.program, Env: locale.Inherited,
		Appearance: settings.Appearance, Problem: problem,
	})
	if err != nil {
		return exitFailed, err
	}
	return status, nil
}
