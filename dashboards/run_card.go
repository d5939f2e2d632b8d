package dashboards

import (
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// looks gives the icon and tone for each state of a run or of a phase.
var looks = map[string]struct {
	icon kit.Icon
	tone kit.Tone
}{
	"pending":  {kit.IconSkip, kit.Neutral},
	"accepted": {kit.IconCheck, kit.Success},
	"untested": {kit.IconAlert, kit.Warning},
	"stale":    {kit.IconReopen, kit.Neutral},
	"queued":   {kit.IconMore, kit.Info},
	"working":  {kit.IconSpark, kit.Info},
	"review":   {kit.IconSearch, kit.Warning},
	"held":     {kit.IconAlert, kit.Warning},
	"done":     {kit.IconCheck, kit.Success},
	"closed":   {kit.IconClose, kit.Neutral},
}

// brief keeps the start of long text.
func brief(text string, most int) string {
	if cut := fmt.Sprintf("%.*s", most, text); cut != text {
		return strings.TrimSpace(cut) + "…"
	}
	return text
}

var badgeTones = map[words.Tone]kit.Tone{
	words.Success: kit.Success,
	words.Warning: kit.Warning,
	words.Danger:  kit.Danger,
	words.Info:    kit.Info,
}

// RunCard is one run in a list.
type RunCard struct {
	View *kit.Button

	plate               *kit.Plate
	state               *kit.Badge
	goal, place, status *kit.Label
	track               *part
}

// NewRunCard makes a card that opens its run when tapped.
func NewRunCard(goal string, open func()) *RunCard {
	c := &RunCard{
		plate:  kit.NewPlate(kit.IconRuns, kit.Neutral, 44),
		state:  kit.NewBadge(),
		track:  newPart(0),
		goal:   kit.NewListing(brief(words.LogLine(goal), 140), kit.CardTitle),
		place:  kit.NewPath("", kit.Code),
		status: kit.NewListing("", kit.Caption),
	}
	titles := kit.Column(2, kit.Tagged(8, c.goal, c.state.View), c.place)
	heading := kit.Row(12, c.plate.View, kit.Grow(titles))
	face := kit.Pad(20, 16, kit.Column(12, heading, c.track.view, c.status))
	c.View = kit.NewTile(c.goal.Text(), kit.Tile, face, open)
	return c
}

// Show draws a run. Paths under home are shortened.
func (c *RunCard) Show(r wire.RunSummary, home string) {
	look := looks[string(r.State)]
	c.plate.Set(look.icon, look.tone)
	c.state.Set(words.RunBadge(r).Text, look.tone)
	c.place.SetText(words.Path(r.Workspace, home))
	c.status.SetText(brief(words.RunStatus(r), 240) + "  ·  " + words.Ago(r.UpdatedAt, time.Now()))
	c.track.show(r.Track, func() []fyne.CanvasObject {
		segments := kit.Grid(4, 1)
		for _, station := range r.Track {
			segment := &canvas.Rectangle{FillColor: kit.Colors.Hover, CornerRadius: 2}
			if tone := looks[station.State].tone; tone != kit.Neutral {
				segment.FillColor = tone.Text()
			}
			segments.Add(kit.AtLeast(fyne.NewSize(0, 4), segment))
		}
		return []fyne.CanvasObject{segments}
	})
}
