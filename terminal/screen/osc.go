package screen

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxTitle      = 256 // Code points; the rest is cut off.
	maxTitleStack = 10
	maxLink       = 4096 // Bytes; the text of a longer link is shown without it.
)

var semicolon = []byte{';'}

// systemCommand performs an OSC. A reply ends with the terminator that the request had.
func (s *Screen) systemCommand(body []byte, terminator string) {
	command, args, _ := bytes.Cut(body, semicolon)
	if s.capture && string(command) != "8" {
		return
	}
	switch string(command) {
	case "0", "2":
		s.setTitle(plainTitle(args))
	case "4":
		s.indexedColors(string(args), terminator)
	case "8":
		s.setLink(args)
	case "10", "11", "12":
		s.namedColors(int(command[1]-'0'), string(args), terminator)
	case "52":
		s.requestCopy(args)
	case "104":
		s.resetIndexedColors(string(args))
	case "110", "111", "112":
		s.resetNamedColor(int(command[2] - '0'))
	}
}

// misleading reports whether r could break a line of text, or reorder what is around it.
func misleading(r rune) bool {
	return r < ' ' || r >= del && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

func plainTitle(raw []byte) string {
	title := make([]rune, 0, maxTitle)
	for _, r := range string(raw) {
		if len(title) < maxTitle && !misleading(r) {
			title = append(title, r)
		}
	}
	return string(title)
}

func (s *Screen) setTitle(title string) {
	if title != s.title {
		s.title = title
		s.host.TitleChanged(title)
	}
}

func (s *Screen) pushTitle() {
	if len(s.titleStack) == maxTitleStack {
		s.titleStack = slices.Delete(s.titleStack, 0, 1)
	}
	s.titleStack = append(s.titleStack, s.title)
}

func (s *Screen) popTitle() {
	if last := len(s.titleStack) - 1; last >= 0 {
		s.setTitle(s.titleStack[last])
		s.titleStack = s.titleStack[:last]
	}
}

// setLink is OSC 8. An empty or unacceptable target ends the link.
func (s *Screen) setLink(args []byte) {
	_, target, _ := bytes.Cut(args, semicolon)
	switch {
	case len(target) > maxLink || !utf8.Valid(target) || bytes.ContainsFunc(target, misleading):
		s.penExtra.Link = ""
	case string(target) != s.penExtra.Link:
		s.penExtra.Link = string(target)
	}
}

// requestCopy is OSC 52. A read ("?") is not base64, so it is dropped like any other bad request.
func (s *Screen) requestCopy(args []byte) {
	_, encoded, _ := bytes.Cut(args, semicolon)
	text, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(encoded, "="))
	if err == nil && len(text) > 0 && len(text) <= maxCopy {
		s.host.CopyRequested(strings.ToValidUTF8(string(text), string(utf8.RuneError)))
	}
}
