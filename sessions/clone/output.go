package clone

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"archipelago-terminal/api/wire"
)

const (
	keptLines = 40
	maxLine   = 2000
)

// stageOf returns the owner's words for a stage of Git's, or "" if it is none.
func stageOf(gits string) string {
	switch gits {
	case "Enumerating objects", "Counting objects":
		return "The server is preparing"
	case "Compressing objects":
		return "The server is packing"
	case "Receiving objects", "Unpacking objects":
		return "Downloading"
	case "Resolving deltas":
		return "Unpacking"
	case "Updating files":
		return "Writing files"
	case "Filtering content":
		return "Downloading large files"
	}
	return ""
}

// progressLine matches, for example, "Receiving objects:  45% (450/1000), 1.20 MiB | 2.00 MiB/s".
var progressLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:remote: )?(\w+ \w+): +(?:(\d{1,3})% \(\d+/\d+\)(?:, ([\d.]+ [KMG]iB))?)?`)
})

// output takes what Git prints. It reports the progress, and keeps the last of the rest.
type output struct {
	progress func(wire.CloneState)
	partial  []byte
	lines    []string

	mu    sync.Mutex // Covers heard, which another goroutine reads.
	heard time.Time
}

func newOutput(progress func(wire.CloneState)) *output {
	return &output{progress: progress, heard: time.Now()}
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	o.heard = time.Now()
	o.mu.Unlock()

	o.partial = append(o.partial, p...)
	for {
		end := bytes.IndexAny(o.partial, "\r\n")
		if end < 0 {
			break
		}
		o.take(string(o.partial[:min(end, maxLine)]))
		o.partial = o.partial[end+1:]
	}
	o.partial = o.partial[:min(len(o.partial), maxLine)]
	return len(p), nil
}

func (o *output) take(line string) {
	line = strings.TrimSpace(line)
	match := progressLine().FindStringSubmatch(line)
	if match != nil && stageOf(match[1]) != "" {
		o.progress(stateOf(stageOf(match[1]), match[2], match[3]))
		return
	}
	if line != "" && !strings.HasPrefix(line, "Cloning into") {
		o.lines = append(o.lines[max(len(o.lines)-keptLines, 0):], line)
	}
}

func stateOf(stage, percent, size string) wire.CloneState {
	state := wire.CloneState{Stage: stage}
	if size != "" {
		state.Stage += ": " + strings.Replace(size, "iB", "B", 1)
	}
	if number, err := strconv.Atoi(percent); err == nil {
		state.Percent = new(min(number, 100))
	}
	return state
}

func (o *output) silence() time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	return time.Since(o.heard)
}

// messages returns the lines that were not progress, once Git has exited.
func (o *output) messages() []string {
	o.take(string(o.partial))
	return o.lines
}
