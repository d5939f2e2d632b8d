package kit

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
)

// guessedHeight stands for the height of a row that has never been built.
const guessedHeight = 40

// beyondView is how far past each edge rows are built, so that an arrow key finds the next control.
const beyondView = 48

// List scrolls through any number of items, and builds a row only for those in view. Rows may differ in
// height. What is in view stays where it is when items come, go or change above it.
type List[T any] struct {
	View *Scroller
	// FollowsEnd keeps the last row in view for as long as the owner has not scrolled away from it.
	FollowsEnd bool
	// OnScroll runs after the list has been scrolled. It may be nil.
	OnScroll func()

	key   func(T) string
	build func(T) fyne.CanvasObject

	items   []T
	keys    []string
	heights []float32
	rows    map[int]fyne.CanvasObject // Those that are built, by index.
	content *fyne.Container
	height  float32 // Of all rows together.
	leftEnd bool    // The owner has scrolled away from the end.
	filling bool
}

// anchor fixes a list's position: the top of one row, measured from the top of the view.
type anchor struct {
	index int
	top   float32
}

// NewList makes an empty list. key names an item for as long as it is listed, and build makes its row.
func NewList[T any](key func(T) string, build func(T) fyne.CanvasObject) *List[T] {
	l := &List[T]{key: key, build: build, rows: map[int]fyne.CanvasObject{}}
	l.content = &fyne.Container{Layout: listLayout{&l.height, l.arrange}}
	l.View = NewScroller(l.content)
	l.View.Crops = true
	l.View.fill = l.fill
	return l
}

// Show replaces the items, which must not be changed afterwards. A row in view is built again only if
// its item is no longer deeply equal.
func (l *List[T]) Show(items []T) {
	before := make(map[string]int, len(l.keys))
	for i, key := range l.keys {
		before[key] = i
	}
	keys := make([]string, len(items))
	heights := make([]float32, len(items))
	rows := map[int]fyne.CanvasObject{}
	held := anchor{index: -1}
	for i, item := range items {
		keys[i] = l.key(item)
		heights[i] = guessedHeight
		old, known := before[keys[i]]
		if !known {
			continue
		}
		delete(before, keys[i]) // Two items with one key must not share a row.
		heights[i] = l.heights[old]
		row := l.rows[old]
		if row == nil {
			continue
		}
		if reflect.DeepEqual(item, l.items[old]) {
			rows[i] = row
		}
		// A row that starts in view is a better anchor than one that is cut off, such as a heading above new rows.
		top := row.Position().Y - l.View.offset
		if held.index < 0 || held.top <= 0 && top < l.View.Size().Height {
			held = anchor{i, top}
		}
	}
	if held.index < 0 || l.View.offset == 0 && !l.FollowsEnd {
		held = anchor{}
	}
	focusedRow, focusedControl := l.focus()
	l.items, l.keys, l.heights, l.rows = items, keys, heights, rows
	l.settle(held)
	l.View.placeContent()
	if focusedControl >= 0 {
		l.refocus(focusedRow, focusedControl)
	}
}

// focus returns the key of the row that has the keyboard, and which of its buttons has. That is -1 if none has.
func (l *List[T]) focus() (key string, button int) {
	if focused, isButton := stage.Focused().(*Button); isButton {
		for index, row := range l.rows {
			if button := slices.Index(buttonsIn(row), focused); button >= 0 {
				return l.keys[index], button
			}
		}
	}
	return "", -1
}

// refocus gives the keyboard back to a row, which may have been built again. It scrolls nothing.
func (l *List[T]) refocus(key string, button int) {
	row := l.rows[slices.Index(l.keys, key)]
	if row == nil {
		return
	}
	if buttons := buttonsIn(row); button < len(buttons) {
		stage.window.Canvas().Focus(buttons[button])
	}
}

func buttonsIn(row fyne.CanvasObject) (buttons []*Button) {
	for _, located := range Locate(row) {
		if button, isButton := located.Object.(*Button); isButton {
			buttons = append(buttons, button)
		}
	}
	return buttons
}

// Rebuild builds the rows in view again, for a change that their items do not show.
func (l *List[T]) Rebuild() {
	held := l.anchor()
	clear(l.rows)
	l.settle(held)
	l.View.placeContent()
}

// ScrollToItem brings an item to the top, or as near as the list allows.
func (l *List[T]) ScrollToItem(key string) {
	if index := slices.Index(l.keys, key); index >= 0 {
		l.View.glide.Stop()
		l.leftEnd = true
		l.settle(anchor{index: index})
		l.View.ScrollTo(l.View.offset)
	}
}

