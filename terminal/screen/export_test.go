package screen

import "testing"

// The tests that drive real programs are in package screen_test, because testrig imports this package.
// These are the helpers that they share with the others.

type NoHost = noHost

var (
	CSI           = csi
	Describe      = describe
	EmojiSamples  = emojiSamples
	Generate      = generate
	LineDrawing   = string(lineDrawingRunes[1:])
	ReadPages     = readPages
	Recordings    = recordings
	SamplePalette = testPalette
)

func (s *Screen) Feed(output string) { s.feed(output) }

func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	equal(t, what, got, want)
}
