package usage

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/store"
	"archipelago-terminal/helper/wire"
)

const (
	// batchFiles is how many logs go into one transaction.
	batchFiles = 512
	maxReaders = 4
	sealBytes  = 256
)

var lineReaders = sync.Pool{New: func() any { return new(agents.LineReader) }}

// job is one log to read, and then what was found in it.
type job struct {
	file    store.LogFile
	adapter agents.Adapter
	found   agents.Findings
}

// read parses logs side by side, and stores each one's figures together with its new offset.
func (x *Index) read(jobs []job) (err error) {
	waiting, done := make(chan job, len(jobs)), make(chan job, min(len(jobs), batchFiles))
	for _, j := range jobs {
		waiting <- j
	}
	close(waiting)
	var readers sync.WaitGroup
	for range min(runtime.NumCPU(), maxReaders, len(jobs)) {
		readers.Go(func() {
			lines := lineReaders.Get().(*agents.LineReader)
			defer lineReaders.Put(lines)
			for j := range waiting {
				j.run(lines)
				done <- j
			}
		})
	}
	var batch []job
	for i := range jobs {
		if batch = append(batch, <-done); len(batch) == batchFiles || i == len(jobs)-1 {
			if err == nil {
				err = x.store(batch)
			}
			batch = batch[:0]
		}
	}
	readers.Wait()
	return err
}

func contextOf(file store.LogFile) (context agents.LogContext) {
	_ = json.Unmarshal([]byte(file.Context), &context) // A log that is new has none.
	return context
}

func (j *job) run(lines *agents.LineReader) {
	f := &j.file
	opened, err := os.Open(f.Path)
	if err != nil {
		if f.Modified = 0; !os.IsNotExist(err) {
			f.ReadTo, f.Unreadable = 0, 1
		}
		return
	}
	defer opened.Close()
	compressed := strings.HasSuffix(f.Path, ".zst")
	// Reading a replaced file again is safe, since no response counts twice.
	if compressed || f.ReadTo == 0 || seal(opened, f.ReadTo) != f.Seal {
		f.ReadTo, f.Unreadable, f.Context = 0, 0, ""
	}
	var source io.Reader = io.NewSectionReader(opened, f.ReadTo, 1<<62)
	if compressed {
		plain, _ := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(32<<20)) // The options are valid.
		defer plain.Close()
		source = plain
	}
	context := contextOf(*f)
	read, unreadable, err := lines.Read(source, j.adapter.Describe().Bulk, func(line []byte) bool { return j.adapter.Count(line, &context, &j.found) })
	if err != nil {
		unreadable++
	}
	remembered, _ := json.Marshal(context) // It holds only plain values.
	f.ReadTo, f.Unreadable, f.Context = f.ReadTo+read, f.Unreadable+unreadable, string(remembered)
	f.Seal = seal(opened, f.ReadTo)
}

// seal hashes a file's first bytes, and those just before an offset.
func seal(file io.ReaderAt, offset int64) int64 {
	size := min(offset, sealBytes)
	ends := make([]byte, 2*size)
	_, _ = file.ReadAt(ends[:size], 0) // What is missing stays zero, and so differs.
	_, _ = file.ReadAt(ends[size:], offset-size)
	return hash(ends)
}

func hash(data []byte) int64 {
	sum := sha256.Sum256(data)
	return int64(binary.BigEndian.Uint64(sum[:]))
}

func (x *Index) store(batch []job) error {
	var (
		files     []store.LogFile
		responses []store.Spent
	)
	type window struct {
		home, family string
		minutes      int
	}
	newest := map[window]store.Reading{}
	for _, j := range batch {
		files = append(files, j.file)
		for _, r := range readings(j.file.Home, j.found.Windows) {
			if key := (window{r.Home, r.Family, r.Minutes}); r.ObservedAt >= newest[key].ObservedAt {
				newest[key] = r
			}
		}
		for _, r := range j.found.Responses {
			responses = append(responses, store.Spent{
				Source: store.Source{Home: j.file.Home, Conversation: r.Conversation, Workspace: r.Workspace, Model: r.Model},
				Key:    hash([]byte(r.ID)), Time: r.At.Unix(),
				Input: r.Input, Cached: r.CachedInput, CacheWrite: r.CacheWrite, Output: r.Output, Reasoning: r.Reasoning,
			})
		}
	}
	added, err := x.db.Import(files, responses, slices.Collect(maps.Values(newest)))
	if err == nil {
		x.add(added)
		for _, file := range files {
			x.advanced = x.advanced || file.ReadTo != x.files[file.Path].ReadTo || file.Seal != x.files[file.Path].Seal
			x.files[file.Path] = file
		}
	}
	return err
}

func readings(home string, windows []wire.Window) (stored []store.Reading) {
	for _, w := range windows {
		stored = append(stored, store.Reading{
			Home: home, Family: w.Limit, Minutes: w.Minutes, Percent: w.Percent, ResetsAt: w.ResetsAt.UnixMilli(), ObservedAt: w.ObservedAt.UnixMilli(),
		})
	}
	return stored
}
