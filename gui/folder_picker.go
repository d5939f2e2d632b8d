package gui

import (
	"context"
	"path"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// foldersAtOnce is how many more rows each "Show more" adds.
const foldersAtOnce = 60

// folderPicker browses the folders of the sessions' account, which the window cannot read itself.
type folderPicker struct {
	w      *window
	folder wire.Folder
	form   *form
	path   *kit.Label
	up     *kit.Button
	list   *fyne.Container
}

// pickFolder opens the picker at start, or at the default workspace. The note may be empty.
func (w *window) pickFolder(title, start, note string, chosen func(dir string)) {
	p := &folderPicker{
		w:    w,
		path: kit.NewPath("", kit.Code.In(kit.Colors.Title)),
		list: kit.Column(0, kit.NewLabel("Loading…", kit.Caption)),
	}
	p.up = kit.NewIconButton("Parent folder", kit.IconParent, func() { p.open(p.folder.Parent) })
	why := kit.NewAlert()
	why.Set(note, kit.Warning)
	bar := kit.Row(4, p.up, kit.Grow(p.path), kit.NewIconButton("New folder", kit.IconNewFolder, p.askNewFolder))
	folders := kit.Stack(kit.Room(6*kit.Sizes.Target), p.list)
	body := []fyne.CanvasObject{why.View, kit.Column(4, bar, kit.Divider(), folders)}
	p.form = w.showForm(title, "Choose", nil, body, func(done func(error)) {
		done(nil)
		chosen(p.folder.Path)
	})
	p.open(start)
}

// open takes no choice until the folder has come, since that would be of the one before it.
func (p *folderPicker) open(dir string) {
	p.form.submit.SetDisabled(true)
	fetch := func(ctx context.Context) (wire.Folder, error) { return p.w.client.Folder(ctx, dir) }
	request(fetch, func(folder wire.Folder, err error) {
		if err != nil && p.folder.Path == "" && dir != "" {
			p.open("") // What was typed is not a folder, so start at the default workspace.
			return
		}
		p.form.problem.SetError(err)
		p.form.submit.SetDisabled(p.folder.Path == "")
		if err == nil {
			p.show(folder, foldersAtOnce)
		}
	})
}

func (p *folderPicker) show(folder wire.Folder, limit int) {
	moved := folder.Path != p.folder.Path
	p.folder = folder
	p.path.SetText(p.w.shortPath(folder.Path))
	p.up.SetDisabled(folder.Parent == "")
	p.form.submit.SetDisabled(false)
	p.list.Objects = nil
	for _, name := range folder.Children[:min(len(folder.Children), limit)] {
		enter := func() { p.open(path.Join(folder.Path, name)) }
		item := kit.NewListItem(name, kit.IconFolder, kit.Quiet, kit.Control, enter)
		p.list.Objects = append(p.list.Objects, item)
	}
	switch {
	case len(folder.Children) > limit:
		p.list.Add(kit.NewButton("Show more", kit.IconDown, kit.Quiet, func() { p.show(folder, limit+foldersAtOnce) }))
	case len(folder.Children) == 0:
		p.list.Add(kit.Pad(12, 12, kit.NewLabel("No folders in here.", kit.Caption)))
	case folder.Truncated:
		note := kit.NewParagraph("There are more folders than can be listed. Type the path instead.", kit.Caption)
		p.list.Add(kit.Pad(12, 12, note))
	}
	p.list.Refresh()
	if moved {
		p.form.layer.ScrollToTop()
	}
	// The row that had the focus is gone.
	if _, byKeyboard := p.w.stage.Focused().(*kit.Button); byKeyboard {
		p.w.stage.Focus(p.form.submit)
	}
}

func (p *folderPicker) askNewFolder() {
	name := kit.NewField("Folder name")
	body := []fyne.CanvasObject{kit.Labelled("In "+p.w.shortPath(p.folder.Path), name)}
	p.w.showForm("New folder", "Create", name, body, func(done func(error)) {
		parent, typed := p.folder.Path, name.Text
		create := func(ctx context.Context) (wire.Folder, error) { return p.w.client.MakeFolder(ctx, parent, typed) }
		request(create, func(made wire.Folder, err error) {
			done(err)
			if err == nil {
				p.show(made, foldersAtOnce)
			}
		})
	}).submitOnEnter(name)
}
