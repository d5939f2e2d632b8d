package codex

import (
	"context"
	"errors"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// target returns the connection, and a copy of the thread that the interface shows now.
func (l *Link) target() (*conn, thread, error) {
	l.Locate()
	closed := l.State().Closed
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil || l.threads[l.shown] == nil {
		return nil, thread{}, wire.Errorf(wire.Conflict, "%s", closed)
	}
	return l.conn, *l.threads[l.shown], nil
}

// Say starts a turn, or steers the one that is running. The server takes a leading ! or / as text.
func (l *Link) Say(ctx context.Context, prompt wire.Prompt) error {
	c, shown, err := l.target()
	if err != nil {
		return err
	}
	text, images := talk.Attach(prompt)
	var input []object
	if text != "" {
		input = append(input, object{"type": "text", "text": text})
	}
	for _, image := range images {
		input = append(input, object{"type": "localImage", "path": image})
	}
	_, err = c.call(ctx, "turn/start", object{"threadId": shown.id, "input": input})
	return explain(err)
}

// Tell adds a note to what the model has read, without starting a turn.
func (l *Link) Tell(ctx context.Context, note string) error {
	c, shown, err := l.target()
	if err != nil {
		return err
	}
	message := object{"type": "message", "role": "developer", "content": []object{{"type": "input_text", "text": note}}}
	_, err = c.call(ctx, "thread/inject_items", object{"threadId": shown.id, "items": []object{message}})
	return explain(err)
}

// Stop interrupts the turn that is running.
func (l *Link) Stop(ctx context.Context) error {
	c, shown, err := l.target()
	if err != nil {
		return err
	}
	// We ask, because a turn that has only just begun has not been announced.
	latest, err := c.call(ctx, "thread/turns/list", object{"threadId": shown.id, "limit": 1, "itemsView": "notLoaded"})
	if err == nil {
		_, err = c.call(ctx, "turn/interrupt", object{"threadId": shown.id, "turnId": latest.Get("data.0.id").Str})
	}
	if _, refused := errors.AsType[refusal](err); refused {
		return talk.ErrIdle
	}
	return explain(err)
}

// explain gives a call's failure words that are fit for the owner.
func explain(err error) error {
	if err == nil {
		return nil
	}
	if reason, refused := errors.AsType[refusal](err); refused {
		return wire.Errorf(
			wire.Conflict,
			"Codex refused that: %.300s. %s",
			markup.Visible(string(reason)),
			talk.UseTerminal,
		)
	}
	return wire.Errorf(
		wire.Unavailable,
		"Codex did not answer, so it may not have received that. Look at its terminal.",
	)
}
