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

// Read passes each line to take, except blank ones and those with a mark of bulk near their start. It returns the bytes
// that it has finished with, and the lines that were not JSON or that take refused. A last line that has no end is
// finished with only if take accepts it, since it may be half written.
func (l *LineReader) Read(from io.Reader, bulk []string, take func(line []byte) bool) (read int64, unreadable int, err error) {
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
		size, head := len(line), line[:min(len(line), headBytes)]
		skip := hasMark(head, bulk, &initials)
		if errors.Is(err, bufio.ErrBufferFull) {
			l.long = l.long[:0]
			for more := true; more; size += len(line) {
				if !skip && size <= maxLine {
					l.long = append(l.long, line...)
				}
				if more = errors.Is(err, bufio.ErrBufferFull); !more {
					break
				}
				line, err = l.reader.ReadSlice('\n')
			}
			if !skip {
				line = l.long
			}
		}
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		whole := len(line) == 0 || skip && line[len(line)-1] == '}' || !skip && size <= maxLine && take(line)
		if err != nil && (!whole || skip) {
			break
		}
		if read += int64(size); !whole {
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
