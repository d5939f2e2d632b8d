package gui

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// folderPane lists one folder of a workspace.
type folderPane struct {
	files *filesView
	w     *window

	path    string        // From the workspace, which is itself "".
	list    wire.FileList // The pages so far.
	loaded  bool
	failure error
	asking  refresher

	view      *fyne.Container
	up        *kit.Button
	title     *kit.Label
	searchBar *fyne.Container
	search    *kit.Field
	trouble   *kit.Alert
	placard   *kit.Placard
	notice    fyne.CanvasObject // Holds the placard.
	rows      *kit.List[folderRow]
}

// folderRow is an entry, or the offer of those that are not listed yet.
type folderRow struct {
	file     wire.File
	selected bool
	unlisted int
}

func newFolderPane(files *filesView) *folderPane {
	p := &folderPane{
		files:   files,
		w:       files.w,
		title:   kit.NewPath("", kit.Strong),
		search:  kit.NewField("Find by name"),
		trouble: kit.NewAlert().Quoting(),
		placard: kit.NewPlacard(),
	}
	p.rows = kit.NewList(func(row folderRow) string { return row.file.Name }, p.drawRow)
	p.up = kit.NewIconButton("Parent folder", kit.IconParent, p.goUp)
	upload := kit.NewButton("Upload", kit.NoIcon, kit.Standard, func() {
		p.w.pickLocalFile(func(source string) { p.upload([]string{source}) })
	})
	// A kiosk's own account has no files to offer.
	kit.SetVisible(upload, !p.w.options.Kiosk)
	p.search.OnChanged = func(string) { p.open(p.path) }
	p.searchBar = kit.Row(4, kit.Grow(p.search), kit.NewIconButton("Close search", kit.IconClose, p.closeSearch))
	p.searchBar.Hide()

	bar := kit.Pad(4, 4, kit.Column(4, kit.Row(4, p.up, kit.Grow(p.title), upload), p.searchBar))
	p.notice = kit.NewScroller(kit.Pad(12, 12, p.placard.View))
	fill := func(size fyne.Size) {
		p.rows.View.Resize(size)
		p.notice.Resize(size)
	}
	body := kit.Custom(fill, p.rows.View, p.notice)
	p.view = kit.Under(kit.Column(0, bar, kit.Divider(), p.trouble.View), body)
	p.show()
	return p
}

func (p *folderPane) request(from int) wire.FilesRequest {
	search := strings.TrimSpace(p.search.Text)
	return wire.FilesRequest{Session: p.files.session.ID, Path: p.path, Search: search, From: from}
}

func (p *folderPane) open(folder string) {
	if folder != p.path {
		p.path = folder
		p.closeSearch()
		p.files.closeFile()
	}
	p.list = wire.FileList{}
	p.loaded = false
	p.failure = nil
	p.show()
	p.reload()
}

func (p *folderPane) goUp() {
	parent, _ := path.Split(p.path)
	p.open(strings.TrimSuffix(parent, "/"))
}

// reload reads the first page again. Once there are more, that would lose the owner's place.
func (p *folderPane) reload() {
	if len(p.list.Files) <= wire.MaxFilesPage {
		p.fetch(0)
	}
}

func (p *folderPane) fetch(from int) {
	wanted := p.request(from)
	ask := func(ctx context.Context) (wire.FileList, error) { return p.w.client.Files(ctx, wanted) }
	refresh(&p.asking, p.reload, ask, func(page wire.FileList, err error) {
		if wanted != p.request(from) || from > len(p.list.Files) {
			return
		}
		p.failure = err
		if err == nil {
			page.Files = slices.Concat(p.list.Files[:from], page.Files)
			p.list = page
			p.loaded = true
		}
		p.show()
		p.files.listed(p.list.Files)
	})
}

