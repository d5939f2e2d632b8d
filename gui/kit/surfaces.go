package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/assets"
)

func surface(fill, border assets.Color, radius float32) *canvas.Rectangle {
	return &canvas.Rectangle{FillColor: fill, StrokeColor: border, StrokeWidth: 1, CornerRadius: radius}
}

// Card puts content on a dark, translucent surface.
func Card(content fyne.CanvasObject) *fyne.Container {
	return Stack(surface(Colors.Card, Colors.Border, Radii.Card), Pad(20, 20, content))
}

// Urgent is an opaque card with an orange edge, for something that needs the owner.
func Urgent(content fyne.CanvasObject) *fyne.Container {
	return Stack(surface(Colors.Dialog, Colors.Accent.Alpha(45), Radii.Card), Pad(12, 12, content))
}

// Tray holds controls that stand outside any card, where the backdrop would shine through them.
func Tray(content fyne.CanvasObject) *fyne.Container {
	return Stack(surface(Colors.Card, Colors.Border, Radii.Card), Pad(4, 4, content))
}

// Inset is a lighter patch inside a card.
func Inset(content fyne.CanvasObject) *fyne.Container {
	return Stack(surface(Colors.Inset, Colors.Divider, Radii.Button), Pad(12, 12, content))
}

// Panel is an opaque surface that floats above other content.
func Panel(padding float32, content fyne.CanvasObject) *fyne.Container {
	return Stack(newShield(surface(Colors.Menu, Colors.Border, Radii.Button), nil), Pad(padding, padding, content))
}

// Balloon is like a Panel, but lets the pointer through to what it covers.
func Balloon(padding float32, content fyne.CanvasObject) *fyne.Container {
	return Stack(surface(Colors.Menu, Colors.Border, Radii.Button), Pad(padding, padding, content))
}

// Divider is a hairline.
func Divider() *canvas.Rectangle {
	line := canvas.NewRectangle(Colors.Divider)
	line.SetMinSize(fyne.NewSquareSize(1))
	return line
}

// Plate is an icon on a tinted square.
type Plate struct {
	View    *fyne.Container
	surface *canvas.Rectangle
	glyph   *canvas.Image
}

// NewPlate makes a plate with sides of size.
func NewPlate(icon Icon, tone Tone, size float32) *Plate {
	p := &Plate{surface: new(canvas.Rectangle), glyph: NewGlyph(icon, round(size/4)*2, tone.Text())}
	p.surface.SetMinSize(fyne.NewSquareSize(size))
	p.View = Stack(p.surface, Centre(p.glyph))
	p.Set(icon, tone)
	return p
}

// Set changes the icon and tone.
func (p *Plate) Set(icon Icon, tone Tone) {
	tint(p.surface, tone, Radii.Button)
	SetGlyph(p.glyph, icon, tone.Text())
}

func tint(s *canvas.Rectangle, tone Tone, radius float32) {
	hue, _ := tone.colors()
	fill := hue.Alpha(14)
	if tone == Neutral {
		fill = hue.Alpha(7)
	}
	if s.FillColor != fill {
		s.FillColor = fill
		s.StrokeColor = hue.Alpha(16)
		s.StrokeWidth = 1
		s.CornerRadius = radius
		s.Refresh()
	}
}

// Badge shows a state in a word or two.
type Badge struct {
	View    *fyne.Container
	surface *canvas.Rectangle
	label   *Label
}

// NewBadge makes an empty badge.
func NewBadge() *Badge {
	b := &Badge{surface: new(canvas.Rectangle), label: NewLabel("", Tag)}
	b.View = Stack(b.surface, Pad(8, 2, b.label))
	return b
}

// Set changes the words and tone. Without words the badge is hidden.
func (b *Badge) Set(text string, tone Tone) {
	tint(b.surface, tone, Radii.Badge)
	b.label.SetText(text)
	b.label.SetColor(tone.Text())
	SetVisible(b.View, text != "")
}

// Alert is a sentence that needs attention.
type Alert struct {
	View    *fyne.Container
	surface *canvas.Rectangle
	label   *Label
}

// NewAlert makes a hidden alert.
func NewAlert() *Alert {
	a := &Alert{surface: new(canvas.Rectangle), label: NewParagraph("", Body)}
	a.View = Stack(a.surface, Pad(12, 8, a.label))
	a.View.Hide()
	return a
}

// Quoting marks the alert as holding text that is not ours, whose long words may be broken. It returns
// a.
func (a *Alert) Quoting() *Alert {
	a.label.foreign = true
	return a
}

// Set changes the sentence and tone. Without a sentence the alert is hidden.
func (a *Alert) Set(text string, tone Tone) {
	tint(a.surface, tone, Radii.Input)
	a.label.SetText(text)
	a.label.SetColor(tone.Text())
	SetVisible(a.View, text != "")
}

// SetError shows an error as a sentence, or hides the alert for nil.
func (a *Alert) SetError(err error) { a.Set(Sentence(err), Danger) }

// Placard fills a card that has nothing else to show: loading, empty or failed.
type Placard struct {
	View          *fyne.Container
	plate         *Plate
	title, detail *Label
	action        *Button
}

// NewPlacard makes a blank placard.
func NewPlacard() *Placard {
	p := &Placard{
		plate: NewPlate(IconTerminal, Neutral, 64), action: NewButton("", IconPlus, Primary, nil),
		title: NewParagraph("", CardTitle).Centred(), detail: NewParagraph("", Body).Centred(),
	}
	text := Column(8, p.title, p.detail)
	content := Column(16, Centre(p.plate.View), text, Centre(p.action))
	p.View = Card(Pad(0, 20, Measure(384, content)))
	return p
}

// Action is something that can be done, for a button or a menu.
type Action struct {
	Name     string
	Help     string // What a long press says of it.
	Icon     Icon
	Kind     Kind
	Do       func()
	Disabled bool
	Selected bool
}

// Become makes the button perform an action, and hides it for one with no name.
func (b *Button) Become(action Action) {
	b.SetFace(action.Name, action.Icon, action.Kind)
	b.SetDisabled(action.Disabled)
	b.SetSelected(action.Selected)
	b.OnTap = action.Do
	b.Help = action.Help
	SetVisible(b, action.Name != "")
}

// Set changes everything that the placard says and offers.
func (p *Placard) Set(icon Icon, tone Tone, title, detail string, action Action) {
	p.plate.Set(icon, tone)
	p.title.SetText(title)
	p.detail.SetText(detail)
	p.action.Become(action)
}

// Room is empty space of a height.
func Room(height float32) fyne.CanvasObject { return AtLeast(fyne.NewSize(0, height), Stack()) }

// Section is a card with a title.
func Section(title string, content ...fyne.CanvasObject) *fyne.Container {
	return Card(Column(16, append([]fyne.CanvasObject{NewParagraph(title, CardTitle)}, content...)...))
}
