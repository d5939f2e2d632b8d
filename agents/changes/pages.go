package changes

import (
	"encoding/gob"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/markup"
)

const (
	usualPage = 200
	// maxLineBytes is where a line is cut, such as the only one of a minified script.
	maxLineBytes = 4 << 10
)

// Diff returns a page of one file's diff. It waits for no snapshot, and its cost is that of the page alone.
func (k *Keeper) Diff(who Subject, request wire.DiffRequest) (wire.DiffPage, error) {
	if request.From < 0 || request.Limit < 0 || request.Limit > wire.MaxDiffPage {
		return wire.DiffPage{}, wire.Errorf(wire.Invalid,
			"A page starts at line 0 or later, and has at most %d lines.", wire.MaxDiffPage)
	}
	if request.Limit == 0 {
		request.Limit = usualPage
	}
	s := k.subject(who.folder())
	c, err := s.change(request.Change)
	if err != nil {
		return wire.DiffPage{}, err
	}
	f, err := c.file(request.Path)
	if err != nil {
		return wire.DiffPage{}, err
	}
	from := min(request.From, f.Shown.Lines)
	rows, err := s.rows(c, f, from, min(from+request.Limit, f.Shown.Lines))
	language := f.To
	if request.Plain {
		language = ""
	}
	return wire.DiffPage{From: from, Total: f.Shown.Lines, Lines: drawn(language, rows)}, err
}

func (s *subject) rows(c *change, f file, from, to int) ([]markup.Row, error) {
	if from == to {
		return nil, nil
	}
	stored, err := os.Open(s.path(c.ID + rowsSuffix))
	if err != nil {
		return nil, err
	}
	defer stored.Close()

	first, last := from/chunkRows, (to-1)/chunkRows
	var rows []markup.Row
	for _, offset := range f.Chunks[first : last+1] {
		var chunk []markup.Row
		if err := gob.NewDecoder(io.NewSectionReader(stored, offset, math.MaxInt32)).Decode(&chunk); err != nil {
			return nil, fmt.Errorf("reading %s: %w", stored.Name(), err)
		}
		rows = append(rows, chunk...)
	}
	return rows[from-first*chunkRows : to-first*chunkRows], nil
}

// drawn colours some rows, and cuts those that are too long to read.
func drawn(path string, rows []markup.Row) []wire.DiffLine {
	cut := map[int]int{}
	for i, row := range rows {
		if len(row.Text) > maxLineBytes {
			rows[i].Text = strings.ToValidUTF8(row.Text[:maxLineBytes], "")
			cut[i] = len(row.Text) - maxLineBytes
		}
	}
	lines := markup.ColourDiff(path, rows)
	for i, more := range cut {
		notice := " <" + words.Bytes(uint64(more)) + " more on this line>"
		lines[i].Spans = append(lines[i].Spans, wire.Span{Text: notice, Tone: wire.HiddenTone})
	}
	return lines
}

// Image returns one side of a changed image, and nothing if the file did not exist then.
func (k *Keeper) Image(who Subject, request wire.ImageRequest) ([]byte, error) {
	c, err := k.subject(who.folder()).change(request.Change)
	if err != nil {
		return nil, err
	}
	f, err := c.file(request.Path)
	if err != nil {
		return nil, err
	}
	if f.Shown.Kind != wire.ImageChange {
		return nil, wire.Errorf(wire.Invalid, "%s is not an image.", f.Shown.Path)
	}
	if request.Before {
		return k.store.Get(f.Old.ID)
	}
	return k.store.Get(f.New.ID)
}
