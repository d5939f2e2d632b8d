package inspect

import (
	"fmt"
	"image"
	"slices"
	"strings"
)

// TouchTarget is the least width and height of a control, in pixels.
const TouchTarget = 44

// NarrowestKey is the least width of a key that types a character.
const NarrowestKey = 28

// DesignSizes are the sizes of window that every screen must fit.
var DesignSizes = []image.Point{{320, 568}, {390, 844}, {800, 480}, {768, 1024}, {1440, 900}}

// Faults lists what is too small, cut off or on top of something else. Only the owner's own
// text, such as names and paths, may end in an ellipsis; ownersText holds parts of that text.
func (w Window) Faults(ownersText []string) []error {
	var faults []error
	for i, item := range w.Items {
		if !item.Front || item.Kind == Scroller || item.Name == "" {
			continue
		}
		subject := fmt.Sprintf("%s %q at %v", item.Kind, item.Name, item.Bounds)
		if fault := item.misfit(ownersText); fault != "" {
			faults = append(faults, fmt.Errorf("%s %s", subject, fault))
		}
		for j, other := range w.Items[:i] {
			if other.Front && other.Kind != Scroller && !slices.Contains(item.Within, j) && item.overlaps(other) {
				faults = append(faults, fmt.Errorf("%s overlaps %q", subject, other.Name))
			}
		}
	}
	return faults
}

// misfit says how an item fails to fit its own room, or returns "".
func (i Item) misfit(ownersText []string) string {
	room := i.View
	if i.Scrolls {
		room.Min.Y = i.Bounds.Min.Y
		room.Max.Y = i.Bounds.Max.Y
	}
	narrowest := TouchTarget
	if i.Character {
		narrowest = NarrowestKey
	}
	height := i.Bounds.Dy()
	if !i.Nested {
		height = min(height, i.View.Dy())
	} else if i.View.Empty() {
		room = i.Bounds
	}
	small := i.Bounds.Dx() < narrowest || height < TouchTarget
	inName := func(part string) bool { return strings.Contains(i.Name, part) }

	switch {
	case i.Kind != Label && small:
		return fmt.Sprint("is too small to touch, within ", i.View)
	case !i.Bounds.In(room.Inset(-1)):
		return fmt.Sprint("is not within ", i.View)
	case i.Cut && !slices.ContainsFunc(ownersText, inName):
		return "is cut short"
	}
	return ""
}

// overlaps allows one pixel, for rounding.
func (i Item) overlaps(other Item) bool {
	shared := i.Bounds.Intersect(i.View).Intersect(other.Bounds).Intersect(other.View)
	return min(shared.Dx(), shared.Dy()) > 1
}