func (p *folderPane) show() {
	p.title.SetText(path.Join(path.Base(p.files.session.Workspace), p.path))
	p.up.SetDisabled(p.path == "")
	switch {
	case !p.loaded && p.failure != nil:
		retry := retryAction(func() { p.open(p.path) })
		p.placard.Set(kit.IconAlert, kit.Danger, "The folder cannot be shown", kit.Sentence(p.failure), retry)
	case !p.loaded:
		p.placard.Set(kit.IconFolder, kit.Neutral, "Loading…", "", kit.Action{})
	case p.request(0).Search != "":
		p.placard.Set(kit.IconSearch, kit.Neutral, "No name matches", "Only this folder is searched.", kit.Action{})
	default:
		p.placard.Set(kit.IconFolder, kit.Neutral, "This folder is empty", "", kit.Action{})
	}
	kit.SetVisible(p.notice, len(p.list.Files) == 0)
	kit.SetVisible(p.rows.View, len(p.list.Files) > 0)
	p.showTrouble()
	p.showRows()
}

func (p *folderPane) showTrouble() {
	failure := p.failure
	if p.w.state.err != nil {
		failure = p.w.state.err
	}
	if p.loaded && failure != nil {
		p.trouble.Set(kit.Sentence(failure)+" What you see may be out of date.", kit.Danger)
	} else {
		p.trouble.SetError(nil)
	}
}

func (p *folderPane) showRows() {
	rows := make([]folderRow, 0, len(p.list.Files)+1)
	for _, file := range p.list.Files {
		open := p.files.file
		rows = append(rows, folderRow{file: file, selected: open.isOpen() && open.file.Path == file.Path})
	}
	if unlisted := p.list.Total - len(p.list.Files); unlisted > 0 {
		rows = append(rows, folderRow{unlisted: unlisted})
	}
	p.rows.Show(rows)
}

func (p *folderPane) drawRow(row folderRow) fyne.CanvasObject {
	if row.unlisted > 0 {
		more := func() { p.fetch(len(p.list.Files)) }
		return kit.NewButton(fmt.Sprintf("Show more (%d)", row.unlisted), kit.IconDown, kit.Quiet, more)
	}
	button := newFileRow(row.file, func() { p.choose(row.file) })
	button.SetSelected(row.selected)
	return kit.Pad(4, 0, button)
}

// newFileRow makes a row of a list of files.
func newFileRow(file wire.File, onTap func()) *kit.Button {
	icon, size := kit.IconAlert, ""
	switch file.Kind {
	case wire.FolderEntry:
		icon = kit.IconFolder
	case wire.FileEntry:
		icon, size = kit.IconDocument, words.Bytes(uint64(file.Size))
	}
	face := kit.Row(12,
		kit.NewGlyph(icon, 20, kit.Colors.Secondary),
		kit.Grow(kit.NewName(file.Name, kit.Control)),
		kit.NewLabel(size, kit.Caption))
	return kit.NewTile(file.Name, kit.Destination, kit.Pad(12, 0, face), onTap)
}

func (p *folderPane) choose(file wire.File) {
	switch file.Kind {
	case wire.FolderEntry:
		p.open(file.Path)
	case wire.FileEntry:
		p.files.openFile(file)
	default:
		p.w.stage.Say(file.Problem, kit.Warning)
	}
}

func (p *folderPane) openSearch() {
	p.searchBar.Show()
	p.files.arrange()
	p.w.stage.Focus(p.search)
}

func (p *folderPane) closeSearch() {
	if !p.searchBar.Visible() {
		return
	}
	p.searchBar.Hide()
	p.w.Canvas().Unfocus()
	p.search.SetText("")
	p.files.arrange()
}

func (p *folderPane) upload(sources []string) {
	p.w.uploadAll(wire.Upload{Session: p.files.session.ID, Path: p.path}, sources, func(file wire.File) {
		p.w.stage.Say("Uploaded "+file.Name+".", kit.Success)
		p.fetch(0)
	})
}
