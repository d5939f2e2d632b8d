package console

import (
	"fmt"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal"
)

type searchBar struct {
	console     *Console
	view        *fyne.Container
	field       *kit.Field // It is made on first use.
	slot        *fyne.Container
	count, note *kit.Label
	status      *fyne.Container
}

func newSearchBar(c *Console) *searchBar {
	s := &searchBar{console: c, slot: kit.Grow(), count: kit.NewLabel("", kit.Tag)}
	const noHistory = "This program keeps no history. Only its screen, and what came before it, are searched."
	s.note = kit.NewParagraph(noHistory, kit.Caption)
	s.status = kit.Pad(8, 4, kit.Column(2, s.count, s.note))
	s.view = kit.Panel(4, kit.Column(2,
		kit.Row(2, s.slot,
			kit.NewIconButton("Previous match", kit.IconUp, func() { c.Terminal.StepSearch(-1) }),
			kit.NewIconButton("Next match", kit.IconDown, func() { c.Terminal.StepSearch(1) }),
			kit.NewIconButton("Close search", kit.IconClose, c.BackToLive)),
		s.status))
	s.status.Hide()
	s.view.Hide()
	return s
}

// OpenSearch shows the search bar and gives it the keyboard.
func (c *Console) OpenSearch() {
	s := c.search
	if s.field == nil {
		s.field = kit.NewField("Search history")
		s.field.OnChanged = c.Terminal.Search
		s.field.OnKey = s.typedKey
		s.slot.Add(s.field)
	}
	c.show(s.view, true)
	c.stage.Focus(s.field)
	c.stage.Keyboard.Invite()
	s.field.SelectAll()
	c.Terminal.Search(s.field.Text)
}

// typedKey makes Enter go back in time, since a search starts at the newest match.
func (s *searchBar) typedKey(event *fyne.KeyEvent) bool {
	enter := event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter
	switch {
	case event.Name == fyne.KeyEscape:
		s.console.BackToLive()
	case event.Name == fyne.KeyDown, enter && kit.ShiftHeld():
		s.console.Terminal.StepSearch(1)
	case event.Name == fyne.KeyUp, enter:
		s.console.Terminal.StepSearch(-1)
	default:
		return false
	}
	return true
}

func (s *searchBar) showResult(result terminal.SearchResult) {
	switch {
	case result.Matches == 0:
		s.count.SetText("No matches")
	case result.More:
		s.count.SetText(fmt.Sprintf("%d of the newest %d", result.Current, result.Matches))
	default:
		s.count.SetText(fmt.Sprintf("%d of %d", result.Current, result.Matches))
	}
	kit.SetVisible(s.note, result.Alternate)
	kit.SetVisible(s.status, result.Query != "")
	// Typing in the terminal ends a search.
	if result.Query == "" && s.console.stage.Focused() == fyne.Focusable(s.console.Terminal) {
		kit.SetVisible(s.view, false)
	}
}
