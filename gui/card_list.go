package gui

import (
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
)

// card is the view of one item in a cardList.
type card[T any] struct {
	view fyne.CanvasObject
	show func(T)
}

// cardList shows one card for each item. An item keeps its card for as long as it is listed, so
// that a refresh leaves the focus where it is.
type cardList[T any] struct {
	view    *fyne.Container
	key     func(T) string
	newCard func(T) card[T]
	cards   map[string]card[T]
}

// newCardList makes a list that fills view, which is an empty column or grid.
func newCardList[T any](view *fyne.Container, key func(T) string, newCard func(T) card[T]) *cardList[T] {
	return &cardList[T]{view: view, key: key, newCard: newCard}
}

func (l *cardList[T]) show(items []T) {
	cards := map[string]card[T]{}
	var views []fyne.CanvasObject
	for _, item := range items {
		key := l.key(item)
		c, known := l.cards[key]
		if !known {
			c = l.newCard(item)
		}
		c.show(item)
		cards[key] = c
		views = append(views, c.view)
	}
	l.cards = cards

	if !slices.Equal(views, l.view.Objects) {
		l.view.Objects = views
		l.view.Refresh()
	}
}

// showOrHide is show for a list among others, which leaves no gap while it is empty.
func (l *cardList[T]) showOrHide(items []T) {
	l.show(items)
	kit.SetVisible(l.view, len(items) > 0)
}
