package backup

import (
	"context"
	"errors"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
)

// maxPasses bounds how often a backup is made again because something was written while it was read.
// A later pass reads only what has changed, so it is short.
const maxPasses = 4

// pass is one run of restic's backup, and the snapshot that it saved.
type pass struct {
	id        string
	files     int
	bytes     uint64
	unread    []string
	unsettled []string // The repositories and databases that were written meanwhile.
}

// backUpUntilSettled makes snapshots until one has caught nothing halfway, and keeps only the last.
func (k *Keeper) backUpUntilSettled(ctx context.Context, j *job, here layout, places Places) (pass, error) {
	last, err := k.backUp(ctx, j, here, places)
	var superseded []string
	for err == nil && len(last.unsettled) > 0 && len(superseded)+1 < maxPasses {
		superseded = append(superseded, last.id)
		last, err = k.backUp(ctx, j, here, places)
	}
	if len(superseded) > 0 {
		// If this fails they stay in the list, until old backups are thinned out.
		if err := j.repo.run(ctx, nil, append([]string{"forget"}, superseded...)...); err != nil {
			log.Printf("backup: removing superseded snapshots: %v", j.repo.explain(err))
		}
	}
	return last, err
}

func (k *Keeper) backUp(ctx context.Context, j *job, here layout, places Places) (pass, error) {
	series, isDaily := k.series(j)
	left := []string{k.Dirs.Runtime}
	if !j.repo.remote() {
		left = append(left, j.repo.path)
	}
	args := slices.Concat([]string{"backup", "--verbose=2"}, tagFlags(here, series, *j.request.SignIns),
		excludeFlags(here, places, *j.request.SignIns, left...), roots(here, places))

	var summary gjson.Result
	read := newCompounds(places)
	follow := func(line []byte) {
		switch report := gjson.ParseBytes(line); report.Get("message_type").Str {
		case "status":
			k.progress(j, "Backing up", int(100*report.Get("percent_done").Num))
		case "verbose_status":
			read.notice(report.Get("item").Str)
		case "summary":
			summary = report
		}
	}
	began := time.Now()
	err := j.repo.run(ctx, follow, args...)
	if isAbsent(err) {
		if err := j.repo.initialize(ctx, isDaily); err != nil {
			return pass{}, err
		}
		began = time.Now()
		err = j.repo.run(ctx, follow, args...)
	}
	unread, err := unreadFiles(err)
	if err != nil {
		return pass{}, j.repo.explain(err)
	}
	if summary.Get("snapshot_id").Str == "" {
		return pass{}, wire.Errorf(wire.Failed,
			"restic ended without saving a snapshot. Earlier backups are unharmed; try again.")
	}
	return pass{
		id:        summary.Get("snapshot_id").Str,
		files:     int(summary.Get("total_files_processed").Int()),
		bytes:     summary.Get("total_bytes_processed").Uint(),
		unread:    unread,
		unsettled: read.writtenSince(began),
	}, nil
}

func unsettledWarning(unsettled []string) string {
	if len(unsettled) == 0 {
		return ""
	}
	return "These were being written throughout, so their copies may not be whole: " + examples(unsettled) +
		". Back up again when they are idle."
}

// unreadFiles takes from restic's failure the files that a saved snapshot lacks. One that a
// session deleted meanwhile is no loss.
func unreadFiles(err error) (unread []string, _ error) {
	failure, ok := errors.AsType[*resticError](err)
	if !ok || failure.status != exitIncomplete {
		return nil, err
	}
	for _, line := range failure.complaints {
		item := gjson.Get(line, "item").Str
		if !filepath.IsAbs(item) {
			continue
		}
		if _, err := os.Lstat(item); !errors.Is(err, fs.ErrNotExist) {
			unread = append(unread, item)
		}
	}
	slices.Sort(unread)
	return slices.Compact(unread), nil
}
