package kit

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

func TestEveryScreenKeepsToTheSpacingScale(t *testing.T) {
	spacing := regexp.MustCompile(`\b(?:Column|Row|Grid|Beside|Tagged|Hanging|Panel)\((\d+)|\bPad\((\d+), (\d+)`)
	source := os.DirFS("../..")
	checked := 0
	for _, folder := range []string{"gui", "dashboards"} {
		// If the walk fails, too few spacings are checked, and that fails the test below.
		_ = fs.WalkDir(source, folder, func(name string, _ fs.DirEntry, _ error) error {
			text, _ := fs.ReadFile(source, name)
			for _, match := range spacing.FindAllStringSubmatch(string(text), -1) {
				for _, number := range strings.Fields(strings.Join(match[1:], " ")) {
					checked++
					if units, _ := strconv.Atoi(number); units%4 != 0 && units != 2 {
						t.Errorf("%s: %s; use 2 or a multiple of 4", name, match[0])
					}
				}
			}
			return nil
		})
	}
	if checked < 100 {
		t.Errorf("only %d spacings were found", checked)
	}
}

func TestAGridFillsItsWidthWhateverTheCount(t *testing.T) {
	for count, want := range map[int][]int{1: {1}, 4: {2, 2}, 5: {3, 2}, 7: {3, 2, 2}, 9: {3, 3, 3}} {
		objects := slices.Repeat([]fyne.CanvasObject{canvas.NewRectangle(nil)}, count)
		_, boxes := grid{10, 100}.arrange(objects, fyne.NewSize(350, 0))
		var rows []int
		inRow := 0
		for _, b := range boxes {
			inRow++
			if b.at.X+b.size.Width == 350 {
				rows = append(rows, inRow)
				inRow = 0
			}
		}
		if !slices.Equal(rows, want) {
			t.Errorf("%d objects make rows of %v, want %v", count, rows, want)
		}
	}
}
