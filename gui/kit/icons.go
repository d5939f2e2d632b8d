package kit

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/assets"
)

// Icon is SVG path data on a grid of 24, drawn as a round-ended outline.
type Icon string

const frame = "M5 4H19Q21 4 21 6V18Q21 20 19 20H5Q3 20 3 18V6Q3 4 5 4Z"
const ring = "M12 3C17 3 21 7 21 12C21 17 17 21 12 21C7 21 3 17 3 12C3 7 7 3 12 3Z"

// The icons.
const (
	NoIcon       Icon = ""
	IconHome     Icon = "M3 11L12 3L21 11M5 9.5V20H10V14H14V20H19V9.5"
	IconTerminal Icon = frame + "M7 9L10 12L7 15M13 15H17"
	IconSessions Icon = "M12 3L21 8L12 13L3 8ZM3 12L12 17L21 12M3 16L12 21L21 16"
	IconHelp     Icon = ring + "M9.4 9.6C9.4 6.6 14.6 6.6 14.6 9.6C14.6 11.6 12 11.4 12 13.4M12 16.8V17"
	IconAlert    Icon = "M12 4L21.5 20H2.5ZM12 10V14M12 16.9V17.1"
	IconPlus     Icon = "M12 5V19M5 12H19"
	IconClose    Icon = "M6 6L18 18M18 6L6 18"
	IconCheck    Icon = "M5 12.5L10 17.5L19 7"
	IconPlay     Icon = "M7 4.5L19 12L7 19.5Z"
	IconReopen   Icon = "M4 4V9H9" +
		"M4.6 9C6 5.8 8.8 4 12 4C16.4 4 20 7.6 20 12C20 16.4 16.4 20 12 20C8.6 20 5.8 18 4.6 15"
	IconPower     Icon = "M12 3V11M7 6.2C1.6 11 4.8 20.5 12 20.5C19.2 20.5 22.4 11 17 6.2"
	IconTrash     Icon = "M4 7H20M9 7V4H15V7M6 7L7 20H17L18 7M10 11V16M14 11V16"
	IconPin       Icon = "M8 3H16M9.5 3V9L6 14H18L14.5 9V3M12 14V21"
	IconPencil    Icon = "M4 20L5 15.5L16.5 4L20 7.5L8.5 19ZM14 6.5L17.5 10"
	IconMore      Icon = "M4.5 11.5H5.5V12.5H4.5ZM11.5 11.5H12.5V12.5H11.5ZM18.5 11.5H19.5V12.5H18.5Z"
	IconFolder    Icon = "M3 7Q3 5 5 5H9L11 8H19Q21 8 21 10V17Q21 19 19 19H5Q3 19 3 17Z"
	IconNewFolder Icon = IconFolder + "M12 11V16M9.5 13.5H14.5"
	IconUp        Icon = "M6 15L12 9L18 15"
	IconDown      Icon = "M6 9L12 15L18 9"
	IconRight     Icon = "M9 6L15 12L9 18"
	IconParent    Icon = "M12 19V5M6 11L12 5L18 11"
	IconToEnd     Icon = "M12 4V16M7 11L12 16L17 11M5 20H19"
	IconSearch    Icon = "M10.5 4C14.1 4 17 6.9 17 10.5C17 14.1 14.1 17 10.5 17" +
		"C6.9 17 4 14.1 4 10.5C4 6.9 6.9 4 10.5 4ZM15.5 15.5L20.5 20.5"
	IconCopy Icon = "M11 9H18Q20 9 20 11V18Q20 20 18 20H11Q9 20 9 18V11Q9 9 11 9Z" +
		"M5 15Q4 14.5 4 13V6Q4 4 6 4H13Q14.5 4 15 5"
	IconPaste      Icon = "M9 3H15V7H9ZM9 5H7Q5 5 5 7V19Q5 21 7 21H17Q19 21 19 19V7Q19 5 17 5H15M9 12H15M9 16H13"
	IconLink       Icon = "M14 4H20V10M20 4L11 13M18 14V18Q18 20 16 20H6Q4 20 4 18V8Q4 6 6 6H10"
	IconSmaller    Icon = "M3 19L7.5 8L12 19M4.6 15.5H10.4M16 9H21"
	IconLarger     Icon = "M2.5 19L8 5L13.5 19M4.4 14.5H11.6M16 8H22M19 5V11"
	IconFullscreen Icon = "M4 9V4H9M15 4H20V9M20 15V20H15M9 20H4V15"
	IconSplitRight Icon = frame + "M12 4V20"
	IconSplitDown  Icon = frame + "M3 12H21"
	IconNextPane   Icon = "M4 8H19M15.5 4.5L19 8L15.5 11.5M20 16H5M8.5 12.5L5 16L8.5 19.5"
	IconZoom       Icon = frame + "M13 8H17V12M11 16H7V12"
	IconRecord     Icon = ring + "M12 10C14.7 10 14.7 14 12 14C9.3 14 9.3 10 12 10Z"
	IconEditor     Icon = frame + "M3 14H21M7 9H13"
	IconLeft       Icon = "M15 6L9 12L15 18"
	IconKeyboard   Icon = "M4 6H20Q22 6 22 8V16Q22 18 20 18H4Q2 18 2 16V8Q2 6 4 6ZM6 10H6.2M10 10H10.2" +
		"M14 10H14.2M18 10H18.2M8 14.2H16"
	IconHideKeys Icon = "M5 3H19Q21 3 21 5V13Q21 15 19 15H5Q3 15 3 13V5Q3 3 5 3ZM7.5 7H7.7M12 7H12.2" +
		"M16.5 7H16.7M8.5 11H15.5M9 18.5L12 21L15 18.5"
	IconShift     Icon = "M12 4L20 12.5H15.5V19H8.5V12.5H4Z"
	IconBackspace Icon = "M9 5H19Q21 5 21 7V17Q21 19 19 19H9L2.5 12ZM11.5 9.5L16.5 14.5M16.5 9.5L11.5 14.5"
	IconEnter     Icon = "M20 5V12Q20 15 17 15H5M9 10.5L4.5 15L9 19.5"
	IconLock      Icon = "M7 11H17Q19 11 19 13V19Q19 21 17 21H7Q5 21 5 19V13Q5 11 7 11Z" +
		"M8 11V7C8 1.7 16 1.7 16 7V11M12 15V17"
	IconSettings Icon = "M4 7H13M19 7H20M4 17H5M11 17H20" +
		"M16 4.3C19.6 4.3 19.6 9.7 16 9.7C12.4 9.7 12.4 4.3 16 4.3Z" +
		"M8 14.3C11.6 14.3 11.6 19.7 8 19.7C4.4 19.7 4.4 14.3 8 14.3Z"
	IconDashboard Icon = "M4 4H10V12H4ZM14 4H20V8H14ZM14 12H20V20H14ZM4 16H10V20H4Z"
	IconSetup     Icon = "M4 6.5L6 8.5L9.5 4.5M13 6.5H20M4 13L6 15L9.5 11M13 13H20M5 19.5H8M13 19.5H20"
	IconSystem    Icon = "M5 4H19Q21 4 21 6V11H3V6Q3 4 5 4ZM3 11V18Q3 20 5 20H19Q21 20 21 18V11M7 7.5H7.2" +
		"M7 15.5H7.2M12 7.5H17M12 15.5H17"
	IconSpark Icon = "M11 4L13 10L19 12L13 14L11 20L9 14L3 12L9 10ZM19 3V7M17 5H21"
	IconUsage Icon = "M4 4V20H20M8.5 16V12M13 16V7M17.5 16V10"
	IconRuns  Icon = "M6 3V15M6 15C10 15 10 21 6 21C2 21 2 15 6 15Z" +
		"M18 9C14 9 14 3 18 3C22 3 22 9 18 9ZM18 9C18 15 14 18 9 18"
	IconDocument Icon = "M7 3H14L19 8V19Q19 21 17 21H7Q5 21 5 19V5Q5 3 7 3ZM14 3V8H19M9 13H15M9 17H13"
	IconApps     Icon = "M4 4H10V10H4ZM14 4H20V10H14ZM4 14H10V20H4ZM17 14V20M14 17H20"
	IconTablet   Icon = "M7 3H17Q19 3 19 5V19Q19 21 17 21H7Q5 21 5 19V5Q5 3 7 3ZM11 17.5H13"
	IconBackup   Icon = "M3 5H21V9H3ZM5 9V18Q5 20 7 20H17Q19 20 19 18V9M10 13H14"
	IconBox      Icon = "M7 4H17Q20 4 20 7V17Q20 20 17 20H7Q4 20 4 17V7Q4 4 7 4Z"
	IconChat     Icon = "M6 4H18Q21 4 21 7V14Q21 17 18 17H10L5.5 20.5V17Q3 16.6 3 14V7Q3 4 6 4Z"
	IconUndo     Icon = "M9 4L4 9L9 14M4 9H14.5C21.8 9 21.8 20 14.5 20H10"
	IconSkip     Icon = "M7 12H17"
	IconAgent    Icon = frame + "M3 14H21M13 4V14"
)

func (i Icon) resource(c assets.Color) fyne.Resource {
	svg := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">`+
		`<path d="%s" fill="none" stroke="%s" `+
		`stroke-opacity="%.2f" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/></svg>`,
		i, c.Alpha(100), float32(c.A)/0xff)
	return fyne.NewStaticResource(string(i)+c.String()+".svg", []byte(svg)) // Fyne caches by name.
}

// NewGlyph draws an icon at a size.
func NewGlyph(icon Icon, size float32, c assets.Color) *canvas.Image {
	glyph := canvas.NewImageFromResource(icon.resource(c))
	glyph.SetMinSize(fyne.NewSquareSize(size))
	return glyph
}

// SetGlyph changes what NewGlyph drew. No change costs no repaint.
func SetGlyph(glyph *canvas.Image, icon Icon, c assets.Color) {
	if next := icon.resource(c); next.Name() != glyph.Resource.Name() {
		glyph.Resource = next
		glyph.Refresh()
	}
}

// NewLogo draws the Archipelago mark at a size.
func NewLogo(size float32) *canvas.Image {
	logo := canvas.NewImageFromResource(fyne.NewStaticResource("logo.svg", assets.Logo))
	logo.SetMinSize(fyne.NewSquareSize(size))
	return logo
}
