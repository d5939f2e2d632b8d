// Package fonts embeds the typefaces, each under the SIL Open Font License beside it.
//
// The files are unmodified from the packages @expo-google-fonts/inter 0.4.3,
// @expo-google-fonts/montserrat 0.4.2 and @expo-google-fonts/jetbrains-mono 0.4.1.
package fonts

import "embed"

// Licences go wherever the fonts do.
//
//go:embed *-OFL.txt
var Licences embed.FS

// TrueType data for the interface (Inter, Montserrat) and the terminal (JetBrains Mono).
var (
	//go:embed Inter-Regular.ttf
	Body []byte
	//go:embed Inter-Medium.ttf
	BodyMedium []byte
	//go:embed Inter-SemiBold.ttf
	BodySemiBold []byte
	//go:embed Montserrat-Bold.ttf
	Display []byte
	//go:embed JetBrainsMono-Regular.ttf
	Mono []byte
	//go:embed JetBrainsMono-Bold.ttf
	MonoBold []byte
	//go:embed JetBrainsMono-Italic.ttf
	MonoItalic []byte
	//go:embed JetBrainsMono-BoldItalic.ttf
	MonoBoldItalic []byte
)
