package attempt

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/process/child"
)

const (
	// keptOutput is how much of a command's output is evidence.
	keptOutput = 64 << 10
	// Somebody who watches a command sees at most shownOutput of what it printed in each showInterval.
	shownOutput  = 16 << 10
	showInterval = 100 * time.Millisecond
	// maxLine is where a line of an agent's output is cut.
	maxLine = 4 << 20
)

// screen is the terminal on which an attempt is watched. It is safe for concurrent use.
type screen struct {
	mu  sync.Mutex
	out io.Writer
}

func (s *screen) show(text string) {
	text = strings.TrimRight(words.Printable(text), "\n")
	if text == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintln(s.out, text)
}

// tail keeps the end of a command's output. A write only copies bytes, so that a flood costs what
// a pipe does: lines are cleaned and shown later, and only those that are still of use.
type tail struct {
	mu      sync.Mutex
	bytes   []byte
	total   int // How many bytes were written,
	shownTo int // and how many of those have been shown or skipped.
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.bytes) > 4*keptOutput {
		t.bytes = append(t.bytes[:0], t.bytes[len(t.bytes)-keptOutput:]...)
	}
	t.bytes = append(t.bytes, p...)
	t.total += len(p)
	return len(p), nil
}

// last returns up to n bytes from the end. If that cuts the output, it starts at the next line, if there is one.
func (t *tail) last(n int) []byte {
	if t.total <= n {
		return t.bytes
	}
	end := t.bytes[len(t.bytes)-n:]
	if _, rest, _ := bytes.Cut(end, []byte("\n")); len(rest) > 0 {
		return rest
	}
	return end
}

// unseen returns what has come since the last call. Until the output is over, it holds back an unfinished line.
func (t *tail) unseen(over bool) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	waiting := t.total - t.shownTo
	if waiting > shownOutput {
		text := t.last(shownOutput)
		t.shownTo = t.total
		return fmt.Sprintf("[%s not shown]\n%s", words.Bytes(uint64(waiting-len(text))), text)
	}
	text := t.bytes[len(t.bytes)-waiting:]
	if !over {
		text = text[:bytes.LastIndexByte(text, '\n')+1]
	}
	t.shownTo += len(text)
	return string(text)
}

// evidence returns the end of a finished command's output, as plain text without secrets.
func (t *tail) evidence() string {
	return agents.ScrubOutput(words.Printable(string(t.last(keptOutput))))
}

// every calls f at an interval, until stop is called. Then no call is still running.
func every(interval time.Duration, f func()) (stop func()) {
	ticker, over := time.NewTicker(interval), make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-ticker.C:
				f()
			case <-over:
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(over)
		running.Wait()
	}
}

// narrator turns an agent's two streams into words on the screen and facts in a report.
type narrator struct {
	screen  *screen
	adapter agents.Adapter
	dir     string // The attempt's folder.

	report         agents.Report
	lastDiagnostic string
}

func (n *narrator) output(line []byte) {
	before := n.report.Conversation
	n.screen.show(n.adapter.Narrate(line, &n.report))
	if n.report.Conversation != before {
		// Without this, the conversation can be read only when the attempt is over.
		_ = os.WriteFile(filepath.Join(n.dir, conversationFile), []byte(n.report.Conversation), 0o600)
	}
}

func (n *narrator) diagnostic(line []byte) {
	n.screen.show(string(line))
	if last := child.LastLine(agents.Scrub(words.Printable(string(line)))); last != "" {
		n.lastDiagnostic = last
	}
}

// lines passes each line that is written to take.
func lines(readers *sync.WaitGroup, take func([]byte)) io.WriteCloser {
	from, to := io.Pipe()
	readers.Go(func() {
		reader := bufio.NewReaderSize(from, maxLine)
		for line, _, err := reader.ReadLine(); err == nil; line, _, err = reader.ReadLine() {
			take(line)
		}
	})
	return to
}

// limitInLog applies the patterns of an agent of agents.toml to its diagnostics.
func limitInLog(adapter agents.Adapter, dir string) bool {
	log, err := os.Open(LogPath(dir))
	if err != nil {
		return false
	}
	defer log.Close()
	var story agents.Story
	_, _, _ = new(agents.LineReader).Read(log, nil, func(line []byte) bool {
		adapter.Tell(line, &story)
		return true
	})
	return story.AtLimit
}
