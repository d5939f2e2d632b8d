package gui

import (
	"fmt"
	"path"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// outsideFiles is embedded by the rows that belong to no file's diff.
type outsideFiles struct{}

func (outsideFiles) file() string { return "" }

// diffPlacard stands in for a change that is loading, that failed to load, or that has no files.
type diffPlacard struct {
	outsideFiles
	err    string
	empty  bool
	reason string // Why it is empty.
}

func (diffPlacard) key() string { return "placard" }

func (p diffPlacard) build(v *diffView) fyne.CanvasObject {
	placard := kit.NewPlacard()
	switch {
	case p.empty:
		placard.Set(kit.IconDocument, kit.Neutral, "No changes", p.reason, kit.Action{})
	case p.err != "":
		placard.Set(kit.IconAlert, kit.Danger, "The changes cannot be shown", p.err, retryAction(v.retry))
	default:
		placard.Set(kit.IconDocument, kit.Neutral, "Loading…", "Looking at what has changed.", kit.Action{})
	}
	return kit.Pad(12, 12, kit.Measure(pageWidth, placard.View))
}

// diffIntro says what the owner should know before they read a change.
type diffIntro struct {
	outsideFiles
	prompt, hint, warning, err string
	undoSince                  bool
}

func (v *diffView) intro(offers diffOffers) diffIntro {
	intro := diffIntro{warning: v.change.Warning, undoSince: offers.undoSince}
	for _, turn := range v.change.Turns {
		if turn.Number == v.change.Turn {
			intro.prompt = turn.Prompt
		}
	}
	if len(v.change.Files) > 0 && offers.noComments == "" {
		intro.hint = "Tap a line to comment on it."
	}
	if err := v.trouble(); err != nil {
		intro.err = kit.Sentence(err) + " What you see may be out of date."
	}
	return intro
}

func (v *diffView) trouble() error {
	if v.w.state.err != nil {
		return v.w.state.err
	}
	return v.err
}

func (diffIntro) key() string { return "intro" }

func (i diffIntro) build(v *diffView) fyne.CanvasObject {
	parts := kit.Column(8)
	if i.err != "" {
		parts.Add(v.failure(i.err))
	}
	if i.warning != "" {
		alert := kit.NewAlert().Quoting()
		alert.Set(i.warning, kit.Warning)
		parts.Add(alert.View)
	}
	about := kit.Column(2)
	if i.prompt != "" {
		about.Add(kit.NewListing(quoted(i.prompt), kit.Control))
	}
	if i.hint != "" {
		about.Add(kit.NewParagraph(i.hint, kit.Caption))
	}
	if i.undoSince {
		undo := func() { v.host.undo(wire.UndoRequest{Since: true}) }
		about = kit.Beside(8, 240, about, kit.NewButton("Undo this and later turns", kit.IconUndo, kit.Standard, undo))
	}
	parts.Add(about)
	return kit.Pad(12, 8, parts)
}

// diffNotes ends a change with what it does not cover.
type diffNotes struct {
	outsideFiles
	leftOut []string
}

func (diffNotes) key() string { return "notes" }

func (n diffNotes) build(*diffView) fyne.CanvasObject { return kit.Pad(12, 16, captions(n.leftOut)) }

func captions(sentences []string) *fyne.Container {
	column := kit.Column(4)
	for _, sentence := range sentences {
		column.Add(kit.NewListing(sentence, kit.Caption))
	}
	return column
}

// fileLink is a file in the list of a change, which leads to its diff.
type fileLink struct {
	outsideFiles
	changed  wire.ChangedFile
	beside   bool // It stands beside the diff.
	selected bool
}

func (l fileLink) key() string { return "link " + l.changed.Path }

func (l fileLink) build(v *diffView) fyne.CanvasObject {
	button := changedFileButton(l.changed, !l.beside, func() { v.showFile(l.changed.Path) })
	button.SetSelected(l.selected)
	return kit.Pad(4, 0, button)
}

// changedFileButton names a file, and says what happened to it. An arrow shows that it leads elsewhere.
func changedFileButton(file wire.ChangedFile, arrow bool, open func()) *kit.Button {
	folder, name := path.Split(file.Path)
	about := file.Verb
	if file.Undone {
		about = "Undone"
	}
	where := kit.NewName(folder, kit.Caption.In(kit.Colors.Faint))
	details := kit.Row(8, kit.NewLabel(about, kit.Caption), kit.Grow(where))
	face := kit.Column(0, kit.Row(8, kit.Grow(kit.NewName(name, kit.Control)), lineCounts(file)), details)
	if arrow {
		face = kit.Row(8, kit.Grow(face), kit.NewGlyph(kit.IconRight, 16, kit.Colors.Faint))
	}
	return kit.NewTile(file.Path, kit.Destination, kit.Pad(8, 4, face), open)
}

// lineCounts shows how many lines a file gained and lost, and leaves out a count of none.
func lineCounts(file wire.ChangedFile) fyne.CanvasObject {
	counts := kit.Row(8)
	if file.Added > 0 {
		counts.Add(kit.NewLabel(fmt.Sprint("+", file.Added), kit.Tag.In(kit.Success.Text())))
	}
	if file.Removed > 0 {
		counts.Add(kit.NewLabel(fmt.Sprint("−", file.Removed), kit.Tag.In(kit.Danger.Text())))
	}
	return counts
}

// fileHeading opens a file's diff. It says in words what lines cannot show, such as a move or a new mode.
type fileHeading struct {
	diffSpot
	changed wire.ChangedFile
	offers  diffOffers
	marked  bool
}

func (h fileHeading) key() string { return "file " + h.path }

func (h fileHeading) build(v *diffView) fyne.CanvasObject {
	name := kit.Row(8, kit.Shrink(kit.NewName(h.path, kit.Strong)), lineCounts(h.changed))
	titles := kit.Column(0, name, kit.NewListing(describeFile(h.changed), kit.Caption))
	buttons := kit.Row(0)
	if h.offers.noComments == "" {
		buttons.Add(smallButton("Comment on this file", "Comment", func() { v.editor.begin(h.diffSpot, h.key()) }))
	}
	if h.offers.undoFile && !h.changed.Undone {
		buttons.Add(smallButton("Undo "+h.path, "Undo file", func() { v.host.undo(wire.UndoRequest{Path: h.path}) }))
	}
	heading := kit.Row(4, kit.Grow(kit.Pad(8, 4, titles)), buttons)
	band := kit.Stack(canvas.NewRectangle(kit.Colors.Menu), kit.Pad(4, 0, heading))
	return kit.Column(0, kit.Room(8), marked(h.marked, band), kit.Room(4))
}

func describeFile(file wire.ChangedFile) string {
	parts := []string{file.Verb}
	if file.OldPath != "" {
		parts[0] = "Moved from " + file.OldPath
	}
	if file.Kind == wire.BinaryChange {
		parts = append(parts, "Not text, so no lines are shown")
	}
	parts = append(parts, file.Detail)
	if file.Undone {
		parts = append(parts, "Undone")
	}
	return words.Dotted(parts...)
}

// smallButton shows a label that is shorter than its name, at a size that leaves the room to the text beside it.
func smallButton(name, label string, onTap func()) *kit.Button {
	face := kit.NewLabel(label, kit.Tag.Fixed().In(kit.Colors.Control))
	return kit.NewTile(name, kit.Quiet, kit.Pad(8, 0, kit.Centre(face)), onTap)
}

// marked outlines the row that a comment is being written for.
func marked(on bool, row fyne.CanvasObject) fyne.CanvasObject {
	if !on {
		return row
	}
	outline := &canvas.Rectangle{FillColor: kit.Colors.Info.Alpha(14), StrokeColor: kit.Colors.Info, StrokeWidth: 1}
	return kit.Stack(row, outline)
}
