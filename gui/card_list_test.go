package gui

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
)

func TestAnItemKeepsItsCardWhileItIsListed(t *testing.T) {
	guitest.Run(t, "list", func(w *guitest.Window) {
		list := newCardList(kit.Column(8), strings.ToLower, func(string) card[string] {
			label := kit.NewLabel("", kit.Body)
			return card[string]{view: label, show: label.SetText}
		})
		w.Stage.SetContent(list.view)
		list.show([]string{"a", "b", "c"})
		before := slices.Clone(list.view.Objects)

		list.show([]string{"C", "a"})
		if names := w.Look().Names(); !slices.Equal(names, []string{"C", "a"}) {
			w.T.Errorf("the list shows %q", names)
		}
		if !slices.Equal(list.view.Objects, []fyne.CanvasObject{before[2], before[0]}) {
			w.T.Error("an item that stayed has a new card")
		}
		if len(list.cards) != 2 {
			w.T.Errorf("%d cards are kept for 2 items", len(list.cards))
		}
	})
}
