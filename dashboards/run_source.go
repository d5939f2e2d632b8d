package dashboards

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// nodesDrawn is the most that one drawing can keep legible.
const nodesDrawn = 24

// source is the graph of the imports around a run's change.
type source struct {
	RunServices
	root      *fyne.Container
	drawing   *part
	freshness *kit.Label
	revision  int
}

func newSource(services RunServices) *source {
	s := &source{RunServices: services, drawing: newPart(10), freshness: kit.NewListing("Loading…", kit.Caption)}
	again := kit.NewButton("Read again", kit.IconReopen, kit.Standard, func() { s.load(true) })
	s.root = kit.Section("Source graph", kit.Beside(12, 200, s.freshness, again), s.drawing.view)
	return s
}

func (s *source) view() fyne.CanvasObject { return s.root }

func (s *source) show(run wire.Run, entered bool) {
	if entered || run.Revision != s.revision {
		s.revision = run.Revision
		s.load(false)
	}
}

func (s *source) load(rescan bool) {
	s.Graph(rescan, func(graph wire.SourceGraph, err error) {
		s.freshness.SetText(cmp.Or(kit.Sentence(err), words.Graph(graph, time.Now())))
		tone := kit.Neutral
		if graph.Stale {
			tone = kit.Warning
		}
		s.freshness.SetColor(tone.Text())
		s.drawing.show(graph.Nodes, func() []fyne.CanvasObject { return sourceRows(graph.Nodes, err) })
	})
}

func sourceRows(nodes []wire.SourceNode, err error) []fyne.CanvasObject {
	if err != nil {
		return nil
	}
	if len(nodes) == 0 {
		const note = "No Go, JavaScript, TypeScript, Python or Rust is planned or changed."
		return []fyne.CanvasObject{kit.NewParagraph(note, kit.Body)}
	}
	var boxes []box
	for _, n := range nodes[:min(len(nodes), nodesDrawn)] {
		state := cmp.Or(words.Mark(n), words.Count(n.Hops, "hop")+" away")
		b := box{id: n.Path, name: n.Path, state: state, leads: n.Imports}
		switch {
		case n.Planned && n.Changed:
			b.state = "as planned"
			b.tone = kit.Success
		case n.Hops == 0 && n.Changed:
			b.tone = kit.Warning
		case n.Hops == 0:
			b.tone = kit.Info
		}
		boxes = append(boxes, b)
	}
	key := "Each arrow is an import, within two hops of the change. " +
		"“As planned” has changed, “planned” has not yet, and “changed” was in no plan."
	if len(nodes) > nodesDrawn {
		key += fmt.Sprintf(" The nearest %d are drawn; archy run graph lists all.", nodesDrawn)
	}
	return []fyne.CanvasObject{diagram(boxes), kit.NewParagraph(strings.TrimSpace(key), kit.Caption)}
}
