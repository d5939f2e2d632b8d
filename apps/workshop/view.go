package workshop

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"image"
	"net"
	"sync"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/browser"
)

const (
	maxViews     = 3
	maxViewSide  = 4096
	viewPatience = 20 * time.Second
	// A cold Chromium on a small, busy node is far slower to load a page than to answer a tap.
	loadPatience = 3 * time.Minute
)

var views = make(chan struct{}, maxViews)

// View shows a running preview to whoever holds conn, until they hang up. Chromium runs here, as the
// sessions' account and with no display, so the app's code never comes near the owner's screen or keys.
func (w *Workshop) View(dir string, conn net.Conn) error {
	app, err := w.Show(dir)
	if err != nil {
		return err
	} else if app.Preview == nil || app.Preview.URL == "" {
		return wire.Errorf(wire.Conflict, "The app's preview is not running. Start it first.")
	}
	select {
	case views <- struct{}{}:
	default:
		return wire.Errorf(wire.Limit, "%d previews are on screens already. Close one.", maxViews)
	}
	go func() {
		defer func() { conn.Close(); <-views }()
		v := &view{conn: conn, url: app.Preview.URL}
		if err := v.serve(w.Life); err != nil {
			v.send(wire.ViewOutput{Problem: err.Error()})
		}
	}()
	return nil
}

type view struct {
	conn    net.Conn
	url     string
	opened  bool
	width   int64
	console console
	sending sync.Mutex
}

func (v *view) send(output wire.ViewOutput) {
	v.sending.Lock()
	defer v.sending.Unlock()
	if v.conn.SetWriteDeadline(time.Now().Add(viewPatience)) != nil || json.NewEncoder(v.conn).Encode(output) != nil {
		v.conn.Close()
	}
}

func (v *view) serve(ctx context.Context) error {
	tab, stop, err := browser.Start(ctx)
	if err != nil {
		return err
	}
	defer stop()
	defer context.AfterFunc(tab, func() { v.conn.Close() })()
	err = chromedp.Listen(tab, func(event any) {
		v.console.hear(event)
		switch e := event.(type) {
		case *page.EventScreencastFrame:
			go func() {
				// The next frame comes only once this one has been taken, so a slow viewer gets fewer.
				v.send(wire.ViewOutput{JPEG: e.Data})
				seen := page.ScreencastFrameAckParams{SessionID: e.SessionID}
				_, _ = chromedp.Call(tab, page.ScreencastFrameAck, seen)
			}()
		case *page.EventJavascriptDialogOpening:
			//nolint:errcheck // Nobody could see it to answer.
			go chromedp.Call(tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
		}
	})
	for lines := bufio.NewScanner(v.conn); err == nil && lines.Scan(); {
		var in wire.ViewInput
		if err = json.Unmarshal(lines.Bytes(), &in); err == nil {
			patience := viewPatience
			if !v.opened {
				patience = loadPatience
			}
			limited, cancel := context.WithTimeout(tab, patience)
			err = v.obey(limited, in)
			cancel()
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return wire.Errorf(wire.Failed, "The page stopped answering. "+
			"Its script may be in a loop, or this machine too busy. Start the preview again.")
	} else if err != nil {
		return wire.Errorf(wire.Failed, "The page could not be shown (%.200v). Start the preview again.", err)
	}
	return nil
}

var viewKeys = map[string]string{
	"Enter": kb.Enter, "Backspace": kb.Backspace, "Delete": kb.Delete, "Tab": kb.Tab, "Home": kb.Home, "End": kb.End,
	"ArrowLeft": kb.ArrowLeft, "ArrowRight": kb.ArrowRight, "ArrowUp": kb.ArrowUp, "ArrowDown": kb.ArrowDown,
}

const takesText = `document.activeElement.matches(":read-write")`

func (v *view) obey(tab context.Context, in wire.ViewInput) (err error) {
	switch in.Kind {
	case "size":
		side := func(length float64) int64 { return int64(min(max(length, 100), maxViewSide)) }
		scale := chromedp.EmulateScale(min(max(in.Scale, 1), 2))
		v.width = side(in.X)
		err = chromedp.Do(tab, chromedp.EmulateViewport(v.width, side(in.Y), scale))
		if err != nil || v.opened {
			return err
		}
		v.opened = true
		err = chromedp.Do(tab, chromedp.Navigate(v.url))
		if err == nil {
			_, err = chromedp.Call(tab, page.StartScreencast, page.StartScreencastParams{
				Format: "jpeg", Quality: new(int64(92)), MaxFramesInFlight: 1, SendLastFrame: new(true),
			})
		}
	case "reload":
		err = chromedp.Do(tab, chromedp.Navigate(v.url))
	case "tap":
		err = chromedp.Do(tab, chromedp.MouseClickXY(in.X, in.Y))
		editing, _ := chromedp.Run(tab, chromedp.Evaluate[bool](takesText)) // The tap may have left the page.
		v.send(wire.ViewOutput{Editing: &editing})
	case "scroll":
		// The typed command leaves a zero out, and Chromium wants both distances.
		wheel := map[string]any{"type": "mouseWheel", "x": in.X, "y": in.Y, "deltaX": 0, "deltaY": in.Distance}
		err = chromedp.FromContext(tab).Target.Call(tab, input.CommandDispatchMouseEvent, wheel, nil)
	case "report":
		err = v.report(tab, nil)
	case "report-element":
		err = v.report(tab, new(image.Pt(int(in.X), int(in.Y))))
	case "text":
		err = chromedp.Do(tab, browser.Type(in.Text))
	case "key":
		err = chromedp.Do(tab, browser.Type(viewKeys[in.Text]))
	}
	return err
}
