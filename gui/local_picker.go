package gui

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/adrg/xdg"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// localPicker browses the files of the window's own account, for an upload.
type localPicker struct {
	w       *window
	dir     string
	chosen  func(path string)
	layer   *kit.Layer
	path    *kit.Label
	up      *kit.Button
	list    *fyne.Container
	problem *kit.Alert
}

func (w *window) pickLocalFile(chosen func(path string)) {
	p := &localPicker{
		w:       w,
		chosen:  chosen,
		path:    kit.NewPath("", kit.Code.In(kit.Colors.Title)),
		list:    kit.Column(0),
		problem: kit.NewAlert().Quoting(),
	}
	p.up = kit.NewIconButton("Parent folder", kit.IconParent, func() { p.open(filepath.Dir(p.dir)) })
	files := kit.Stack(kit.Room(6*kit.Sizes.Target), p.list)
	cancel := kit.NewButton("Cancel", kit.NoIcon, kit.Standard, func() { p.layer.Close() })
	p.layer = w.stage.ShowDialog(kit.Dialog{
		Title:   "Upload a file",
		Body:    []fyne.CanvasObject{kit.Column(4, kit.Row(4, p.up, kit.Grow(p.path)), kit.Divider(), files)},
		Alert:   p.problem,
		Buttons: []fyne.CanvasObject{cancel},
	})
	p.open(xdg.Home)
}

func (p *localPicker) open(dir string) {
	request(func(context.Context) ([]wire.File, error) { return listLocal(dir) }, func(files []wire.File, err error) {
		p.problem.SetError(err)
		if err == nil {
			p.dir = dir
			p.show(files, foldersAtOnce)
			p.layer.ScrollToTop()
		}
	})
}

// listLocal gives the folders by name, and then the files, newest first. Hidden ones are left out.
func listLocal(dir string) ([]wire.File, error) {
	entries, err := os.ReadDir(dir)
	var folders, files []wire.File
	for _, entry := range entries {
		file := wire.File{Path: filepath.Join(dir, entry.Name()), Name: entry.Name()}
		info, err := os.Stat(file.Path)
		switch {
		case err != nil || strings.HasPrefix(file.Name, "."):
		case info.IsDir():
			file.Kind = wire.FolderEntry
			folders = append(folders, file)
		case info.Mode().IsRegular():
			file.Kind, file.Size, file.Modified = wire.FileEntry, info.Size(), info.ModTime()
			files = append(files, file)
		}
	}
	slices.SortFunc(folders, func(a, b wire.File) int {
		return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	slices.SortStableFunc(files, func(a, b wire.File) int { return b.Modified.Compare(a.Modified) })
	return append(folders, files...), err
}

func (p *localPicker) show(files []wire.File, limit int) {
	p.path.SetText(words.Path(p.dir, xdg.Home))
	p.up.SetDisabled(p.dir == "/")
	p.list.Objects = nil
	for _, file := range files[:min(len(files), limit)] {
		p.list.Objects = append(p.list.Objects, newFileRow(file, func() { p.choose(file) }))
	}
	if len(files) > limit {
		p.list.Add(kit.NewButton("Show more", kit.IconDown, kit.Quiet, func() { p.show(files, limit+foldersAtOnce) }))
	}
	if len(files) == 0 {
		p.list.Add(kit.Pad(12, 12, kit.NewLabel("No files in here.", kit.Caption)))
	}
	p.list.Refresh()
	// The row that had the focus is gone.
	if _, byKeyboard := p.w.stage.Focused().(*kit.Button); byKeyboard {
		p.w.stage.Focus(p.up)
	}
}

func (p *localPicker) choose(file wire.File) {
	if file.Kind == wire.FolderEntry {
		p.open(file.Path)
		return
	}
	p.layer.Close()
	p.chosen(file.Path)
}
