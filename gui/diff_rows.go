package gui

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

// diffRow is one row of a diffView. It holds all that its drawing depends on, so that the list can
// tell when to build it again.
type diffRow interface {
	key() string
	// file returns the path of the file whose diff the row is a part of, or "".
	file() string
	build(*diffView) fyne.CanvasObject
}

// diffSpot is a place that can take a comment: a line of a diff, or with line 0 a whole file.
type diffSpot struct {
	change  string
	path    string
	line    int
	removed bool
}

func (s diffSpot) file() string { return s.path }

func spotOfLine(change, path string, line wire.DiffLine) diffSpot {
	if line.Kind == wire.RemovedLine {
		return diffSpot{change: change, path: path, line: line.Old, removed: true}
	}
	return diffSpot{change: change, path: path, line: line.New}
}

// listRows returns every row. A page that has not come is one row, so a long diff has few more than a short one.
func (v *diffView) listRows() []diffRow {
	if !v.loaded {
		return []diffRow{diffPlacard{err: kit.Sentence(v.err)}}
	}
	offers := v.host.offers()
	diffs, elsewhere := v.diffRows(offers)

	var rows []diffRow
	if len(v.change.Files) == 0 {
		rows = append(rows, diffPlacard{empty: true, reason: v.change.Summary})
	}
	rows = append(rows, v.intro(offers))
	for _, comment := range elsewhere {
		rows = append(rows, commentRow{comment: comment, quoted: true, marked: v.editor.edits(comment)})
	}
	if v.listsFiles() {
		for _, file := range v.change.Files {
			rows = append(rows, fileLink{changed: file})
		}
	}
	return append(append(rows, diffs...), diffNotes{leftOut: v.change.LeftOut})
}

// diffRows returns the rows of the files, and the comments that were made on some other change.
func (v *diffView) diffRows(offers diffOffers) (rows []diffRow, elsewhere []wire.Comment) {
	comments := map[diffSpot][]wire.Comment{}
	for _, c := range v.comments {
		if c.Change != v.change.ID {
			elsewhere = append(elsewhere, c)
		}
		spot := diffSpot{change: c.Change, path: c.Path, line: c.Line, removed: c.Removed}
		comments[spot] = append(comments[spot], c)
	}
	addComments := func(spot diffSpot) {
		if spot.change != v.change.ID {
			return
		}
		for _, c := range comments[spot] {
			rows = append(rows, commentRow{comment: c, marked: v.editor.edits(c)})
		}
	}

	next := 0 // The index of the next page.
	for _, file := range v.change.Files {
		whole := diffSpot{change: v.change.ID, path: file.Path}
		rows = append(rows, fileHeading{diffSpot: whole, changed: file, offers: offers, marked: v.editor.marks(whole)})
		addComments(whole)
		for ; next < len(v.pages.all) && v.pages.all[next].file.Path == file.Path; next++ {
			for _, row := range v.pageRows(next) {
				rows = append(rows, row)
				if line, isLine := row.(diffLine); isLine && line.commentable() {
					addComments(line.diffSpot)
				}
			}
		}
	}
	return rows, elsewhere
}

func (v *diffView) pageRows(index int) (rows []diffRow) {
	page := v.pages.all[index]
	first := pagePlace{page: index, path: page.file.Path, index: page.from, current: v.change.ID}
	content := page.content
	switch {
	case content == nil:
		return []diffRow{pendingPage{pagePlace: first, lines: min(page.file.Lines-page.from, diffPageLines)}}
	case content.err != nil:
		return []diffRow{failedPage{pagePlace: first, err: kit.Sentence(content.err)}}
	case page.file.Kind == wire.ImageChange:
		return []diffRow{imagePage{pagePlace: first, content: content}}
	}

	highest := max(rich.Highest(content.lines), 99)
	for i, line := range content.lines {
		row := diffLine{
			at:       first,
			diffSpot: spotOfLine(content.change, first.path, line),
			drawn:    line,
			highest:  highest,
		}
		row.at.index += i
		row.marked = row.commentable() && v.editor.marks(row.diffSpot)
		rows = append(rows, row)
	}
	return rows
}

// pagePlace is where a row stands in a page. A page that has not come has the key of its first line, so
// that the view holds still when it does.
type pagePlace struct {
	page    int
	path    string
	index   int    // Of the line, in the file's diff.
	current string // The ID of the view's change. A row is built again, and so fetched, when that differs.
}

func (p pagePlace) key() string  { return fmt.Sprint("line ", p.index, " ", p.path) }
func (p pagePlace) file() string { return p.path }

// pendingPage takes about as much room as its lines will.
type pendingPage struct {
	pagePlace
	lines int
}

func (p pendingPage) build(v *diffView) fyne.CanvasObject {
	v.pages.need(p.page)
	height := float32(p.lines) * kit.Code.LineHeight()
	if p.lines == 0 {
		height = imageRoom
	}
	return kit.Stack(kit.Room(height), kit.Column(0, kit.Pad(12, 0, kit.NewLabel("Loading…", kit.Caption))))
}

type failedPage struct {
	pagePlace
	err string
}

func (p failedPage) build(v *diffView) fyne.CanvasObject {
	v.pages.need(p.page)
	return kit.Pad(12, 8, v.failure(p.err))
}

// failure says why something could not be fetched, and offers to try again.
func (v *diffView) failure(sentence string) fyne.CanvasObject {
	alert := kit.NewAlert().Quoting()
	alert.Set(sentence, kit.Danger)
	return kit.Beside(8, 200, alert.View, kit.NewButton("Try again", kit.IconReopen, kit.Standard, v.retry))
}

func (v *diffView) retry() {
	v.pages.retry()
	v.w.reload()
	v.load()
}

type imagePage struct {
	pagePlace
	content *diffContent
}

func (p imagePage) build(v *diffView) fyne.CanvasObject {
	v.pages.need(p.page)
	sides := kit.Grid(12, 120)
	for _, side := range p.content.images {
		sides.Add(side.view())
	}
	return kit.Pad(12, 8, sides)
}

// diffLine is one line of a diff.
type diffLine struct {
	diffSpot
	at      pagePlace
	drawn   wire.DiffLine
	highest int // The highest number of a line near it, which sets the gutter's width.
	marked  bool
}

func (l diffLine) key() string       { return l.at.key() }
func (l diffLine) commentable() bool { return l.drawn.Kind != wire.GapLine }

func (l diffLine) build(v *diffView) fyne.CanvasObject {
	v.pages.need(l.at.page)
	text := rich.Diff(l.highest, l.drawn)
	if !l.commentable() {
		return kit.Pad(0, 4, text)
	}
	return kit.NewTouchable(marked(l.marked, text), func(fyne.Position) { v.editor.begin(l.diffSpot, l.key()) })
}

// neighbour returns the nearest place above or below a row of the same file that can take a comment.
func (v *diffView) neighbour(key string, step int) (spot diffSpot, row string, found bool) {
	rows := v.listRows()
	at := slices.IndexFunc(rows, func(row diffRow) bool { return row.key() == key })
	for i := at + step; at >= 0 && i >= 0 && i < len(rows) && rows[i].file() == rows[at].file(); i += step {
		switch row := rows[i].(type) {
		case fileHeading:
			return row.diffSpot, row.key(), true
		case diffLine:
			if row.commentable() {
				return row.diffSpot, row.key(), true
			}
		}
	}
	return diffSpot{}, "", false
}
