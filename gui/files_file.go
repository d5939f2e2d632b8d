package gui

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
	"archipelago-terminal/internal/display/picture"
)

const (
	// linesInRow makes a row about as tall as the list takes an unbuilt one to be.
	linesInRow = 2
	// proseWidth keeps the lines of a document readable.
	proseWidth = 760
)

// filePane shows one file of a workspace, above what can be done with it.
type filePane struct {
	files *filesView
	w     *window

	file     wire.File // Its Path is "" while none is open.
	contents fileContents
	asSource bool // Markdown is shown as it was written.
	asking   refresher

	view                 *fyne.Container
	bar, actions         *fyne.Container
	close                *kit.Button
	name, detail         *kit.Label
	attach, save, source *kit.Button
	placard              *kit.Placard
	notice               fyne.CanvasObject // Holds the placard.
	rows                 *kit.List[fileRow]
}

// fileContents is the helper's answer, with its image decoded.
type fileContents struct {
	wire.FileView
	pixels *image.RGBA
}

// fileRow is one of a note, a block, some lines and an image.
type fileRow struct {
	key            string
	note           string
	block          *wire.Block
	lines          []wire.Line
	first, highest int
	pixels         *image.RGBA
}

func newFilePane(files *filesView) *filePane {
	w := files.w
	p := &filePane{
		files:   files,
		w:       w,
		name:    kit.NewName("", kit.Strong),
		detail:  kit.NewName("", kit.Caption),
		placard: kit.NewPlacard(),
	}
	p.rows = kit.NewList(func(row fileRow) string { return row.key }, p.drawRow)
	p.close = kit.NewIconButton("Back to the folder", kit.IconLeft, files.closeFile)
	p.source = kit.NewButton("Source", kit.NoIcon, kit.Destination, func() {
		p.asSource = !p.asSource
		p.rows.View.ScrollTo(0)
		p.show()
	})
	p.attach = kit.NewButton("Attach to the prompt", kit.NoIcon, kit.Primary, func() {
		// The agent may be working in another folder.
		w.attachToDraft(files.session, filepath.Join(files.session.Workspace, p.file.Path))
	})
	p.save = kit.NewButton("Save a copy", kit.NoIcon, kit.Standard, func() { w.saveCopy(files.session, p.file) })
	kit.SetVisible(p.save, !w.options.Kiosk)

	titles := kit.Pad(8, 0, kit.Column(0, p.name, p.detail))
	p.bar = kit.Column(0, kit.Pad(4, 4, kit.Row(0, p.close, kit.Grow(titles), p.source)), kit.Divider())
	buttons := kit.Pad(8, 8, kit.Measure(kit.Sizes.Dialog, kit.Grid(8, 0, p.save, p.attach)))
	p.actions = kit.Stack(canvas.NewRectangle(kit.Colors.Bar), kit.Column(0, kit.Divider(), buttons))
	p.notice = kit.NewScroller(kit.Pad(12, 12, p.placard.View))
	p.view = kit.Custom(p.layout, p.bar, p.rows.View, p.notice, p.actions)
	p.open(wire.File{})
	return p
}

func (p *filePane) layout(size fyne.Size) {
	var top, bottom float32
	if p.bar.Visible() {
		top = kit.HeightFor(p.bar, size.Width)
	}
	if p.actions.Visible() {
		bottom = kit.HeightFor(p.actions, size.Width)
	}
	kit.Place(p.bar, 0, 0, size.Width, top)
	kit.Place(p.rows.View, 0, top, size.Width, size.Height-top-bottom)
	kit.Place(p.notice, 0, top, size.Width, size.Height-top-bottom)
	kit.Place(p.actions, 0, size.Height-bottom, size.Width, bottom)
}

func (p *filePane) isOpen() bool { return p.file.Path != "" }

// open shows a file from its top, or nothing for the zero value.
func (p *filePane) open(file wire.File) {
	p.file = file
	p.contents = fileContents{}
	p.asSource = false
	p.show()
	if p.isOpen() {
		p.placard.Set(kit.IconDocument, kit.Neutral, "Loading…", "", kit.Action{})
		p.fetch()
		return
	}
	hint := "Text, Markdown and images open here."
	if !p.w.options.Kiosk {
		hint += " Drop a file on the window to upload it."
	}
	p.placard.Set(kit.IconDocument, kit.Neutral, "Choose a file", hint, kit.Action{})
}

// reload shows a file that has changed, and keeps the owner's place in it.
func (p *filePane) reload(file wire.File) {
	p.file = file
	p.fetch()
}

