package kit

import (
	"math"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/assets"
	"archipelago-terminal/assets/fonts"
)

var (
	regularFont  = fyne.NewStaticResource("Inter-Regular.ttf", fonts.Body)
	mediumFont   = fyne.NewStaticResource("Inter-Medium.ttf", fonts.BodyMedium)
	semiBoldFont = fyne.NewStaticResource("Inter-SemiBold.ttf", fonts.BodySemiBold)
	displayFont  = fyne.NewStaticResource("Montserrat-Bold.ttf", fonts.Display)
	monoFont     = fyne.NewStaticResource("JetBrainsMono-Regular.ttf", fonts.Mono)
)

// TextStyle is one step of the type scale.
type TextStyle struct {
	font  fyne.Resource
	size  float32
	color assets.Color
	fixed bool
}

// The type scale.
var (
	PageTitle   = TextStyle{font: displayFont, size: assets.Tokens.Text.PageTitle, color: Colors.Title}
	DialogTitle = TextStyle{font: semiBoldFont, size: assets.Tokens.Text.DialogTitle, color: Colors.Title}
	CardTitle   = TextStyle{font: semiBoldFont, size: assets.Tokens.Text.CardTitle, color: Colors.Title}
	Navigation  = TextStyle{font: mediumFont, size: assets.Tokens.Text.Navigation, color: Colors.Control}
	Strong      = TextStyle{font: semiBoldFont, size: assets.Tokens.Text.Body, color: Colors.Title}
	Control     = TextStyle{font: mediumFont, size: assets.Tokens.Text.Body, color: Colors.Control}
	Body        = TextStyle{font: regularFont, size: assets.Tokens.Text.Body, color: Colors.Body}
	Code        = TextStyle{font: monoFont, size: float32(assets.Tokens.Terminal.FontSize), color: Colors.Body}
	LargeCode   = TextStyle{font: monoFont, size: assets.Tokens.Text.DialogTitle, color: Colors.Title}
	Caption     = TextStyle{font: regularFont, size: assets.Tokens.Text.Caption, color: Colors.Secondary}
	Tag         = TextStyle{font: mediumFont, size: assets.Tokens.Text.Caption, color: Colors.Secondary}
	// Clock is for the time on the lock, which is read from across a room.
	Clock = TextStyle{font: displayFont, size: 44, color: Colors.Title, fixed: true}
	// PlaceName is for the names in the bottom bar, of which six must fit a phone.
	PlaceName = TextStyle{font: mediumFont, size: 11, color: Colors.Control, fixed: true}
	// Corner is for the second character on a key.
	Corner = TextStyle{font: mediumFont, size: 10, color: Colors.Secondary, fixed: true}
)

// In returns the style in another colour.
func (s TextStyle) In(c assets.Color) TextStyle {
	s.color = c
	return s
}

// textScale enlarges all text, and the widths at which layouts fold.
var textScale float32 = 1

// Fixed returns the style for a place that cannot grow with the owner's text size, such as a key.
func (s TextStyle) Fixed() TextStyle {
	s.fixed = true
	return s
}

// SetTextScale sets the owner's text size, 1 being normal, and reports whether that is a change.
// What is on screen must then be refreshed.
func SetTextScale(scale float32) bool {
	if scale == textScale {
		return false
	}
	textScale = scale
	fyne.CurrentApp().Settings().SetTheme(Theme{})
	return true
}

func (s TextStyle) points() float32 {
	if s.fixed {
		return s.size
	}
	// Titles gain no more than body text does, or one word of them would not fit a phone.
	return s.size + (textScale-1)*min(s.size, Body.size)
}

func (s TextStyle) lineHeight() float32 { return float32(math.Ceil(float64(s.points())*1.4/2) * 2) }

// line makes one line of text.
func (s TextStyle) line(text string) *canvas.Text {
	line := &canvas.Text{Text: text, Color: s.color, TextSize: s.points(), FontSource: s.font}
	// Only theme fonts fall back to other fonts, and their first use scans the system's fonts, which
	// is slow. So they are used only for text that our fonts may not cover.
	if strings.ContainsFunc(text, func(r rune) bool { return r > 'ſ' && !strings.ContainsRune("–—‘’“”…•−€", r) }) {
		line.FontSource = nil
		line.TextStyle = fyne.TextStyle{
			Monospace: s.font == monoFont,
			Bold:      s.font == semiBoldFont || s.font == displayFont,
		}
	}
	return line
}

// LineHeight is the distance between two lines, at the owner's text size.
func (s TextStyle) LineHeight() float32 { return s.lineHeight() }

// Draw makes one line of text, for a widget that places its own. Control and direction characters become marks.
func (s TextStyle) Draw(text string) *canvas.Text { return s.line(printable(text, false)) }

func (s TextStyle) width(text string) float32 {
	return float32(math.Ceil(float64(s.line(text).MinSize().Width)))
}

// fit returns the largest number of runes, up to count, for which cut's text is no wider than width.
func (s TextStyle) fit(count int, width float32, cut func(runes int) string) int {
	count = min(count, int(width)) // No rune is narrower than a unit, and this bounds the work.
	return sort.Search(count, func(n int) bool { return s.width(cut(n+1)) > width })
}

// shorten drops the end of text, or its start, until it fits.
func (s TextStyle) shorten(text string, width float32, keepEnd bool) string {
	if s.width(text) <= width {
		return text
	}
	runes := []rune(text)
	cut := func(n int) string { return strings.TrimRight(string(runes[:n]), " ") + "…" }
	if keepEnd {
		cut = func(n int) string { return "…" + string(runes[len(runes)-n:]) }
	}
	return cut(s.fit(len(runes), width, cut))
}

// wrap breaks text at spaces, and inside a word only when the word alone is too wide.
func (s TextStyle) wrap(text string, width float32) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		for s.width(paragraph) > width && paragraph != "" {
			runes := []rune(paragraph)
			fitting := max(s.fit(len(runes), width, func(n int) string { return string(runes[:n]) }), 1)
			line := string(runes[:fitting])
			if space := strings.LastIndexByte(string(runes[:min(fitting+1, len(runes))]), ' '); space > 0 {
				line = paragraph[:space]
			}
			lines = append(lines, line)
			paragraph = strings.TrimPrefix(paragraph[len(line):], " ")
		}
		lines = append(lines, paragraph)
	}
	return lines
}

// printable shows control and direction characters as marks, so that text from outside cannot disguise itself.
func printable(text string, keepLines bool) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' && keepLines:
			return r
		case r == '\t':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return '¤'
		default:
			return r
		}
	}, text)
}

// Sentence writes an error for the owner to read, or "" for nil.
func Sentence(err error) string {
	if err == nil {
		return ""
	}
	first, size := utf8.DecodeRuneInString(err.Error())
	return strings.TrimSuffix(string(unicode.ToUpper(first))+err.Error()[size:], ".") + "."
}
