package demo

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/madeup/standin"
)

// standInScript has Claude Code's name, by which the helper finds it. It is not on the PATH.
const standInScript = "\"$ARCHY_PROGRAM\" stand-in \"$1\"\nexit $?\n"

// startAgents makes a session for each of the stand-in's conversations.
func (d *Demo) startAgents(ctx context.Context) error {
	script := filepath.Join(d.home(), ".demo", "claude")
	if err := os.MkdirAll(filepath.Dir(script), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(script, []byte(standInScript), 0o600); err != nil {
		return err
	}
	if err := d.client.Consent(ctx, wire.Hooks, true); err != nil {
		return err
	}
	var sessions []wire.NewSession
	for _, scene := range standin.Scenes() {
		program := []string{"bash", script, scene.Name}
		sessions = append(sessions, wire.NewSession{Name: scene.Name, Dir: scene.Dir, Program: program})
	}
	return d.create(ctx, sessions)
}

// promptAgents begins each conversation's turn, which goes on while the window opens.
func (d *Demo) promptAgents(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for _, scene := range standin.Scenes() {
		if err := d.awaitAgent(ctx, scene.Name); err != nil {
			return err
		}
		if err := d.client.Say(ctx, scene.Name, wire.Prompt{Text: scene.Prompt}); err != nil {
			return err
		}
	}
	return nil
}

func (d *Demo) awaitAgent(ctx context.Context, session string) error {
	for {
		chat, err := d.client.Chat(ctx, wire.ChatRequest{Session: session, Limit: 1})
		if err != nil || chat.Closed == "" {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}
