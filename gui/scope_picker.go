package gui

import (
	"context"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// scopePicker marks files and folders under a root.
type scopePicker struct {
	w        *window
	root, at string // at is relative to root.
	marked   []string
	form     *form
	place    *kit.Label
	up       *kit.Button
	list     *fyne.Container
}

func (w *window) pickScope(root string, marked []string, chosen func([]string)) {
	p := &scopePicker{
		w:      w,
		root:   root,
		marked: slices.Clone(marked),
		place:  kit.NewPath("", kit.Code.In(kit.Colors.Title)),
		list:   kit.Column(2),
	}
	p.up = kit.NewIconButton("Parent folder", kit.IconParent, func() { p.open(path.Dir(p.at)) })

	hint := kit.NewParagraph("Tap what the agent may write. With nothing marked, that is everything.", kit.Caption)
	bar := kit.Row(4, p.up, kit.Grow(p.place))
	entries := kit.Stack(kit.Room(6*kit.Sizes.Target), p.list)
	body := []fyne.CanvasObject{hint, kit.Column(4, bar, kit.Divider(), entries)}
	p.form = w.showForm("What may change", "Done", nil, body, func(done func(error)) {
		done(nil)
		chosen(p.marked)
	})
	p.open(".")
}

func (p *scopePicker) open(at string) {
	fetch := func(ctx context.Context) (wire.Project, error) { return p.w.client.Project(ctx, path.Join(p.root, at)) }
	request(fetch, func(project wire.Project, err error) {
		p.form.problem.SetError(err)
		if err == nil {
			p.at = at
			p.list.Objects = nil
			p.place.SetText(p.w.shortPath(project.Dir))
			p.up.SetDisabled(at == ".")
			p.add(project.Entries)
			p.form.layer.ScrollToTop()
		}
	})
}

func (p *scopePicker) add(entries []string) {
	for _, entry := range entries[:min(len(entries), foldersAtOnce)] {
		name := path.Join(p.at, entry)
		isFolder := strings.HasSuffix(entry, "/")
		icon := kit.IconDocument
		if isFolder {
			icon = kit.IconFolder
		}

		mark := kit.NewPicker(entry, kit.IconDocument, nil)
		show := func() {
			on := slices.Contains(p.marked, name)
			if on {
				mark.SetFace(entry, kit.IconCheck, kit.Quiet)
			} else {
				mark.SetFace(entry, icon, kit.Quiet)
			}
			mark.SetSelected(on)
		}
		mark.OnTap = func() {
			p.marked = slices.DeleteFunc(p.marked, func(other string) bool { return other == name })
			if !mark.IsSelected() {
				p.marked = append(p.marked, name)
			}
			show()
		}
		show()
		row := kit.Row(4, kit.Grow(mark))
		if isFolder {
			row.Add(kit.NewIconButton("Open "+entry, kit.IconRight, func() { p.open(name) }))
		}
		p.list.Objects = append(p.list.Objects, row)
	}
	if len(entries) > foldersAtOnce {
		p.list.Objects = append(p.list.Objects, kit.NewButton("Show more", kit.IconDown, kit.Quiet, func() {
			p.list.Objects = p.list.Objects[:len(p.list.Objects)-1]
			p.add(entries[foldersAtOnce:])
		}))
	}
	p.list.Refresh()
	// The row that had the focus may be gone.
	if _, byKeyboard := p.w.stage.Focused().(*kit.Button); byKeyboard {
		p.w.stage.Focus(p.form.submit)
	}
}
