package gui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

// editWords says what an edit does, with its path from a folder if it lies inside that.
func (w *window) editWords(edit wire.FileEdit, folder string) string {
	path := w.shortPath(edit.Path)
	if folder != "" && strings.HasPrefix(edit.Path, folder+"/") {
		path = strings.TrimPrefix(edit.Path, folder+"/")
	}
	if destination, moved := strings.CutPrefix(edit.Verb, "Move to "); moved {
		return "Move " + path + " to " + destination
	}
	return edit.Verb + " " + path
}

func editCounts(edit wire.FileEdit) fyne.CanvasObject {
	return kit.Row(4,
		kit.NewLabel(fmt.Sprint("+", edit.Added), kit.Tag.In(kit.Colors.Success)),
		kit.NewLabel(fmt.Sprint("−", edit.Removed), kit.Tag.In(kit.Colors.ErrorText)))
}

func editDiff(edit wire.FileEdit) fyne.CanvasObject {
	return kit.Column(0, rich.Diff(rich.Highest(edit.Lines), edit.Lines...), kit.Room(8))
}
