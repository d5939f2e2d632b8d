package assets

import _ "embed" // The images are compiled in.

var (
	// Logo is the Archipelago mark, as SVG.
	//
	//go:embed logo.svg
	Logo []byte
	// Icon is the program's icon, as PNG.
	//
	//go:embed icon.png
	Icon []byte
)
