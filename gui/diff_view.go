package gui

import (
	"context"
	"fmt"
	"path"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// filesBesideAbove is the width, in heights of a line of code, from which the files are listed beside the
// diff. It therefore grows with the owner's text size.
const filesBesideAbove = 38

// diffView shows one change of a session or a run: its files, their diffs one after another, and the
// owner's comments. Its host says what can be done about the change.
type diffView struct {
	w    *window
	host diffHost
	root *fyne.Container

	wanted   wire.ChangeRequest
	answered wire.ChangeRequest // What change is the answer to.
	change   wire.Change
	comments []wire.Comment
	loaded   bool
	err      error // Of the last request.
	refresh  refresher

	pages  *diffPages
	editor *commentEditor
	rows   *kit.List[diffRow]
	files  *kit.List[fileLink] // Beside the rows, where there is room.
	wide   bool
	// reading is the path of the file that is at the top of the view, or that the owner has just chosen.
	reading string

	head       *fyne.Container // It holds the host's, and can be hidden without its knowing.
	place      *kit.Button     // In a narrow view it names the file being read, and leads back to the list.
	placeName  *kit.Label
	placeCount *kit.Label
	glass      *canvas.Rectangle
	edge       *canvas.Rectangle
}

// diffHost is the part of a diffView that differs between a session and a run.
type diffHost struct {
	// head is above the list of files, and foot is pinned below everything. Either may be nil.
	head, foot fyne.CanvasObject
	// admit may refuse a newer change than the one on screen. It may be nil.
	admit func(wire.Change) bool
	// changed runs when the change, the comments or the editor's state has.
	changed func()
	// offers says what the owner can do among the rows.
	offers func() diffOffers
	// undo previews an undo of the change on screen. Only a host that offers one needs it.
	undo func(wire.UndoRequest)
}

// diffOffers are the actions among a diffView's rows.
type diffOffers struct {
	noComments string // Why no comment can be written, or "" if one can.
	undoFile   bool
	undoSince  bool // Later turns follow the one on screen.
}

func newDiffView(w *window, subject wire.Subject, host diffHost) *diffView {
	host.head = orHidden(host.head)
	host.foot = orHidden(host.foot)
	v := &diffView{
		w:          w,
		host:       host,
		wanted:     wire.ChangeRequest{Subject: subject},
		head:       kit.Stack(host.head),
		placeName:  kit.NewName("", kit.Strong),
		placeCount: kit.NewName("", kit.Caption),
		glass:      canvas.NewRectangle(kit.Colors.Bar),
		edge:       kit.Divider(),
	}
	v.pages = &diffPages{client: w.client, subject: subject, arrived: v.draw}
	v.editor = newCommentEditor(v)
	v.rows = kit.NewList(diffRow.key, func(row diffRow) fyne.CanvasObject { return row.build(v) })
	v.rows.OnScroll = v.followScroll
	v.files = kit.NewList(fileLink.key, func(link fileLink) fyne.CanvasObject { return link.build(v) })

	titles := kit.Column(0, v.placeName, v.placeCount)
	face := kit.Pad(8, 2, kit.Row(8, kit.Grow(titles), kit.NewGlyph(kit.IconUp, 16, kit.Colors.Secondary)))
	v.place = kit.NewTile("All files", kit.Quiet, face, v.showStart)
	parts := []fyne.CanvasObject{v.glass, v.edge, v.head, v.place, v.files.View, v.rows.View, host.foot, v.editor.view}
	v.root = kit.Custom(v.layout, parts...)
	return v
}

func orHidden(object fyne.CanvasObject) fyne.CanvasObject {
	if object == nil {
		return &fyne.Container{Hidden: true}
	}
	return object
}

func (v *diffView) layout(size fyne.Size) {
	wide := size.Width >= filesBesideAbove*kit.Code.LineHeight()
	if wide != v.wide {
		v.wide = wide
		v.showRows()
	}

	editing := v.editor.view.Visible()
	bottom := size.Height
	if editing {
		height := v.editor.fit(size)
		bottom -= height
		kit.Place(v.editor.view, 0, bottom, size.Width, height)
	} else if v.host.foot.Visible() {
		height := kit.HeightFor(v.host.foot, size.Width)
		bottom -= height
		kit.Place(v.host.foot, 0, bottom, size.Width, height)
	}

	before := v.rows.View.Size()
	beside := wide && len(v.change.Files) > 0
	kit.SetVisible(v.files.View, beside)
	kit.SetVisible(v.head, v.host.head.Visible() && (beside || !editing))
	kit.SetVisible(v.place, v.listsFiles() && !editing)
	if beside {
		v.placeSide(fyne.NewSize(size.Width, bottom))
	} else {
		v.placeBar(fyne.NewSize(size.Width, bottom))
	}
	if v.rows.View.Size() != before { // The on-screen keyboard may have taken some room.
		v.revealReading()
		v.editor.reveal()
	}
}

// placeSide puts the host's head and the files in a column beside the rows.
func (v *diffView) placeSide(size fyne.Size) {
	width := float32(int(min(size.Width*0.29, 16*kit.Code.LineHeight())))
	var top float32
	if v.head.Visible() {
		top = kit.HeightFor(v.head, width-8) + 8
		kit.Place(v.head, 4, 4, width-8, top-8)
	}
	kit.Place(v.glass, 0, 0, width, size.Height)
	kit.Place(v.edge, width, 0, 1, size.Height)
	kit.Place(v.files.View, 0, top, width, size.Height-top)
	kit.Place(v.rows.View, width+1, 0, size.Width-width-1, size.Height)
}

// placeBar puts the host's head and the name of the file being read in a bar above the rows.
func (v *diffView) placeBar(size fyne.Size) {
	var shown []fyne.CanvasObject
	for _, object := range []fyne.CanvasObject{v.head, v.place} {
		if object.Visible() {
			shown = append(shown, object)
		}
	}
	var top float32
	for i, object := range shown {
		width := float32(int(size.Width-8) / len(shown))
		height := kit.HeightFor(object, width)
		kit.Place(object, 4+float32(i)*width, 2, width, height)
		top = max(top, height+5)
	}
	kit.Place(v.glass, 0, 0, size.Width, top)
	kit.Place(v.edge, 0, top-1, size.Width, min(top, 1))
	kit.Place(v.rows.View, 0, top, size.Width, size.Height-top)
}

// choose shows another change of the same subject, from its start.
func (v *diffView) choose(wanted wire.ChangeRequest) {
	v.editor.finish()
	v.wanted = wanted
	v.change = wire.Change{Turns: v.change.Turns}
	v.loaded = false
	v.err = nil
	v.pages.forget()
	v.draw()
	v.load()
}

// load asks for the change and the comments again. What is on screen stays until they come.
func (v *diffView) load() {
	type answer struct {
		change   wire.Change
		comments []wire.Comment
	}
	wanted := v.wanted
	fetch := func(ctx context.Context) (a answer, err error) {
		a.change, err = v.w.client.Change(ctx, wanted)
		if err != nil {
			return a, err
		}
		a.comments, err = v.w.client.Comments(ctx, wanted.Subject)
		return a, err
	}
	refresh(&v.refresh, v.load, fetch, func(a answer, err error) {
		if wanted != v.wanted {
			return
		}
		v.err = err
		if err != nil {
			v.draw()
		} else if v.host.admit == nil || v.host.admit(a.change) {
			v.show(a.change, a.comments)
		}
	})
}

func (v *diffView) show(change wire.Change, comments []wire.Comment) {
	another := !v.loaded || change.Turn != v.change.Turn
	if another {
		v.pages.forget()
	}
	v.answered = v.wanted
	v.change = change
	v.comments = comments
	v.loaded = true
	v.pages.follow(change)
	v.draw()
	if another {
		v.showStart()
	}
}

// draw shows all that the view knows, and moves neither scroll nor focus.
func (v *diffView) draw() {
	v.host.changed()
	v.showRows()
	v.showPlace()
	v.root.Layout.Layout(nil, v.root.Size())
}

func (v *diffView) showRows() { v.rows.Show(v.listRows()) }

func (v *diffView) showPlace() {
	links := make([]fileLink, len(v.change.Files))
	for i, file := range v.change.Files {
		links[i] = fileLink{changed: file, beside: true, selected: file.Path == v.reading}
	}
	v.files.Show(links)

	at := slices.IndexFunc(links, func(link fileLink) bool { return link.selected })
	if at < 0 {
		v.placeName.SetText("All files")
		v.placeCount.SetText(fmt.Sprint(len(links), " changed"))
	} else {
		v.placeName.SetText(path.Base(v.reading))
		v.placeCount.SetText(fmt.Sprintf("File %d of %d", at+1, len(links)))
	}
}

func (v *diffView) followScroll() {
	if row, found := v.rows.First(); found {
		v.setReading(row.file())
	}
}

func (v *diffView) setReading(file string) {
	if file != v.reading {
		v.reading = file
		v.showPlace()
		v.revealReading()
	}
}

func (v *diffView) revealReading() {
	v.files.Reveal(fileLink{changed: wire.ChangedFile{Path: v.reading}}.key())
}

func (v *diffView) showStart() { v.rows.View.ScrollTo(0) }

// showFile scrolls to a file's diff. For the first file that is the very start, unless the list is there.
func (v *diffView) showFile(file string) {
	if v.listsFiles() || file != v.change.Files[0].Path {
		v.rows.ScrollToItem(fileHeading{diffSpot: diffSpot{path: file}}.key())
	} else {
		v.showStart()
	}
	v.setReading(file) // The last files cannot be scrolled to the top.
}

// listsFiles reports whether the rows start with the list of the files.
func (v *diffView) listsFiles() bool { return !v.wide && len(v.change.Files) > 1 }

// back closes the editor, and reports whether that was open.
func (v *diffView) back() bool {
	editing := v.editor.view.Visible()
	v.editor.finish()
	return editing
}

// pinned makes a bar for buttons that stay in view below what they decide.
func pinned(content fyne.CanvasObject) *fyne.Container {
	const widest = 640
	margins := kit.Pad(8, 8, kit.Measure(widest, content))
	return kit.Stack(canvas.NewRectangle(kit.Colors.Bar), kit.Column(0, kit.Divider(), margins))
}
