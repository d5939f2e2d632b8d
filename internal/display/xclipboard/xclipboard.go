// Package xclipboard reads an image from X's clipboard, of which the toolkit gives only the text.
package xclipboard

import (
	"context"
	"errors"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/picture"
	"archipelago-terminal/internal/display/xconn"
)

// ErrNoImage means that the clipboard is empty, or holds something else.
var ErrNoImage = errors.New("the clipboard holds no image")

var errTooLarge = wire.Errorf(wire.Limit, "The image on the clipboard is over %d MB. "+
	"Save it as a file, and attach that.", picture.MaxBytes>>20)

// reader is a hidden window, to which the clipboard's owner hands its contents.
type reader struct {
	conn   *xgb.Conn
	window xproto.Window
	atoms  map[string]xproto.Atom
}

const (
	clipboard   = "CLIPBOARD"
	incremental = "INCR"
	mailbox     = "ARCHY_PASTE"
)

var formats = []string{"image/png", "image/jpeg"}

// Image returns the clipboard's image as PNG or JPEG. The end of ctx stops the wait for an owner that is stuck.
func Image(ctx context.Context) ([]byte, error) {
	conn, err := xconn.Open("")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, conn.Close)

	r := &reader{conn: conn, atoms: map[string]xproto.Atom{}}
	if err := r.open(); err != nil {
		return nil, err
	}
	for _, format := range formats {
		data, err := r.read(format)
		if err != nil || picture.Is(data) {
			return data, err
		}
	}
	return nil, ErrNoImage
}

func (r *reader) open() error {
	for _, name := range append([]string{clipboard, incremental, mailbox}, formats...) {
		reply, err := xproto.InternAtom(r.conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		r.atoms[name] = reply.Atom
	}
	var err error
	r.window, err = xproto.NewWindowId(r.conn)
	if err != nil {
		return err
	}
	root := xproto.Setup(r.conn).DefaultScreen(r.conn).Root
	return xproto.CreateWindowChecked(r.conn, 0, r.window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0,
		xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange}).Check()
}

// read returns nothing if the owner does not offer the format.
func (r *reader) read(format string) ([]byte, error) {
	xproto.ConvertSelection(r.conn, r.window, r.atoms[clipboard], r.atoms[format], r.atoms[mailbox],
		xproto.TimeCurrentTime)
	answer, err := next[xproto.SelectionNotifyEvent](r.conn)
	if err != nil || answer.Property == xproto.AtomNone {
		return nil, err
	}
	part, err := r.take()
	if err != nil {
		return nil, err
	}
	if part.Type == r.atoms[incremental] {
		return r.readParts()
	}
	return part.Value, nil
}

// readParts takes a large image piece by piece. An empty piece ends it.
func (r *reader) readParts() ([]byte, error) {
	var whole []byte
	for len(whole) <= picture.MaxBytes {
		change, err := next[xproto.PropertyNotifyEvent](r.conn)
		if err != nil {
			return nil, err
		}
		if change.State != xproto.PropertyNewValue {
			continue
		}
		part, err := r.take()
		if err != nil {
			return nil, err
		}
		if len(part.Value) == 0 {
			return whole, nil
		}
		whole = append(whole, part.Value...)
	}
	return nil, errTooLarge
}

// take empties the mailbox, which tells the owner to go on.
func (r *reader) take() (*xproto.GetPropertyReply, error) {
	const words = picture.MaxBytes / 4
	part, err := xproto.GetProperty(r.conn, true, r.window, r.atoms[mailbox], xproto.AtomAny, 0, words).Reply()
	if err == nil && part.BytesAfter > 0 {
		return nil, errTooLarge
	}
	return part, err
}

// next waits for an event of one kind.
func next[E xgb.Event](conn *xgb.Conn) (wanted E, err error) {
	for {
		event, failure := conn.WaitForEvent()
		if event == nil || failure != nil {
			return wanted, wire.Errorf(wire.Unavailable, "The program that holds the clipboard does not answer. "+
				"Copy the image again.")
		}
		if wanted, isWanted := event.(E); isWanted {
			return wanted, nil
		}
	}
}
