package backup

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/files/tree"
)

// maxIncludes bounds restic's command line, and the patterns that it tries on every file.
const maxIncludes = 500

// errRecordsWaiting ends a restore whose last step belongs to the next helper.
var errRecordsWaiting = errors.New("the records are waiting for a restart")

// staging is where restic writes. Only whole files move from there into the home.
func (k *Keeper) staging() string { return filepath.Join(k.folder(), "staging") }

func (k *Keeper) removeLeftovers() {
	if err := tree.Remove(k.staging()); err != nil {
		log.Printf("removing a restore's files: %v", err)
	}
}

func (k *Keeper) restore(ctx context.Context, j *job) error {
	p, err := k.plan(ctx, j)
	if err != nil {
		return err
	}
	k.update(j, func(view *wire.BackupJob) { view.Plan = &p.RestorePlan })
	k.removeLeftovers()
	defer k.removeLeftovers()
	k.progress(j, "Reading "+words.Bytes(p.bytes)+" from the backup", 0)
	if err := k.fetch(ctx, j.repo, p); err != nil {
		return err
	}
	if p.Records {
		if err := k.prepareRecords(p); err != nil {
			return err
		}
	}
	k.progress(j, "Putting files in place", 0)
	unplaced := p.place(ctx, k.staging())
	if err := ctx.Err(); err != nil {
		return err
	}
	return k.restored(j, p, unplaced)
}

// restored reports a restore whose files are in place, and hands its records to the next helper.
// A file that could not be placed fails the job, but does not keep the records out.
func (k *Keeper) restored(j *job, p *plan, unplaced error) error {
	count := p.Missing.Count + p.Older.Count
	message := fmt.Sprintf("Restored %s.", files(count))
	if p.replaceNewer {
		message = fmt.Sprintf("Restored %s.", files(count+p.Newer.Count))
	} else if p.Newer.Count > 0 {
		message = fmt.Sprintf("Restored %s, and kept %d newer.", files(count), p.Newer.Count)
	}
	if !p.Records {
		k.update(j, func(view *wire.BackupJob) { view.Message = message })
		return unplaced
	}
	k.removeLeftovers()
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.state.Daily == nil {
		k.adopt(j, p.Snapshot)
		message += " Daily backups to " + j.repo.name + " are on."
	}
	j.view.Stage, j.view.Message = "Adding the records", message
	if unplaced != nil {
		j.view.Failure = k.Explain(unplaced)
	}
	k.state.Job, k.state.RecordsWaiting = new(j.view), true
	if err := k.save(); err != nil {
		k.state.RecordsWaiting = false
		return err
	}
	k.Restart()
	return errRecordsWaiting
}

// fetch has restic write what the plan wants into the staging folder.
func (k *Keeper) fetch(ctx context.Context, repo repository, p *plan) error {
	if len(p.wanted) == 0 {
		return nil
	}
	errFull := wire.Errorf(wire.Storage,
		"This machine's disk has no room for the %s to restore. Nothing was changed. "+
			"Free some space, or restore one workspace.",
		words.Bytes(p.bytes))
	if disk := k.Disk(); disk.Free != nil && *disk.Free < p.bytes+disk.Reserve {
		return errFull
	}
	if err := os.Mkdir(k.staging(), 0o700); err != nil {
		return err
	}
	args := []string{"restore", "--no-lock", "--target", k.staging(), p.snapshot.ID}
	for _, path := range cover(p.wanted, maxIncludes) {
		args = append(args, "--include", literal(path))
	}
	err := repo.run(ctx, nil, args...)
	if err != nil && strings.Contains(err.Error(), "no space left") {
		return errFull
	}
	return repo.explain(err)
}

// cover returns at most limit paths that hold all the given ones, by naming folders in place of the deepest.
func cover(paths []string, limit int) []string {
	paths = slices.Clone(paths)
	depth := 0
	for i := range paths {
		// restic's listing cannot spell a name that is not UTF-8.
		for strings.ContainsRune(paths[i], utf8.RuneError) {
			paths[i] = filepath.Dir(paths[i])
		}
		depth = max(depth, strings.Count(paths[i], "/"))
	}
	for {
		slices.Sort(paths)
		paths = slices.Compact(paths)
		if len(paths) <= limit {
			return paths
		}
		for i, path := range paths {
			if strings.Count(path, "/") == depth {
				paths[i] = filepath.Dir(path)
			}
		}
		depth--
	}
}
