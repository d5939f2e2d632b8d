package dashboards

import (
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
	"archipelago-terminal/internal/markup"
)

const blocksAtOnce = 40

// document renders Markdown, some blocks at a time.
func document(markdown string) fyne.CanvasObject {
	blocks := markup.Markdown(strings.TrimPrefix(markdown, "\uFEFF"))
	return paged(len(blocks), blocksAtOnce, func(from, to int) (views []fyne.CanvasObject) {
		for i, block := range blocks[from:to] {
			if from+i > 0 {
				views = append(views, kit.Room(rich.Gap(block)))
			}
			if len(block.Lines) > linesAtOnce {
				views = append(views, listing(block.Lines))
			} else {
				views = append(views, rich.Block(block, rich.Actions{}))
			}
		}
		return views
	})
}
