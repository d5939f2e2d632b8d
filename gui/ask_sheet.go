package gui

import (
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// askSheet is what the count opens over any screen: one request at a time, the oldest first.
type askSheet struct {
	w     *window
	layer *kit.Layer
	list  *askList
	next  *kit.Button
	shown string // The request's id.
}

func (w *window) openAskSheet() {
	s := &askSheet{w: w}
	s.next = kit.NewButton("Next", kit.NoIcon, kit.Quiet, s.skip)
	s.list = newAskList(w, kit.Stack(), s.frame)
	s.update()

	w.keyboard.Dismiss()
	w.stage.Toast.Hide()
	w.askSheet = s
	s.layer = w.stage.ShowSheet(s.list.view, s.list.hold)
	s.layer.OnClosed = s.closed
}

func (s *askSheet) frame(c *askCard) fyne.CanvasObject {
	c.corner.Add(s.next)
	c.corner.Add(kit.NewIconButton("Close dialog", kit.IconClose, func() { s.layer.Close() }))
	return c.view
}

func (s *askSheet) index() int {
	return slices.IndexFunc(s.w.state.asks, func(ask wire.Ask) bool { return ask.ID == s.shown })
}

func (s *askSheet) update() {
	asks := s.w.state.asks
	if len(asks) == 0 {
		s.linger()
		return
	}
	index := max(s.index(), 0)
	s.shown = asks[index].ID
	s.list.show(asks[index : index+1])
	kit.SetVisible(s.next, s.w.state.needCount() > 1)
}

// linger closes the sheet a moment after its last request has gone. Until then it takes the second
// half of a double tap, which would otherwise reach the screen below.
func (s *askSheet) linger() {
	if s.shown == "" {
		return
	}
	s.shown = ""
	s.list.hold()
	kit.After(holdTime/2, func() {
		if s.shown == "" {
			s.layer.Close()
		}
	})
}

// skip leaves this request for later. After the last one it goes on to whatever else needs the owner.
func (s *askSheet) skip() {
	asks := s.w.state.asks
	next := s.index() + 1
	if next < len(asks) || len(asks) > 0 && s.w.state.needCount() == len(asks) {
		s.shown = asks[next%len(asks)].ID
		s.update()
		return
	}
	s.layer.Close()
	s.w.goToWaiting()
}

// closed holds the cards that the sheet has covered.
func (s *askSheet) closed() {
	s.w.askSheet = nil
	if home, shown := frontPage[*homePage](s.w); shown {
		home.asks.hold()
	}
	if chat := s.w.frontChat(); chat != nil {
		chat.asks.hold()
	}
}
