package wire

// Settings is everything that shapes the window: choices made in it, and the owner's config file.
type Settings struct {
	SkipWelcome bool       `json:"skip_welcome"`
	Appearance  Appearance `json:"appearance"` // FontSize is the remembered one, if any.
	// ConfigProblem says why the config file was not applied, and how to mend it.
	ConfigProblem string `json:"config_problem"`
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
