package dashboards

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
	"archipelago-terminal/internal/markup"
)

// papers is what the agents handed in at a checkpoint: its documents, tasks and criteria.
type papers struct {
	*part
	services RunServices
	listsAll bool   // The other evidence is listed too.
	read     func() // It runs when a document has come on screen.

	digest string
	unread int // Documents that are not on screen.
}

func newPapers(services RunServices) *papers {
	return &papers{part: newPart(16), services: services, read: func() {}}
}

func (p *papers) show(c wire.Checkpoint) {
	p.part.show(c.Digest, func() []fyne.CanvasObject {
		p.digest = c.Digest
		p.unread = 0
		var cards, files []fyne.CanvasObject
		for _, evidence := range c.Evidence {
			if evidence.Kind == "document" {
				cards = append(cards, p.documentCard(evidence))
			} else if p.listsAll {
				files = append(files, p.services.fileButton(evidence.Name, evidence))
			}
		}
		tasks := section("Tasks", taskRows(c.Submission.Tasks)...)
		return slices.Concat(cards, tasks, criteriaSection(c.Submission), section("Other evidence", files...))
	})
}

func (p *papers) documentCard(evidence wire.Evidence) fyne.CanvasObject {
	p.unread++
	digest := p.digest
	body := kit.Column(8, kit.NewParagraph("Loading…", kit.Body))
	var load func()
	load = func() {
		p.services.Evidence(evidence.Digest, func(text string, err error) {
			defer body.Refresh()
			if err != nil {
				reason := kit.NewListing(kit.Sentence(err), kit.Body.In(kit.Danger.Text()))
				retry := kit.NewButton("Try again", kit.IconReopen, kit.Standard, nil)
				retry.OnTap = func() {
					retry.SetDisabled(true)
					load()
				}
				body.Objects = []fyne.CanvasObject{reason, retry}
				return
			}
			body.Objects = []fyne.CanvasObject{document(text)}
			if digest == p.digest {
				p.unread--
				p.read()
			}
		})
	}
	load()
	return kit.Card(body)
}

func criteriaSection(s wire.Submission) []fyne.CanvasObject {
	var rows []fyne.CanvasObject
	for _, criterion := range slices.Concat(s.Criteria, s.Tests) {
		id := kit.NewLabel(criterion.ID, kit.Strong)
		rows = append(rows, kit.Hanging(8, id, kit.NewListing(criterion.Text, kit.Body)))
	}
	if s.Tests != nil {
		return section("A test for each criterion", rows...)
	}
	return section("Criteria", rows...)
}

// fileButton opens a piece of evidence in a dialog.
func (s RunServices) fileButton(label string, evidence wire.Evidence) *kit.Button {
	glyph := kit.NewGlyph(kit.IconDocument, 20, kit.Colors.Control)
	caption := kit.NewListing(label, kit.Control)
	face := kit.Pad(12, 8, kit.Row(8, glyph, kit.Grow(caption)))
	return kit.NewTile(label, kit.Standard, face, func() { s.showEvidence(evidence) })
}

func (s RunServices) showEvidence(evidence wire.Evidence) {
	s.Evidence(evidence.Digest, func(text string, err error) {
		text = cmp.Or(kit.Sentence(err), text, "It is empty.")
		lines := markup.Code(evidence.Path, text)
		if evidence.Kind == "log" {
			lines = rich.Plain(markup.Output(text))
		}
		name := kit.NewListing(evidence.Name, kit.Caption)
		s.Dialog(kit.Dialog{Title: "Evidence", Wide: true, Body: []fyne.CanvasObject{name, listing(lines)}})
	})
}
