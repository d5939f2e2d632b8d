package guitest

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// LongFile is the sample change's last file. Its line n reads "tide n".
const LongFile = "data/tides.csv"

const apiPatch = `@@ -1,6 +1,8 @@
 import { table } from './table'
+import { nextHighTide } from './next'
 
 export const routes = {
-  '/tides': () => table(),
+  '/tides': () => table().filter((tide) => tide.at > startOfDay(new Date())), // Today and later.
+  '/tides/next': () => nextHighTide(new Date()),
 }
 
@@ -40,2 +42,2 @@
-const port = 8080
+const port = 8443
 serve(routes, port)
`

// apiDiff is coloured before any test starts, since the lexer's clock must not run inside a synctest bubble.
var apiDiff = markup.Diff("api.ts", apiPatch)

// Change returns a session's second turn, with a file of each kind.
func Change() wire.Change {
	return wire.Change{
		ID:      "c2",
		Title:   "Turn 2",
		Summary: "5 files, +50004 -2",
		Turn:    2,
		Files: []wire.ChangedFile{
			{Path: "src/api.ts", Verb: "Edited", Kind: wire.TextChange, Added: 4, Removed: 2, Lines: len(apiDiff)},
			{Path: "public/logo.png", Verb: "Edited", Kind: wire.ImageChange, Detail: "12 KB to 14 KB"},
			{Path: "bin/serve", OldPath: "serve.sh", Verb: "Moved", Kind: wire.TextChange, Detail: "Now executable"},
			{Path: "data/tides.db", Verb: "Deleted", Kind: wire.BinaryChange, Detail: "2.0 MB"},
			{Path: LongFile, Verb: "Added", Kind: wire.TextChange, Added: 50_000, Lines: 50_000},
		},
		Turns: []wire.Turn{
			{
				Number:    1,
				Title:     "Turn 1",
				Prompt:    "Read the table",
				Summary:   "1 file, +9",
				Files:     1,
				StartedAt: ago(time.Hour),
			},
			{Number: 2, Title: "Turn 2", Prompt: "Serve the next tide", Files: 5, StartedAt: ago(time.Minute)},
		},
		LeftOut: []string{"Files that Git ignores, and those outside the workspace, are not covered."},
	}
}

// Diff returns a page of one of the sample change's files.
func Diff(request wire.DiffRequest) wire.DiffPage {
	if request.Path != LongFile {
		return wire.DiffPage{Total: len(apiDiff), Lines: apiDiff}
	}
	page := wire.DiffPage{From: request.From, Total: 50_000}
	for n := request.From + 1; n <= min(request.From+request.Limit, page.Total); n++ {
		spans := wire.Line{{Text: fmt.Sprint("tide ", n)}}
		page.Lines = append(page.Lines, wire.DiffLine{Kind: wire.AddedLine, New: n, Spans: spans})
	}
	return page
}

// Picture returns a PNG file of one colour.
func Picture(width, height int) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(
		picture,
		picture.Rect,
		image.NewUniform(color.RGBA{R: 30, G: 110, B: 160, A: 255}),
		image.Point{},
		draw.Src,
	)
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // A buffer takes any write.
	return file.Bytes()
}
