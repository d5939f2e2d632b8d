// Package kit is the Archipelago look and the controls that every screen is
// built from. All of them work by finger, pointer and keyboard, and take their
// colours and sizes from the design tokens. Use it on the UI goroutine.
package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"archipelago-terminal/assets"
)

// The token groups, under short names.
var (
	Colors = assets.Tokens.Color
	Sizes  = assets.Tokens.Size
	Radii  = assets.Tokens.Radius
)

// Theme styles the few stock Fyne widgets in use, such as the text entry.
type Theme struct{}

var themeColors = map[fyne.ThemeColorName]color.Color{
	// The window is cleared to the terminal's colour, so that nothing need be drawn behind it.
	theme.ColorNameBackground:        assets.Tokens.Terminal.Background,
	theme.ColorNameForeground:        Colors.Control,
	theme.ColorNamePlaceHolder:       Colors.Secondary,
	theme.ColorNamePrimary:           Colors.Accent,
	theme.ColorNameFocus:             Colors.Hover,
	theme.ColorNameHover:             Colors.Hover,
	theme.ColorNameSelection:         assets.Tokens.Terminal.Selection,
	theme.ColorNameInputBackground:   Colors.Inset,
	theme.ColorNameInputBorder:       Colors.Border,
	theme.ColorNameMenuBackground:    Colors.Menu,
	theme.ColorNameOverlayBackground: Colors.Menu,
	theme.ColorNameScrollBar:         color.Transparent,
	theme.ColorNameShadow:            color.Transparent,
}

// Color implements fyne.Theme.
func (Theme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	if c, ok := themeColors[name]; ok {
		return c
	}
	return theme.DefaultTheme().Color(name, theme.VariantDark)
}

// Font implements fyne.Theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Monospace:
		return monoFont
	case style.Bold:
		return semiBoldFont
	default:
		return regularFont
	}
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return Body.points()
	case theme.SizeNameInputRadius:
		return Radii.Input
	case theme.SizeNameInnerPadding:
		return 14 // With one line of body text, a full touch target.
	default:
		return theme.DefaultTheme().Size(name)
	}
}

// Tone is the colour of a state. It is always shown with words, never alone.
type Tone int

// The tones.
const (
	Neutral Tone = iota
	Success
	Warning
	Danger
	Info
)

// colors returns the tone's hue, for fills and borders, and its text colour.
func (t Tone) colors() (hue, text assets.Color) {
	switch t {
	case Success:
		return Colors.Success, Colors.Success
	case Warning:
		return Colors.Accent, Colors.AccentText
	case Danger:
		return Colors.Error, Colors.ErrorText
	case Info:
		return Colors.Info, Colors.Info
	default:
		return Colors.Title, Colors.Body
	}
}

// Text returns the colour of words in this tone.
func (t Tone) Text() assets.Color {
	_, text := t.colors()
	return text
}
