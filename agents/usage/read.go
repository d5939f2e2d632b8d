package usage

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/klauspost/compress/zstd"

	"archipelago-terminal/agents"
	"archipelago-terminal/internal/store"
)

const (
	// A transaction takes this many logs, or fewer if they have this many responses.
	batchFiles     = 512
	batchResponses = 20_000
	smallestBatch  = 64

	maxReaders = 4
	sealBytes  = 256
)

var lineReaders = sync.Pool{New: func() any { return new(agents.LineReader) }}

// job is one log to read, and then what was found in it.
type job struct {
	file    store.LogFile
	adapter agents.Adapter
	context agents.LogContext
	found   agents.Findings
}

// read parses logs side by side, and stores each one's figures together with its new offset.
func (x *Index) read(jobs []*job) error {
	// Codex names a log by when it began, so most originals are then read before their copies.
	slices.SortFunc(jobs, func(a, b *job) int {
		return strings.Compare(filepath.Base(a.file.Path), filepath.Base(b.file.Path))
	})
	waiting, done := make(chan *job, len(jobs)), make(chan *job, min(len(jobs), batchFiles))
	for _, j := range jobs {
		j.found.WantFormerIDs = x.hasFormer
		waiting <- j
	}
	close(waiting)
	for range min(runtime.NumCPU(), maxReaders, len(jobs)) {
		go func() {
			lines := lineReaders.Get().(*agents.LineReader)
			defer lineReaders.Put(lines)
			for j := range waiting {
				j.run(lines)
				done <- j
			}
		}()
	}

	var err error
	var batch []*job
	responses := 0
	for i := range jobs {
		j := <-done
		batch = append(batch, j)
		responses += len(j.found.Responses)
		// Batches shrink towards the end, so that little is left to store when the readers finish.
		left := len(jobs) - 1 - i
		full := len(batch) >= min(batchFiles, max(left, smallestBatch)) || responses >= batchResponses
		if !full && left > 0 {
			continue
		}
		if err == nil {
			err = x.store(batch)
		}
		for _, stored := range batch {
			stored.found = agents.Findings{}
		}
		batch, responses = batch[:0], 0
	}
	return err
}

func contextOf(file store.LogFile) (context agents.LogContext) {
	if file.Context != "" {
		_ = json.Unmarshal([]byte(file.Context), &context) // We wrote it.
	}
	return context
}

func (j *job) run(lines *agents.LineReader) {
	f := &j.file
	// An agent can write to these folders, so the file may have become a pipe since it was listed.
	opened, err := os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		f.Modified = 0
		if !os.IsNotExist(err) {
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
		// The options are valid, so there is no error.
		plain, _ := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(32<<20))
		defer plain.Close()
		source = plain
	}
	j.context = contextOf(*f)
	j.found.Horizon = time.UnixMilli(min(time.Now().UnixMilli(), f.Modified/1e6)).Add(clockSlack)
	read, unreadable, err := lines.Read(source, j.adapter.Describe().Bulk, func(line []byte) bool {
		return j.adapter.Count(line, &j.context, &j.found)
	})
	if err != nil {
		unreadable++
	}
	remembered, _ := json.Marshal(j.context) // It holds only plain values.
	f.Context = string(remembered)
	f.ReadTo += read
	f.Unreadable += unreadable
	f.Seal = seal(opened, f.ReadTo)
}

// stored returns one of the log's responses as the database holds it.
func (j *job) stored(i int) store.Response {
	r := &j.found.Responses[i]
	return store.Response{
		Key: keyOf(r), Time: r.At.Unix(),
		Source: store.Source{Home: j.file.Home, Conversation: r.Conversation, Workspace: r.Workspace, Model: r.Model},
		Counts: store.Counts{
			Input: r.Input, Cached: r.CachedInput, CacheWrite: r.CacheWrite, CacheWriteHour: r.CacheWriteHour,
			Output: r.Output, Reasoning: r.Reasoning,
		},
	}
}

// keyOf hashes a response's id. Where it can, it puts the hour in the top bits,
// because SQLite appends rows much faster than it inserts them at random.
func keyOf(r *agents.Response) int64 {
	const hashBits = 43
	key := hash([]byte(r.ID))
	if !r.AtInID {
		return key
	}
	hour := r.At.Unix() / 3600
	return hour<<hashBits | key&(1<<hashBits-1)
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

// store puts what some logs held into the database, in one transaction, and then into memory.
func (x *Index) store(batch []*job) error {
	var files []store.LogFile
	current := maps.Clone(x.readings)
	for _, j := range batch {
		files = append(files, j.file)
		current.offer(j.file.Home, j.found.Windows, time.Unix(0, j.file.Modified))
		x.lineage.learn(j.context)
	}
	changes, err := x.db.Import(func(im *store.Import) error {
		if err := removeFormer(im, batch); err != nil {
			return err
		}
		if err := x.countResponses(im, batch); err != nil {
			return err
		}
		if err := im.PutReadings(current.changedFrom(x.readings)); err != nil {
			return err
		}
		return im.PutFiles(files)
	})
	if err != nil {
		return err
	}
	x.add(changes)
	x.readings = current
	for _, file := range files {
		known := x.files[file.Path]
		x.advanced = x.advanced || file.ReadTo != known.ReadTo || file.Seal != known.Seal
		x.files[file.Path] = file
	}
	return nil
}
