//go:build bench

package bench

import (
	"bytes"
	"image"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

const (
	// A touch screen reports a finger about this often, and a reading finger moves this far each time.
	reportTime   = 8 * time.Millisecond
	reportPixels = 4
	strokeLength = 560
	// slop is the start of a stroke, in which a finger may still be tapping.
	slop = 16
)

func (s *screen) moveTo(at image.Point) {
	xtest.FakeInput(s.Conn, xproto.MotionNotify, 0, 0, s.root, int16(at.X), int16(at.Y), 0)
}

func (s *screen) land(at image.Point) {
	s.moveTo(at)
	xtest.FakeInput(s.Conn, xproto.ButtonPress, 1, 0, s.root, 0, 0, 0)
}

func (s *screen) lift() { xtest.FakeInput(s.Conn, xproto.ButtonRelease, 1, 0, s.root, 0, 0, 0) }

// stroke drags a finger through a point, up for a direction of -1 and down for 1. It returns how many
// different pictures a strip of the screen showed meanwhile, and in what time. The strip is read once for
// each report, which is twice as often as a picture can be due.
func (s *screen) stroke(through image.Point, direction int, strip image.Rectangle) (pictures int, took time.Duration) {
	at := func(travelled int) image.Point { return through.Add(image.Pt(0, direction*(travelled-strokeLength/2))) }
	s.land(at(0))
	s.moveTo(at(slop))
	time.Sleep(100 * time.Millisecond)

	reports := time.NewTicker(reportTime)
	defer reports.Stop()
	last := s.Pixels(strip).Pix
	began := time.Now()
	for travelled := slop; travelled < strokeLength; travelled += reportPixels {
		s.moveTo(at(travelled + reportPixels))
		<-reports.C
		if now := s.Pixels(strip).Pix; !bytes.Equal(now, last) {
			pictures++
			last = now
		}
	}
	took = time.Since(began)

	time.Sleep(150 * time.Millisecond) // A finger that rests flings nothing.
	s.lift()
	return pictures, took
}

// timeFeedback returns the milliseconds from a finger's landing until the pixels beside it change.
func (s *screen) timeFeedback(at image.Point) float64 {
	beside := image.Rect(-8, -8, 0, 0).Add(at)
	before := s.Pixels(beside).Pix
	patience := time.After(10 * time.Second)
	began := time.Now()
	s.land(at)
	defer s.lift()
	for bytes.Equal(s.Pixels(beside).Pix, before) {
		select {
		case <-s.damaged:
		case <-patience:
			s.t.Fatalf("a touch at %v changed nothing", at)
		}
	}
	return millisecondsSince(began)
}
