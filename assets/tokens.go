// Package assets holds the design tokens and the icon. The window's theme, the
// terminal's palette and tmux's colours are all read from tokens.json.
package assets

import (
	_ "embed"
	"encoding/json"
)

//go:embed tokens.json
var tokenFile []byte

// Tokens is the parsed token file. Treat it as read-only.
var Tokens = parseTokens()

// TokenSet mirrors tokens.json. Sizes are device-independent units.
type TokenSet struct {
	Color struct {
		Backdrop, BackdropGlow, Bar, Card, Dialog, Menu, Scrim Color
		Border, Divider, Inset, Hover                          Color
		Accent, AccentText, Brand, OnBrand, Toggle             Color
		Title, Control, Body, Secondary, Faint                 Color
		Success, Error, ErrorText, Info                        Color
	}
	Text     struct{ Caption, Body, Navigation, CardTitle, DialogTitle, PageTitle float32 }
	Radius   struct{ Badge, Input, Button, Card float32 }
	Size     struct{ Target, Sidebar, Rail, WideAbove, Dialog float32 }
	Terminal struct {
		Background, Foreground, Cursor, Selection Color
		FontSize                                  float64
		ANSI                                      [16]Color
	}
}

func parseTokens() (set TokenSet) {
	if err := json.Unmarshal(tokenFile, &set); err != nil {
		panic("assets/tokens.json: " + err.Error())
	}
	return set
}