// Reveal scrolls just enough to show an item. Of one that is taller than the view it shows the start.
func (l *List[T]) Reveal(key string) {
	index := slices.Index(l.keys, key)
	view := l.View.Size()
	if index < 0 || view.Width <= 0 {
		return
	}
	spare := max(view.Height-l.measure(index), 0)
	margin := min(spare/2, guessedHeight)
	top := sum(l.heights[:index]) - l.View.offset
	l.View.glide.Stop()
	l.leftEnd = true
	l.settle(anchor{index, min(max(top, margin), spare-margin)})
	l.View.ScrollTo(l.View.offset)
}

// First returns the first item that is in view, if there is one.
func (l *List[T]) First() (item T, found bool) {
	index := l.anchor().index
	if index >= len(l.items) {
		return item, false
	}
	return l.items[index], true
}

// ScrollToEnd shows the last row.
func (l *List[T]) ScrollToEnd() {
	l.View.glide.Stop()
	l.leftEnd = false
	l.settle(anchor{len(l.items), l.View.Size().Height})
	l.View.ScrollTo(l.View.room())
}

// StopFollowing holds the rows where they are, as if the owner had scrolled. It is for a row that is about to unfold.
func (l *List[T]) StopFollowing() { l.leftEnd = true }

// AtEnd reports whether the end of the last row is in view.
func (l *List[T]) AtEnd() bool { return l.View.AtEnd() }

func (l *List[T]) fill(scrolled bool) {
	if scrolled {
		l.leftEnd = !l.AtEnd()
	}
	l.settle(l.anchor())
	if scrolled && l.OnScroll != nil {
		l.OnScroll()
	}
}

// arrange runs when a row has changed its own height.
func (l *List[T]) arrange() {
	if !l.filling {
		l.fill(false)
		l.View.placeContent()
	}
}

// anchor prefers a row that is already built, since the heights of the others are guesses.
func (l *List[T]) anchor() anchor {
	top := -l.View.offset
	first := anchor{index: -1}
	for i, height := range l.heights {
		if top >= l.View.Size().Height || l.View.offset == 0 {
			break
		}
		if top+height > 0 && l.rows[i] != nil {
			return anchor{i, top}
		}
		if top+height > 0 && first.index < 0 {
			first = anchor{i, top}
		}
		top += height
	}
	first.index = max(first.index, 0)
	return first
}

// settle builds the rows around an anchor, and sets the offset at which that stays in its place.
func (l *List[T]) settle(held anchor) {
	size := l.View.Size()
	if size.Width <= 0 || l.filling {
		return
	}
	l.filling = true
	defer func() { l.filling = false }()

	end := anchor{len(l.items), size.Height}
	if l.FollowsEnd && !l.leftEnd {
		held = end
	}
	first, last := l.measureAround(held)
	if last.index == len(l.items) && last.top < size.Height {
		first, last = l.measureAround(end)
	}
	if first.index == 0 && first.top > 0 {
		first, last = l.measureAround(anchor{})
	}

	above := sum(l.heights[:first.index])
	l.height = above + sum(l.heights[first.index:])
	l.View.offset = above - first.top
	l.content.Resize(fyne.NewSize(size.Width, l.height))
	l.placeRows(first.index, last.index, above)
	if l.AtEnd() {
		l.leftEnd = false
	}
}

// measureAround builds rows both ways from an anchor until they fill the view.
// It returns the first of them, and the one after the last.
func (l *List[T]) measureAround(held anchor) (first, last anchor) {
	first, last = held, held
	for last.index < len(l.items) && last.top < l.View.Size().Height+beyondView {
		last.top += l.measure(last.index)
		last.index++
	}
	for first.index > 0 && first.top > -beyondView {
		first.index--
		first.top -= l.measure(first.index)
	}
	return first, last
}

func (l *List[T]) measure(index int) float32 {
	if l.rows[index] == nil {
		l.rows[index] = l.build(l.items[index])
	}
	l.heights[index] = round(HeightFor(l.rows[index], l.View.Size().Width))
	return l.heights[index]
}

// placeRows shows the rows from first up to last, and drops the others.
func (l *List[T]) placeRows(first, last int, top float32) {
	size := l.View.Size()
	var objects []fyne.CanvasObject
	for index := first; index < last; index++ {
		row := l.rows[index]
		Place(row, 0, top, size.Width, l.heights[index])
		objects = append(objects, row)
		top += l.heights[index]
	}
	for index := range l.rows {
		if index < first || index >= last {
			delete(l.rows, index)
		}
	}
	if !slices.Equal(objects, l.content.Objects) {
		l.content.Objects = objects
		stage.requestFrame()
	}
}

func sum(heights []float32) (total float32) {
	for _, height := range heights {
		total += height
	}
	return total
}

// listLayout hands Fyne's questions to a List.
type listLayout struct {
	height  *float32
	arrange func()
}

func (l listLayout) Layout([]fyne.CanvasObject, fyne.Size) { l.arrange() }
func (l listLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, *l.height) }
