package gui

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// holdTime is how long a card that has just appeared or moved takes no answer. It outlasts a double
// tap, and the time in which a finger that was already on its way can be stopped.
const holdTime = 700 * time.Millisecond

// askList shows a card for each of some requests. Whenever they change, it holds all of its cards, so
// that a tap which was meant for one request cannot land on another.
type askList struct {
	w     *window
	view  *fyne.Container
	frame func(*askCard) fyne.CanvasObject // Gives a new card its place in view.
	cards []framedCard
	holds int // How many there have been, so that only the last one is ended.
}

type framedCard struct {
	*askCard
	frame fyne.CanvasObject
}

func newAskList(w *window, view *fyne.Container, frame func(*askCard) fyne.CanvasObject) *askList {
	view.Hide()
	return &askList{w: w, view: view, frame: frame}
}

func (l *askList) show(asks []wire.Ask) {
	var cards []framedCard
	var frames []fyne.CanvasObject
	for _, ask := range asks {
		card := l.cardOf(ask)
		card.show(ask)
		cards = append(cards, card)
		frames = append(frames, card.frame)
	}
	if slices.Equal(cards, l.cards) {
		return
	}

	l.cards = cards
	l.hold()
	l.view.Objects = frames
	l.view.Hidden = len(cards) == 0
	l.view.Refresh()
	l.w.keyboard.Review()
	l.w.stage.Arrange()
}

func (l *askList) cardOf(ask wire.Ask) framedCard {
	for _, card := range l.cards {
		if card.ask.ID == ask.ID {
			return card
		}
	}
	card := newAskCard(l.w, ask, l.hold)
	return framedCard{card, l.frame(card)}
}

// hold makes the cards ignore taps for a moment. Call it when they come into view or are moved.
func (l *askList) hold() {
	if len(l.cards) == 0 {
		return
	}
	l.holds++
	hold := l.holds
	l.setHeld(true)
	kit.After(holdTime, func() {
		if hold == l.holds {
			l.setHeld(false)
		}
	})
}

func (l *askList) setHeld(held bool) {
	for _, card := range l.cards {
		card.held = held
		card.enable()
	}
}
