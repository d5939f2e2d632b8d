package wire

// Settings is everything that shapes the window: choices made in it, and the owner's config file.
type Settings struct {
	SkipWelcome bool       `json:"skip_welcome"`
	Appearance  Appearance `json:"appearance"` // FontSize is the remembered one, if any.
	Comfort     Comfort    `json:"comfort"`
	Consents    Consents   `json:"consents"`
	// ConfigProblem says why a settings file was not applied, and how to mend it.
	ConfigProblem string `json:"config_problem"`
}

// Comfort is how the owner likes to read and type. A zero field has not been chosen, and in a request changes nothing.
type Comfort struct {
	TextPercent    int    `json:"text_percent,omitempty"` // Outside the terminal; from 100 to 200.
	ReducedMotion  *bool  `json:"reduced_motion,omitempty"`
	TouchKeyboard  *bool  `json:"touch_keyboard,omitempty"`  // The on-screen keyboard opens by itself.
	KeyboardLayout string `json:"keyboard_layout,omitempty"` // Of that keyboard, outside a kiosk.
}

// Appearance is the owner's override of the terminal's look. A zero field means the default.
// Colours are validated, and written #rrggbb or #rrggbbaa.
type Appearance struct {
	FontFamily string   `json:"font_family"`
	FontSize   float64  `json:"font_size"`
	Background string   `json:"background"`
	Foreground string   `json:"foreground"`
	Cursor     string   `json:"cursor"`
	Selection  string   `json:"selection"`
	ANSI       []string `json:"ansi"` // Up to 16, from colour 0.
}

// The range of terminal font sizes.
const (
	MinFontSize = 6
	MaxFontSize = 48
)
