package inspect

import (
	"fmt"
	"image"
	"strings"
	"testing"
)

func TestEachKindOfMisfitIsAFault(t *testing.T) {
	item := func(kind Kind, name string, bounds image.Rectangle) Item {
		return Item{Kind: kind, Name: name, Bounds: bounds, View: image.Rect(0, 0, 320, 568), Front: true}
	}
	button := item(Button, "Save", image.Rect(0, 0, 100, 44))
	cut := item(Label, "A title", image.Rect(0, 50, 100, 70))
	cut.Cut = true
	cutPath := cut
	cutPath.Name = "~/Work/blog"

	for want, other := range map[string]Item{
		"is too small to touch": item(Button, "Pin", image.Rect(0, 50, 100, 93)),
		"is not within":         item(Label, "Wide", image.Rect(0, 50, 330, 70)),
		"is cut short":          cut,
		`overlaps "Save"`:       item(Label, "Over", image.Rect(90, 30, 200, 50)),
		"[]":                    cutPath,
	} {
		faults := Window{Items: []Item{button, other}}.Faults([]string{"/"})
		if got := fmt.Sprint(faults); len(faults) > 1 || !strings.Contains(got, want) {
			t.Errorf("%q has the faults %s, want %s", other.Name, got, want)
		}
	}
}
