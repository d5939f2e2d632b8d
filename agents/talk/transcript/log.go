package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
)

const (
	chunkBytes = 64 << 10
	// maxLineBytes is above a message with several photographs in it.
	maxLineBytes = 32 << 20
	// maxUnpackedBytes bounds a compressed log, which can only be read backwards once it is in memory.
	maxUnpackedBytes = 256 << 20
)

// log is an open log.
type log struct {
	io.ReaderAt
	size int64
	file *os.File
}

// openLog opens a log, also after Codex has compressed or archived it.
func openLog(name string) (*log, error) {
	archived := filepath.Join(codexHome(name), "archived_sessions", filepath.Base(name))
	var file *os.File
	var err error
	for _, candidate := range []string{name, name + ".zst", archived, archived + ".zst"} {
		file, err = os.Open(candidate)
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	opened := &log{ReaderAt: file, file: file}
	if strings.HasSuffix(file.Name(), ".zst") {
		err = opened.unpack()
	} else {
		opened.size, err = file.Seek(0, io.SeekEnd)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return opened, nil
}

func (l *log) unpack() error {
	packed, err := zstd.NewReader(l.file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(32<<20))
	if err != nil {
		return err
	}
	defer packed.Close()
	plain, err := io.ReadAll(io.LimitReader(packed, maxUnpackedBytes+1))
	if err != nil {
		return err
	}
	if len(plain) > maxUnpackedBytes {
		return fmt.Errorf("it unpacks to more than %d MB; resume it in a terminal", maxUnpackedBytes>>20)
	}
	l.ReaderAt, l.size = bytes.NewReader(plain), int64(len(plain))
	return nil
}

func (l *log) close() { l.file.Close() }

// history is the start of a log, up to a line that is given by its offset, its ordinal or both.
type history struct {
	file                  string
	endOffset, endOrdinal int64
}

// base returns the history that a Codex fork begins with, which is in another log. It may be empty.
func (l *log) base() history {
	first, _ := bufio.NewReader(io.NewSectionReader(l, 0, min(l.size, maxLineBytes))).ReadString('\n')
	base := gjson.Get(first, "payload.history_base")
	id := base.Get("thread_id").Str
	if id == "" || strings.Trim(id, "0123456789abcdef-") != "" {
		return history{}
	}
	home := codexHome(l.file.Name())
	for _, folder := range []string{"sessions/*/*/*", "archived_sessions"} {
		names, _ := fs.Glob(os.DirFS(home), folder+"/rollout-*"+id+".jsonl*")
		for _, name := range names {
			if file := filepath.Join(home, name); file != l.file.Name() {
				return history{file, base.Get("end_byte_offset").Int(), base.Get("end_ordinal_exclusive").Int()}
			}
		}
	}
	return history{}
}

// codexHome returns the config folder that a rollout is in: sessions/YYYY/MM/DD, or archived_sessions.
func codexHome(rollout string) string {
	folder := filepath.Dir(rollout)
	if filepath.Base(folder) == "archived_sessions" {
		return filepath.Dir(folder)
	}
	return filepath.Join(folder, "../../../..")
}

// logLine is one line of a log. Keeping its text keeps the chunk that it was read in.
type logLine struct {
	text        string
	offset, end int64
	tooLarge    bool // Its text is only its start.
}

// backward reads lines from the last to the first.
type backward struct {
	source io.ReaderAt
	start  int64  // Where unread begins. At first, where the lines end.
	unread string // What has been read from the source, and not yet returned.
}

// previous returns io.EOF after the first line.
func (b *backward) previous() (logLine, error) {
	line := logLine{end: b.start + int64(len(b.unread))}
	if line.end == 0 {
		return line, io.EOF
	}
	for {
		cut := strings.LastIndexByte(strings.TrimSuffix(b.unread, "\n"), '\n') + 1
		if cut > 0 || b.start == 0 {
			line.text = strings.TrimPrefix(b.unread[cut:], "\uFEFF")
			line.offset = b.start + int64(cut)
			b.unread = b.unread[:cut]
			return line, nil
		}
		if len(b.unread) >= maxLineBytes {
			b.unread = b.unread[:chunkBytes]
			line.tooLarge = true
		}
		if err := b.readMore(); err != nil {
			return line, err
		}
	}
}

// readMore doubles what is unread, so that a long line is not copied again for each chunk of it.
func (b *backward) readMore() error {
	size := min(b.start, int64(max(chunkBytes, min(len(b.unread), maxLineBytes-len(b.unread)))))
	b.start -= size
	buffer := make([]byte, size, int(size)+len(b.unread))
	if n, err := b.source.ReadAt(buffer, b.start); n < len(buffer) {
		return fmt.Errorf("it changed while it was read: %w", err)
	}
	buffer = append(buffer, b.unread...)
	b.unread = unsafe.String(unsafe.SliceData(buffer), len(buffer)) // Nothing writes to it again.
	return nil
}

// head returns the start of a line, which says what kind it is.
func (l logLine) head() string {
	const headBytes = 256
	return l.text[:min(len(l.text), headBytes)]
}

// whole returns a copy of a line that is worth keeping, unless it is garbled or still being written.
func (l logLine) whole() (logLine, bool) {
	if l.tooLarge || !gjson.Valid(l.text) {
		return l, false
	}
	l.text = strings.Clone(l.text)
	return l, true
}

// eachLateLine passes the whole lines near a file's end, newest first, until take returns false.
func eachLateLine(file string, reach int64, take func(logLine) bool) {
	log, err := openLog(file)
	if err != nil {
		return
	}
	defer log.close()
	lines := backward{source: log, start: log.size}
	for {
		line, err := lines.previous()
		if err != nil || log.size-line.end > reach {
			return
		}
		if strings.HasSuffix(line.text, "\n") && !take(line) {
			return
		}
	}
}
