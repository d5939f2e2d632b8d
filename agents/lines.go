package agents

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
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
	for err == nil {
		var line []byte
		line, err = l.reader.ReadSlice('\n')
		size, head := len(line), line[:min(len(line), headBytes)]
		skip := slices.ContainsFunc(bulk, func(mark string) bool { return hasMark(head, mark) })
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

// hasMark searches without the mark's first byte, a quote, which in JSON would be a false start at every turn.
func hasMark(head []byte, mark string) bool {
	at := bytes.Index(head, []byte(mark[1:]))
	return at > 0 && head[at-1] == mark[0]
}
