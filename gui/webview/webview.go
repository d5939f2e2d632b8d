// Package webview shows a page that the helper's Chromium draws, and passes taps and keys back to it.
package webview

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/draw"
	"image/jpeg"
	"io"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// These limit what the sessions' account sends, and are checked before it is decoded.
const maxFrameBytes, maxFrameSide = 16 << 20, 8192

var errClosed = wire.Errorf(wire.Unavailable, "The browser that showed it has stopped.")

// View is a page at one width, shrunk if the room is narrower. Only Follow may be called off the UI goroutine.
type View struct {
	widget.BaseWidget
	// OnPicked runs when a tap has chosen an element, and OnReport when the report on that, or the page, has come.
	OnPicked func()
	OnReport func(wire.PageReport)
	// Picking makes the next tap choose an element for a report. The page does not get that tap.
	Picking bool

	awaitsReport bool
	stage        *kit.Stage
	picture      *canvas.Image
	pageWidth    float32
	inputs       chan wire.ViewInput // Nil until connected.
	sent         wire.ViewInput      // The last size.
	gesture
}

// New makes a blank view.
func New(stage *kit.Stage) *View {
	v := &View{stage: stage, picture: &canvas.Image{ScaleMode: canvas.ImageScaleFastest}}
	v.ExtendBaseWidget(v)
	return v
}

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(kit.Custom(func(fyne.Size) { v.fit() }, v.picture))
}

// SetPageWidth chooses the width that the page is laid out at.
func (v *View) SetPageWidth(width float32) {
	v.pageWidth = width
	v.fit()
}

// Veil hides the picture. The view keeps its size, which a page needs before it can be drawn.
func (v *View) Veil(hidden bool) { kit.SetVisible(v.picture, !hidden) }

// Report asks for a report on the whole page.
func (v *View) Report() {
	v.Picking = false
	v.awaitsReport = true
	v.send(wire.ViewInput{Kind: "report"})
}

// zoom is how large one of the page's pixels is.
func (v *View) zoom() float32 { return min(max(v.Size().Width, 1)/v.pageWidth, 1) }

func (v *View) fit() {
	size := v.Size()
	zoom := v.zoom()
	kit.Place(v.picture, float32(int(size.Width-v.pageWidth*zoom)/2), 0, v.pageWidth*zoom, size.Height)
	wanted := wire.ViewInput{
		Kind:  "size",
		X:     float64(v.pageWidth),
		Y:     float64(size.Height / zoom),
		Scale: float64(zoom * v.stage.Scale()),
	}
	if wanted != v.sent {
		v.sent = wanted
		v.send(wanted)
	}
}

// send drops input when a stalled browser's queue is full, so that the window never blocks.
func (v *View) send(input wire.ViewInput) {
	select {
	case v.inputs <- input:
	default:
	}
}

// Follow shows the pictures that come over conn until it or ctx ends, and returns the reason.
// It calls live, on the UI goroutine, when the first picture arrives.
func (v *View) Follow(ctx context.Context, conn io.ReadWriteCloser, live func()) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { conn.Close() })
	inputs := make(chan wire.ViewInput, 256)
	go func() {
		for encoder := json.NewEncoder(conn); ; {
			select {
			case input := <-inputs:
				_ = encoder.Encode(input) // The reader sees a connection that has ended.
			case <-ctx.Done():
				return
			}
		}
	}()
	fyne.DoAndWait(func() {
		v.inputs = inputs
		v.sent = wire.ViewInput{}
		v.fit()
	})
	lines := bufio.NewScanner(conn)
	for lines.Buffer(nil, maxFrameBytes); lines.Scan(); {
		var output wire.ViewOutput
		if json.Unmarshal(lines.Bytes(), &output) != nil {
			break
		} else if output.Problem != "" {
			return wire.Errorf(wire.Failed, "%.500s", output.Problem)
		}
		frame := decode(output.JPEG)
		fyne.DoAndWait(func() {
			switch {
			case ctx.Err() != nil:
			case output.Editing != nil:
				v.setEditing(*output.Editing)
			case output.Report != nil && v.awaitsReport:
				v.awaitsReport = false
				v.OnReport(*output.Report)
			case frame != nil:
				v.picture.Image = frame
				v.picture.Refresh()
				live()
				live = func() {}
			}
		})
	}
	return errClosed
}

// decode also converts the picture's format, which Fyne would otherwise do on the UI goroutine.
func decode(data []byte) image.Image {
	size, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil || max(size.Width, size.Height) > maxFrameSide {
		return nil
	}
	frame, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	pixels := image.NewRGBA(frame.Bounds())
	draw.Draw(pixels, pixels.Rect, frame, frame.Bounds().Min, draw.Src)
	return pixels
}
