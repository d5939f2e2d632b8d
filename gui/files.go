package gui

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

const filesTab tab = "Files"

const (
	// Above sideBySideWidth, the folder stays beside the file that is open.
	sideBySideWidth = 900
	folderWidth     = 340
	// filesPause is how often the folder is read again, since the helper does not announce changes to files.
	filesPause = 3 * time.Second
)

// filesView is a session's workspace: a folder, and the file that is open in it.
type filesView struct {
	w       *window
	session wire.Session

	root   *fyne.Container
	folder *folderPane
	file   *filePane
	edge   fyne.CanvasObject

	stopPolling func() // Nil while the view is not in front.
}

func newFilesView(w *window, s wire.Session) sessionView {
	v := &filesView{w: w, session: s, edge: kit.Divider()}
	v.folder = newFolderPane(v)
	v.file = newFilePane(v)
	v.root = kit.Custom(v.layout, v.folder.view, v.edge, v.file.view)
	return v
}

func (v *filesView) view() fyne.CanvasObject { return v.root }

func (v *filesView) layout(size fyne.Size) {
	wide := size.Width > sideBySideWidth
	kit.SetVisible(v.folder.view, wide || !v.file.isOpen())
	kit.SetVisible(v.file.view, wide || v.file.isOpen())
	kit.SetVisible(v.edge, wide)
	kit.SetVisible(v.file.close, !wide)
	if !wide {
		kit.Place(v.folder.view, 0, 0, size.Width, size.Height)
		kit.Place(v.file.view, 0, 0, size.Width, size.Height)
		return
	}
	left := max(folderWidth, float32(int(size.Width/4)))
	kit.Place(v.folder.view, 0, 0, left, size.Height)
	kit.Place(v.edge, left, 0, 1, size.Height)
	kit.Place(v.file.view, left+1, 0, size.Width-left-1, size.Height)
}

func (v *filesView) arrange() {
	v.root.Refresh()
	v.w.keyboard.Review()
}

func (v *filesView) update(s wire.Session) {
	moved := s.Workspace != v.session.Workspace
	v.session = s
	v.file.showActions()
	if moved {
		v.closeFile()
		v.folder.open("")
	}
	if v.stopPolling == nil {
		v.stopPolling = every(filesPause, v.poll)
		v.folder.reload()
	}
	v.folder.showTrouble()
}

// poll leaves out a large folder, which is costly to read, and a helper that was stopped on purpose.
func (v *filesView) poll() {
	if v.stopPolling != nil && v.w.state.err == nil && v.folder.list.Total <= wire.MaxFilesPage {
		v.folder.reload()
	}
}

// listed keeps the open file as fresh as its folder.
func (v *filesView) listed(files []wire.File) {
	at := slices.IndexFunc(files, func(file wire.File) bool { return file.Path == v.file.file.Path })
	if v.file.isOpen() && at >= 0 && files[at] != v.file.file {
		v.file.reload(files[at])
	}
}

func (v *filesView) openFile(file wire.File) {
	v.file.open(file)
	v.folder.showRows()
	v.arrange()
	if !v.folder.view.Visible() {
		v.w.Canvas().Unfocus()
	}
}

func (v *filesView) closeFile() {
	v.file.open(wire.File{})
	v.folder.showRows()
	v.arrange()
}

func (v *filesView) leave() {
	if v.stopPolling != nil {
		v.stopPolling()
		v.stopPolling = nil
	}
}

func (v *filesView) back() bool {
	switch {
	case v.file.isOpen():
		v.closeFile()
	case v.folder.searchBar.Visible():
		v.folder.closeSearch()
	case v.folder.path != "":
		v.folder.goUp()
	default:
		return false
	}
	return true
}

func (v *filesView) openSearch() {
	if !v.folder.view.Visible() {
		v.closeFile()
	}
	v.folder.openSearch()
}
