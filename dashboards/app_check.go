package dashboards

import (
	"fmt"
	"image/png"
	"path"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

const (
	maxFindingsShown = 40
	maxPicturePixels = 32 << 20
	tallestPicture   = 560 // So that its buttons stay in view.
)

var levelTones = map[wire.Level]kit.Tone{
	"":           kit.Info,
	wire.Passed:  kit.Success,
	wire.Warning: kit.Warning,
	wire.Failure: kit.Danger,
}

// AppCheck shows an app's check: its stages, what it found, and its screenshots.
type AppCheck struct {
	View *fyne.Container

	fetch            func(name string, got func(png string, err error))
	shown            *wire.AppCheck
	note             *kit.Label
	stages, findings *fyne.Container
	gallery          *fyne.Container
	widths           *kit.Choice[string]
	caption          *kit.Label
	picture          *canvas.Image
	screens          []string
	screen           int
	width            string
}

// NewAppCheck makes the view. fetch must call got on the UI goroutine.
func NewAppCheck(fetch func(name string, got func(png string, err error))) *AppCheck {
	c := &AppCheck{
		fetch:    fetch,
		note:     kit.NewParagraph("", kit.Body),
		stages:   kit.Grid(8, 150),
		findings: kit.Column(8),
		width:    "390",
		caption:  kit.NewListing("", kit.Strong).Centred(),
		picture:  &canvas.Image{FillMode: canvas.ImageFillContain},
	}
	var widths []kit.Option[string]
	for _, width := range []string{"320", "390", "768", "1440"} {
		widths = append(widths, kit.Option[string]{Name: width + " px", Value: width})
	}
	c.widths = kit.NewChoice(func(width string) {
		c.width = width
		c.turn(0)
	}, widths...)

	earlier := kit.NewIconButton("Earlier screen", kit.IconLeft, func() { c.turn(-1) })
	later := kit.NewIconButton("Later screen", kit.IconRight, func() { c.turn(1) })
	pager := kit.Row(4, earlier, kit.Grow(c.caption), later)
	controls := kit.Beside(12, 260, pager, c.widths.View)
	c.gallery = kit.Section("Screenshots", controls, kit.Tall(c.pictureHeight, c.picture))

	c.View = kit.Column(12, kit.Section("Results", c.note, c.stages, c.findings), c.gallery)
	c.fill(nil)
	return c
}

func (c *AppCheck) pictureHeight(room float32) float32 {
	if c.picture.Image == nil {
		return 0
	}
	size := c.picture.Image.Bounds().Size()
	return min(float32(size.Y)*min(room/float32(size.X), 1), tallestPicture)
}

// Show changes nothing on screen unless the check has changed.
func (c *AppCheck) Show(check *wire.AppCheck) {
	if !reflect.DeepEqual(check, c.shown) {
		c.fill(check)
		c.View.Refresh()
	}
}

func (c *AppCheck) fill(check *wire.AppCheck) {
	c.shown = check
	c.stages.Objects = nil
	c.findings.Objects = nil
	c.screens = nil

	c.note.SetText(checkNote(check))
	if check == nil {
		check = new(wire.AppCheck)
	}
	for _, stage := range check.Stages {
		name := kit.NewLabel(stage.Name, kit.Tag)
		style := kit.Strong.In(levelTones[stage.Level].Text())
		level := kit.NewParagraph(words.StageLevel(stage.Level), style)
		c.stages.Add(kit.Inset(kit.Column(2, name, level)))
	}
	for _, f := range check.Findings[:min(len(check.Findings), maxFindingsShown)] {
		c.findings.Add(findingView(f))
	}
	for _, file := range check.Screenshots {
		if name, first := strings.CutSuffix(path.Base(file), "-320.png"); first && !slices.Contains(c.screens, name) {
			c.screens = append(c.screens, name)
		}
	}
	kit.SetVisible(c.stages, len(check.Stages) > 0)
	kit.SetVisible(c.findings, len(check.Findings) > 0)
	kit.SetVisible(c.gallery, c.screens != nil)
	if c.screens != nil {
		c.turn(0)
	}
}

func checkNote(check *wire.AppCheck) string {
	switch {
	case check == nil:
		return "Check judges the manifest, runs the build and tests, and looks at each screen at four widths."
	case check.Running:
		return "Checking. This goes on if you leave."
	case check.Outdated:
		return "The app has changed since this check."
	case len(check.Findings) > maxFindingsShown:
		return fmt.Sprintf("These are the first %d of %d findings.", maxFindingsShown, len(check.Findings))
	case check.Passed:
		return "Everything that was checked passed."
	}
	return "The agent can mend these: ask it to make the check pass."
}

func findingView(f wire.AppFinding) fyne.CanvasObject {
	levelName := "Warning"
	if f.Level == wire.Failure {
		levelName = "Fail"
	}
	level := kit.NewBadge()
	level.Set(levelName, levelTones[f.Level])

	place := kit.NewListing(words.FindingPlace(f), kit.Code)
	message := kit.NewListing(f.Message, kit.Control)
	fix := kit.NewListing(f.Fix, kit.Body)
	parts := kit.Column(4, kit.Tagged(8, place, level.View), message, fix)
	if f.Output != "" {
		parts.Add(kit.NewListing(f.Output, kit.Code))
	}
	return kit.Inset(parts)
}

func (c *AppCheck) fileName() string { return c.screens[c.screen] + "-" + c.width + ".png" }

func (c *AppCheck) turn(by int) {
	c.screen = (c.screen + by + len(c.screens)) % len(c.screens)
	c.widths.Set(c.width)
	c.caption.SetText(fmt.Sprintf("Screen “%s”, %d of %d", c.screens[c.screen], c.screen+1, len(c.screens)))
	name := c.fileName()
	c.fetch(name, func(data string, err error) {
		if c.screens == nil || name != c.fileName() {
			return
		}
		c.picture.Image = nil
		size, damaged := png.DecodeConfig(strings.NewReader(data))
		if err != nil || damaged != nil || size.Width*size.Height > maxPicturePixels {
			c.caption.SetText("This picture cannot be shown.")
		} else {
			c.picture.Image, _ = png.Decode(strings.NewReader(data))
		}
		c.View.Refresh()
	})
}
