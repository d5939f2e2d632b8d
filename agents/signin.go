package agents

import (
	"bufio"
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"

	"archipelago-terminal/internal/pattern"
)

var (
	signInLink = pattern.New(`^https?://\S+$`)
	deviceCode = pattern.New(`^[A-Z0-9]{3,}-[A-Z0-9]{3,}$`)
)

// SignInByDevice shows a link and a code, and returns when the owner has used them on another device.
func (c Codex) SignInByDevice(ctx context.Context, show func(wire.Progress)) error {
	const instruction = "Open this link on your phone, and enter the code"
	const hint = "Device sign-in must be allowed in your ChatGPT security settings."
	return c.awaitSignIn(ctx, instruction, hint, show, "--device-auth")
}

// SignInByBrowser shows a link that works only in a browser on this machine.
func (c Codex) SignInByBrowser(ctx context.Context, show func(wire.Progress)) error {
	const instruction = "Open this link in a browser on this machine"
	const hint = "Without a browser here, use a device code."
	return c.awaitSignIn(ctx, instruction, hint, show)
}

func (c Codex) awaitSignIn(
	ctx context.Context, instruction, hint string, show func(wire.Progress), flags ...string,
) error {
	cmd := child.Command(ctx, append([]string{c.Path, "login"}, flags...)...)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return err
	}
	show(wire.Progress{What: "Asking Codex for a sign-in link"})

	progress := wire.Progress{What: instruction}
	var said string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		line := strings.TrimSpace(ansi.Strip(lines.Text()))
		switch {
		case signInLink().MatchString(line):
			progress.Link = line
			show(progress)
		case deviceCode().MatchString(line):
			progress.Code = line
			show(progress)
		case line != "":
			said = line
		}
	}
	if cmd.Wait() != nil {
		return wire.Errorf(wire.Failed, "Codex did not sign in: %s. "+
			"Check the network and try again. %s", child.LastLine(said), hint)
	}
	return nil
}

// SignInByKey hands Codex an API key on its standard input.
func (c Codex) SignInByKey(ctx context.Context, key string) error {
	cmd := child.Command(ctx, c.Path, "login", "--with-api-key")
	cmd.Stdin = strings.NewReader(key + "\n")
	if _, err := child.Output(cmd); err != nil {
		reason := strings.ReplaceAll(err.Error(), key, "…")
		return wire.Errorf(wire.Failed, "Codex did not take the key (%s). Check it and try again.", reason)
	}
	return nil
}