func (p *filePane) fetch() {
	if !p.isOpen() {
		return
	}
	session, path := p.files.session.ID, p.file.Path
	ask := func(ctx context.Context) (fileContents, error) {
		view, err := p.w.client.ViewFile(ctx, session, path)
		if err != nil || view.Image == nil {
			return fileContents{FileView: view}, err
		}
		pixels, err := decodePicture(view.Image)
		return fileContents{view, pixels}, err
	}
	refresh(&p.asking, p.fetch, ask, func(contents fileContents, err error) {
		if path != p.file.Path {
			return
		}
		p.contents = contents
		if err != nil {
			retry := retryAction(func() { p.open(p.file) })
			p.placard.Set(kit.IconAlert, kit.Danger, "The file cannot be shown", kit.Sentence(err), retry)
		} else {
			p.placard.Set(kit.IconDocument, kit.Neutral, "Nothing to show", contents.Note, kit.Action{})
		}
		p.show()
	})
}

// decodePicture also converts the format, which the painter would otherwise do on the UI goroutine.
func decodePicture(data []byte) (*image.RGBA, error) {
	decoded, err := picture.Decode(data)
	if err != nil {
		return nil, err
	}
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, pixels.Rect.Min, draw.Src)
	return pixels, nil
}

func (p *filePane) show() {
	var dimensions string
	if p.contents.pixels != nil {
		dimensions = fmt.Sprintf("%d × %d", p.contents.Width, p.contents.Height)
	}
	p.name.SetText(p.file.Name)
	p.detail.SetText(words.Dotted(words.Bytes(uint64(p.file.Size)), dimensions, words.Ago(p.file.Modified, time.Now())))
	kit.SetVisible(p.bar, p.isOpen())
	kit.SetVisible(p.source, p.contents.Blocks != nil)
	p.source.SetSelected(p.asSource)

	rows := p.makeRows()
	kit.SetVisible(p.notice, rows == nil)
	kit.SetVisible(p.rows.View, rows != nil)
	p.showActions()
	p.rows.Show(rows)
}

func (p *filePane) showActions() {
	kit.SetVisible(p.attach, p.files.session.Agent != nil)
	kit.SetVisible(p.actions, p.isOpen() && (p.attach.Visible() || p.save.Visible()))
	p.layout(p.view.Size())
}

func (p *filePane) makeRows() (rows []fileRow) {
	c := p.contents
	switch {
	case c.pixels != nil:
		rows = append(rows, fileRow{key: "image", pixels: c.pixels})
	case c.Blocks != nil && !p.asSource:
		for i := range c.Blocks {
			rows = append(rows, fileRow{key: "block " + strconv.Itoa(i), block: &c.Blocks[i]})
		}
	default:
		first := 1
		for lines := range slices.Chunk(c.Lines, linesInRow) {
			rows = append(rows, fileRow{key: strconv.Itoa(first), lines: lines, first: first, highest: len(c.Lines)})
			first += len(lines)
		}
	}
	if rows == nil {
		return nil
	}
	top, end := fileRow{key: "top", note: c.Note}, fileRow{key: "end", note: c.Note}
	return slices.Concat([]fileRow{top}, rows, []fileRow{end})
}

func (p *filePane) drawRow(row fileRow) fyne.CanvasObject {
	switch {
	case row.pixels != nil:
		return kit.Pad(8, 0, p.drawPicture(row.pixels))
	case row.block != nil:
		block := rich.Block(*row.block, rich.Actions{Link: p.w.terminal.console.OfferLink, Copy: p.w.copyText})
		return kit.Pad(16, 0, kit.Measure(proseWidth, kit.Column(0, kit.Room(rich.Gap(*row.block)), block)))
	case row.lines != nil:
		return kit.Pad(4, 0, rich.Numbered(row.first, row.highest, row.lines...))
	case row.note != "":
		return kit.Pad(12, 8, kit.NewParagraph(row.note, kit.Caption))
	}
	return kit.Room(8)
}

// drawPicture fits an image in view without enlarging it. A long one, such as a whole page, scrolls instead.
func (p *filePane) drawPicture(pixels *image.RGBA) fyne.CanvasObject {
	const longAbove = 2.5
	width, height := float32(pixels.Rect.Dx()), float32(pixels.Rect.Dy())
	heightFor := func(room float32) float32 {
		fitted := height * min(room/width, 1)
		if height > longAbove*width {
			return fitted
		}
		return min(fitted, max(p.rows.View.Size().Height-16, kit.Sizes.Target))
	}
	return kit.Tall(heightFor, &canvas.Image{Image: pixels, FillMode: canvas.ImageFillContain})
}
