package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/display/picture"
	"archipelago-terminal/internal/markup"
)

// Of a longer text, only the start is shown.
const (
	maxTextBytes = 1 << 20
	maxTextLines = 20_000
	maxLineBytes = 4000
)

var markdownExtensions = []string{".md", ".markdown"}

// View returns a file ready to draw. For one that cannot be drawn, its Note says why.
func (w *Workspace) View(path string) (wire.FileView, error) {
	file, described, err := w.Read(path)
	if err != nil {
		return wire.FileView{}, err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, maxTextBytes))
	if err != nil {
		return wire.FileView{}, err
	}

	view := wire.FileView{File: described}
	if !picture.Is(head) {
		showText(&view, head)
		return view, nil
	}
	whole, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(head), file), picture.MaxBytes+1))
	if err != nil {
		return wire.FileView{}, err
	}
	image, size, err := picture.Preview(whole)
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		view.Note = refusal.Message
		return view, nil
	}
	view.Image, view.Width, view.Height = image, size.X, size.Y
	return view, err
}

func showText(view *wire.FileView, head []byte) {
	text, isText := decodeText(head)
	if !isText {
		view.Note = "This is neither text nor an image that can be shown."
		return
	}
	if text == "" {
		view.Note = "This file is empty."
		return
	}
	text, whole, cutLines := excerpt(text)
	view.Lines = markup.Code(filepath.Base(view.File.Path), text)
	if slices.Contains(markdownExtensions, strings.ToLower(filepath.Ext(view.File.Path))) {
		view.Blocks = markup.Markdown(text)
	}
	switch {
	case !whole || view.File.Size > maxTextBytes:
		view.Note = fmt.Sprintf("Only the start is shown: %s.", words.Count(len(view.Lines), "line"))
	case cutLines:
		view.Note = "Very long lines are cut short."
	}
}

// decodeText reads UTF-8, and what Windows saves: UTF-16 with its mark, or its Western code page.
func decodeText(data []byte) (text string, isText bool) {
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		// A decoder replaces what it cannot read, and does not fail.
		data, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", false
	}
	text = strings.TrimPrefix(string(data), "\ufeff")
	valid := strings.ToValidUTF8(text, "")
	if hasUTF8 := utf8.RuneCountInString(valid) < len(valid); valid != text && !hasUTF8 {
		text, _ = charmap.Windows1252.NewDecoder().String(text)
	}
	return strings.ToValidUTF8(text, "\uFFFD"), true
}

// excerpt returns as much of a text as is shown. It reports whether that has every line, and whether any was cut.
func excerpt(text string) (shown string, whole, cutLines bool) {
	var kept strings.Builder
	count := 0
	for line := range strings.Lines(text) {
		if count == maxTextLines {
			return kept.String(), false, cutLines
		}
		count++
		if len(line) > maxLineBytes {
			line = strings.ToValidUTF8(line[:maxLineBytes], "") + "…\n"
			cutLines = true
		}
		kept.WriteString(line)
	}
	return kept.String(), true, cutLines
}
