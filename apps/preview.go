package apps

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/loopback"
)

const previewNote = "preview.json"

// LastPreview returns what the preview last said of itself, or nil. Whether its session lives is the caller's to see.
func (p *Project) LastPreview() *wire.AppPreview { return readNote[wire.AppPreview](p, previewNote) }

// Preview builds the app and serves it with data of its own, until ctx is done or it stops. It runs in a session.
func (p *Project) Preview(ctx context.Context, session string, echo io.Writer) error {
	note := wire.AppPreview{State: wire.PreviewBuilding, Session: session, Since: time.Now()}
	if last := p.LastPreview(); last != nil {
		note.Port = last.Port // The same address, if it can be had.
	}
	if err := errors.Join(p.makeOwn(), p.saveNote(previewNote, note)); err != nil {
		return err
	}
	err := p.preview(ctx, &note, echo)
	if ctx.Err() != nil {
		return nil
	}
	note.State, note.Problem = wire.PreviewFailed, err.Error()
	if failed, ok := errors.AsType[*commandFailure](err); ok {
		note.Problem = strings.TrimSpace(failed.what + "\n" + failed.output)
	}
	return errors.Join(err, p.saveNote(previewNote, note))
}

func (p *Project) preview(ctx context.Context, note *wire.AppPreview, echo io.Writer) error {
	steps, err := p.recipe()
	if err == nil {
		err = p.build(ctx, steps, echo)
	}
	if err == nil {
		note.Port, err = loopback.FreePort(note.Port)
	}
	if err != nil {
		return err
	}
	app, err := p.serve(ctx, steps, note.Port, p.own("data"), echo)
	if err != nil {
		return err
	}
	defer app.stop()
	note.State, note.URL = wire.PreviewRunning, app.url
	if err := p.saveNote(previewNote, note); err != nil {
		return err
	}
	fmt.Fprintf(echo, "\nThe preview is at %s. Ctrl+C stops it.\n", app.url)
	return <-app.ended
}
