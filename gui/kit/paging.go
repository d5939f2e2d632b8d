package kit

import (
	"slices"

	"fyne.io/fyne/v2"
)

// largestScroller returns the one in front that takes the most room, or nil if there is none.
func (s *Stage) largestScroller() (largest *Scroller) {
	area := func(scroller *Scroller) float32 { return scroller.Size().Width * scroller.Size().Height }
	for _, l := range Locate(s.Front()) {
		scroller, scrolls := l.Object.(*Scroller)
		if scrolls && (largest == nil || area(scroller) > area(largest)) {
			largest = scroller
		}
	}
	return largest
}

// turnPage scrolls by nearly a screen, for Page Up and Page Down.
func (s *Stage) turnPage(key fyne.KeyName) {
	scroller := s.largestScroller()
	if scroller == nil {
		return
	}
	step := scroller.Size().Height * 0.85
	if key == fyne.KeyPageUp {
		step = -step
	}
	scroller.ScrollTo(scroller.offset + step)
}

// readOn lets Up and Down go on through a List that has dropped the row with the focus. They scroll
// until another control comes, and it reports whether that used the key.
func (s *Stage) readOn(controls []*Located, key fyne.KeyName) bool {
	list := s.largestScroller()
	if list == nil || list.fill == nil || s.Focused() == nil || key != fyne.KeyUp && key != fyne.KeyDown {
		return false
	}
	inside := slices.DeleteFunc(slices.Clone(controls), func(l *Located) bool { return region(l) != list })
	step := 2 * Sizes.Target
	if key == fyne.KeyUp {
		step = -step
		slices.Reverse(inside)
	}
	if len(inside) > 0 {
		s.Focus(inside[0].Object.(fyne.Focusable))
		return true
	}
	before := list.offset
	list.ScrollTo(before + step)
	return list.offset != before
}
