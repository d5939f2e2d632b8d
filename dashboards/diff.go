package dashboards

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/gui/kit"
)

const (
	linesAtOnce = 120
	// longestLine spares the window a minified file.
	longestLine = 600
)

// paged shows the first of many items, and more at each tap, since every one costs time in each frame.
func paged(gap float32, count, atOnce int, build func(from, to int) []fyne.CanvasObject) fyne.CanvasObject {
	items, shown := kit.Column(gap), 0
	more := kit.NewButton("Show more", kit.IconDown, kit.Standard, nil)
	more.OnTap = func() {
		next := min(shown+atOnce, count)
		items.Objects, shown = append(items.Objects, build(shown, next)...), next
		items.Refresh()
		kit.SetVisible(more, shown < count)
	}
	more.OnTap()
	return kit.Column(10, items, more)
}

func linesOf(text string) []string {
	lines := strings.Split(strings.TrimSuffix(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(strings.ToValidUTF8(text, "\uFFFD")), "\n"), "\n")
	for i, line := range lines {
		if cut := fmt.Sprintf("%.*s", longestLine, line); cut != line {
			lines[i] = cut + "… (the line goes on)"
		}
	}
	return lines
}

// listing shows plain text.
func listing(text string) fyne.CanvasObject {
	lines := linesOf(text)
	return paged(0, len(lines), linesAtOnce, func(from, to int) []fyne.CanvasObject {
		return []fyne.CanvasObject{kit.NewListing(strings.Join(lines[from:to], "\n"), kit.Code)}
	})
}

// diffLine is a line of a patch, with its sign: f for a file's name, and otherwise Git's own.
type diffLine struct {
	sign byte
	text string
}

func parseDiff(patch string) (lines []diffLine) {
	inHunk := false
	for _, line := range linesOf(patch) {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			inHunk = false
			lines = append(lines, diffLine{'f', strings.Trim(line[max(strings.LastIndex(line, " b/")+len(" b/"), len("diff --git ")):], `"`)})
		case strings.HasPrefix(line, "@@"):
			inHunk, lines = true, append(lines, diffLine{'@', line})
		case inHunk && line != "":
			lines = append(lines, diffLine{line[0], line})
		case line != "" && !strings.HasPrefix(line, "index ") && !strings.HasPrefix(line, "--- ") && !strings.HasPrefix(line, "+++ "):
			lines = append(lines, diffLine{'@', line}) // A mode, a rename, or a binary file.
		}
	}
	return lines
}

// diff shows a patch in colour. Each line keeps its sign, so colour is not all that tells them apart.
func diff(patch string) fyne.CanvasObject {
	lines := parseDiff(patch)
	if len(lines) == 0 {
		return kit.NewParagraph("No file has changed.", kit.Body)
	}
	return paged(0, len(lines), linesAtOnce, func(from, to int) (blocks []fyne.CanvasObject) {
		for rest := lines[from:to]; len(rest) > 0; {
			sign, text := rest[0].sign, rest[0].text
			for rest = rest[1:]; len(rest) > 0 && rest[0].sign == sign && sign != 'f'; rest = rest[1:] {
				text += "\n" + rest[0].text
			}
			switch tone := map[byte]kit.Tone{'+': kit.Success, '-': kit.Danger, '@': kit.Info}[sign]; sign {
			case 'f':
				blocks = append(blocks, kit.Pad(0, 6, kit.Stack(&canvas.Rectangle{FillColor: kit.Colors.Hover, CornerRadius: kit.Radii.Badge}, kit.Pad(8, 6, kit.NewListing(text, kit.Strong)))))
			case '+', '-':
				blocks = append(blocks, kit.Stack(canvas.NewRectangle(tone.Text().Alpha(10)), kit.Pad(8, 0, kit.NewListing(text, kit.Code.In(tone.Text())))))
			default:
				blocks = append(blocks, kit.Pad(8, 0, kit.NewListing(text, kit.Code.In(tone.Text()))))
			}
		}
		return blocks
	})
}
