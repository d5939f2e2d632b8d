package render

import (
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

const (
	keptLines = 2048 // Several screens of text.
	tabSpaces = 4
)

// Measuring returns the app with its text measured by the code that draws it. Each line is then
// shaped once, where Fyne would prepare its font afresh for every measurement.
func Measuring(app fyne.App) fyne.App {
	return measuringApp{app, measuringDriver{app.Driver().(desktopDriver)}}
}

type measuringApp struct {
	fyne.App
	driver fyne.Driver
}

func (a measuringApp) Driver() fyne.Driver { return a.driver }

type desktopDriver interface {
	fyne.Driver
	desktop.Driver
}

type measuringDriver struct{ desktopDriver }

func (measuringDriver) RenderedTextSize(
	text string, points float32, style fyne.TextStyle, source fyne.Resource,
) (size fyne.Size, baseline float32) {
	l := setLine(text, points, style, source)
	return l.size, l.baseline
}

// line is a line of text that has been shaped. Its measures are in units.
type line struct {
	lineKey
	size     fyne.Size
	baseline float32
	glyphs   []shapedGlyph
	ink      *ink // It is nil until the line is drawn.
}

type lineKey struct {
	text   string
	points float32
	font   fyne.Resource
}

type shapedGlyph struct {
	face *font.Face
	id   font.GID
	at   fyne.Position // From the start of the baseline.
}

// The UI goroutine alone uses these.
var (
	lines     cache[lineKey, *line]
	shaper    shaping.HarfbuzzShaper
	segmenter shaping.Segmenter
)

// setLine shapes text in the given font, or else in the theme's font for the style.
func setLine(text string, points float32, style fyne.TextStyle, source fyne.Resource) *line {
	if source == nil {
		source = theme.Font(style)
	}
	return lines.obtain(lineKey{text, points, source}, keptLines, newLine)
}

func newLine(key lineKey) *line {
	const fontsInUse = 16
	shaper.SetFontCacheSize(fontsInUse)
	l := &line{lineKey: key}
	space := l.shape(" ")[0]
	l.baseline = units(space.LineBounds.Ascent)
	l.size.Height = units(space.LineBounds.LineThickness())

	tab := float64(tabSpaces * units(space.Advance))
	for i, part := range strings.Split(strings.ReplaceAll(key.text, "\r", ""), "\t") {
		if i > 0 {
			l.size.Width = float32(tab * math.Floor(float64(l.size.Width)/tab+1))
		}
		for _, run := range l.shape(part) {
			l.appendRun(run)
		}
	}
	return l
}

func (l *line) shape(text string) (runs []shaping.Output) {
	fonts := family{faceOf(l.font)}
	runes := []rune(text)
	whole := shaping.Input{Text: runes, RunEnd: len(runes), Face: fonts.first, Size: fixed.Int26_6(l.points * 64)}
	if isMonospace(fonts.first) {
		// Code is read character by character, so "!=" must not become one sign.
		whole.FontFeatures = []shaping.FontFeature{
			{Tag: opentype.MustNewTag("calt")},
			{Tag: opentype.MustNewTag("liga")},
		}
	}
	for _, run := range segmenter.Split(whole, fonts) {
		runs = append(runs, shaper.Shape(run))
	}
	return runs
}

func (l *line) appendRun(run shaping.Output) {
	for _, g := range run.Glyphs {
		at := fyne.NewPos(l.size.Width+units(g.XOffset), -units(g.YOffset))
		l.glyphs = append(l.glyphs, shapedGlyph{face: run.Face, id: g.GlyphID, at: at})
		l.size.Width += units(g.XAdvance)
	}
}

func units(value fixed.Int26_6) float32 { return float32(value) / 64 }
