package agents

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

const (
	// maxLine is far above any line that has figures. A longer one counts as unreadable.
	maxLine = 16 << 20
	// headBytes is where a line says what kind it is.
	headBytes = 240
)

// LineReader reads logs, one at a time, in bounded memory.
type LineReader struct {
	reader *bufio.Reader
	long   []byte
}

// Read passes each line to take, except blank ones and those with one of the bulk marks near their start.
// It returns how many bytes it has finished with, and how many lines were not JSON or were refused by take.
// A last line with no line end may be half written, so it is finished with only if take accepts it.
func (l *LineReader) Read(
	from io.Reader, bulk []string, take func(line []byte) bool,
) (read int64, unreadable int, err error) {
	if l.reader == nil {
		l.reader = bufio.NewReaderSize(from, 256<<10)
	}
	l.reader.Reset(from)
	var initials [256]bool
	for _, mark := range bulk {
		initials[mark[1]] = true
	}
	for err == nil {
		var line []byte
		line, err = l.reader.ReadSlice('\n')
		size := len(line)
		head := line[:min(size, headBytes)]
		skip := hasMark(head, bulk, &initials)
		if errors.Is(err, bufio.ErrBufferFull) {
			l.long = l.long[:0]
			for {
				if !skip && size <= maxLine {
					l.long = append(l.long, line...)
				}
				if !errors.Is(err, bufio.ErrBufferFull) {
					break
				}
				line, err = l.reader.ReadSlice('\n')
				size += len(line)
			}
			if !skip {
				line = l.long
			}
		}

		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		var whole bool
		switch {
		case len(line) == 0:
			whole = true
		case skip:
			whole = line[len(line)-1] == '}'
		case size <= maxLine:
			whole = take(line)
		}
		if err != nil && (!whole || skip) {
			break
		}
		read += int64(size)
		if !whole {
			unreadable++
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return read, unreadable, err
}

// hasMark looks for all the marks in one pass. Each begins with a quote, and then with one of initials.
func hasMark(head []byte, marks []string, initials *[256]bool) bool {
	for at := 0; at+1 < len(head); at++ {
		if head[at] != '"' || !initials[head[at+1]] {
			continue
		}
		for _, mark := range marks {
			if end := at + len(mark); end <= len(head) && mark[1] == head[at+1] && string(head[at:end]) == mark {
				return true
			}
		}
	}
	return false
}
