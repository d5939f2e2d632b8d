package dashboards

import (
	"cmp"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// phases is a run's route, and the newest checkpoint of one phase on it.
type phases struct {
	root       *fyne.Container
	stations   []station
	checkpoint *part
	papers     *papers

	run    wire.Run
	chosen string // The owner's choice of phase, or "" to follow the run.
}

type station struct {
	button *kit.Button
	glyph  *canvas.Image
	state  *kit.Label
}

func newPhases(run wire.Run, services RunServices) *phases {
	p := &phases{checkpoint: newPart(14), papers: newPapers(services)}
	p.papers.listsAll = true
	track := kit.Grid(4, 80)
	for _, phase := range run.Track {
		s := station{
			glyph: kit.NewGlyph(kit.IconSkip, 20, kit.Colors.Faint),
			state: kit.NewParagraph("", kit.Caption).Centred(),
		}
		title := kit.NewParagraph(phase.Title, kit.Tag.In(kit.Colors.Control)).Centred()
		face := kit.Pad(2, 8, kit.Column(2, kit.Centre(s.glyph), title, s.state))
		s.button = kit.NewTile(phase.Title+" phase", kit.Destination, face, func() {
			p.chosen = phase.Phase
			p.show(p.run, false)
		})
		p.stations = append(p.stations, s)
		track.Add(s.button)
	}
	facts := kit.NewListing("Run "+run.ID+", on the route "+run.Route, kit.Caption)
	p.root = kit.Column(16, kit.Card(kit.Column(16, facts, track, kit.Divider(), p.checkpoint.view)), p.papers.view)
	return p
}

func (p *phases) view() fyne.CanvasObject { return p.root }

func (p *phases) show(run wire.Run, _ bool) {
	p.run = run
	c, found := newest(run, func(c wire.Checkpoint) bool { return p.chosen == "" || c.Phase == p.chosen })
	for i, s := range p.stations {
		state := words.Station(run, run.Track[i])
		color := badgeTones[state.Tone].Text()
		kit.SetGlyph(s.glyph, looks[run.Track[i].State].icon, color)
		s.state.SetText(state.Text)
		s.state.SetColor(color)
		s.button.SetSelected(run.Track[i].Phase == cmp.Or(c.Phase, p.chosen))
	}

	c.Shown = false // That changes nothing here, and so must not cause a redraw.
	p.checkpoint.show([]any{c, p.chosen, run.Awaits(c)}, func() []fyne.CanvasObject {
		if found {
			return checkpointRows(c, run.Awaits(c))
		}
		subject := cmp.Or(words.Title(p.chosen), "The run")
		note := subject + " has sealed nothing. When a phase ends, its evidence appears here."
		return []fyne.CanvasObject{kit.NewParagraph(note, kit.Body)}
	})
	p.papers.show(c)
}

func checkpointRows(c wire.Checkpoint, awaited bool) []fyne.CanvasObject {
	state := words.Decision(c)
	tone := kit.Neutral
	if awaited {
		state, tone = "Needs you", kit.Warning
	} else if c.Decision != nil && c.Decision.Ruling == wire.Approved && !c.Stale {
		tone = kit.Success
	}

	title := kit.NewParagraph(words.Title(c.Phase)+" checkpoint", kit.CardTitle)
	stateLine := kit.NewListing(state, kit.Tag.In(tone.Text()))
	seal := kit.NewListing(fmt.Sprintf("Visit %d, sealed as %.12s", c.Visit, c.Digest), kit.Caption)
	rows := []fyne.CanvasObject{kit.Column(2, title, stateLine, seal)}
	if c.Submission.Summary != "" {
		rows = append(rows, kit.NewListing(c.Submission.Summary, kit.Body))
	}
	if c.Decision != nil && c.Decision.Reason != "" {
		rows = append(rows, kit.Inset(kit.NewListing("You said: "+c.Decision.Reason, kit.Body)))
	}
	for _, v := range c.Checks {
		rows = append(rows, verdictRow(v))
	}
	return append(rows, findingRows(c.Submission.Findings)...)
}

func verdictRow(v wire.Verdict) fyne.CanvasObject {
	return entry(v.Name, words.ResultBadge(v.Result), v.Detail)
}

func findingRows(findings []wire.Concern) (rows []fyne.CanvasObject) {
	for _, f := range findings {
		rows = append(rows, entry(f.ID+": "+f.Text, words.SeverityBadge(f), f.Location))
	}
	return rows
}
