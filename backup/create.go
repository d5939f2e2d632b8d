package backup

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/platform/accounts"
)

// thinningPause is the time between removals of old snapshots, which rewrite part of the repository.
const thinningPause = 7 * day

var retention = []string{"--keep-within", "7d", "--keep-weekly", "5", "--keep-monthly", "12"}

// create makes a snapshot. A destination becomes the daily one only once a backup to it has succeeded.
func (k *Keeper) create(ctx context.Context, j *job) error {
	places, err := k.Places()
	if err != nil {
		return err
	}
	// An agent of agents.toml has a name in place of a folder.
	places.Logins = slices.DeleteFunc(places.Logins, func(dir string) bool { return !filepath.IsAbs(dir) })
	here := k.layout(places)
	if err := checkPlace(j.repo.destination, here); err != nil {
		return err
	}
	defer os.RemoveAll(here.records())
	uncopied, err := k.copyRecords(here.records())
	if err != nil {
		return err
	}
	lacking, removeExports := k.exportDatabases(ctx)
	defer removeExports()

	made := wire.Snapshot{Time: time.Now(), Home: here.home, SignIns: *j.request.SignIns}
	made.Host, _ = os.Hostname()
	last, err := k.backUpUntilSettled(ctx, j, here, places)
	if err != nil {
		return err
	}
	made.ID = fmt.Sprintf("%.8s", last.id)
	message := fmt.Sprintf("Backed up %s (%s) to %s.", files(last.files), words.Bytes(last.bytes), j.repo.name)
	if unread := append(last.unread, uncopied...); len(unread) > 0 {
		lacking = append(lacking, fmt.Sprintf(
			"The backup was made without %s that could not be read: %s. Check the permissions, and back up again.",
			files(len(unread)), examples(unread)))
	}
	return k.created(ctx, j, made, message, strings.Join(lacking, " "), unsettledWarning(last.unsettled))
}

// created records a new snapshot, and thins out the old ones if that is due. What it is lacking fails the job.
func (k *Keeper) created(ctx context.Context, j *job, made wire.Snapshot, message, lacking, unsettled string) error {
	var incomplete error
	if lacking != "" {
		incomplete = wire.Errorf(wire.Failed, "%s", lacking)
	}
	warning := sentences(lacking, unsettled, sameDiskWarning(j.repo.destination))
	k.mu.Lock()
	j.view.Snapshot, j.view.Message = &made, sentences(message, warning)
	var thinningDue bool
	if !j.request.Once {
		k.adopt(j, made)
		// A file that stays unreadable needs the owner once, and is a warning from then on.
		if !strings.HasPrefix(k.state.Daily.Warning, lacking) {
			k.state.Problem = lacking
		}
		k.state.Daily.Warning = warning
		thinningDue = time.Since(k.state.Daily.Thinned) > thinningPause
	}
	k.store(j)
	k.mu.Unlock()
	if thinningDue {
		k.thin(ctx, j)
	}
	return incomplete
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" }), " ")
}

// adopt makes a job's destination the daily one. The caller holds the lock.
func (k *Keeper) adopt(j *job, good wire.Snapshot) {
	if !k.isDaily(j.request.Destination) {
		k.state.Daily = &daily{Destination: j.request.Destination, Thinned: time.Now()}
	}
	d := k.state.Daily
	d.Passphrase, d.SignIns = j.request.Passphrase, good.SignIns
	d.LastGood, d.Next = good.Time, time.Now().Add(day)
	k.state.Problem = ""
}

func (k *Keeper) series(j *job) (series string, isDaily bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.state.Series == "" {
		k.state.Series = rand.Text()
	}
	return k.state.Series, k.isDaily(j.request.Destination)
}

// thin removes old snapshots. Its failure is only a warning, since the backup itself is good.
func (k *Keeper) thin(ctx context.Context, j *job) {
	k.progress(j, "Removing old backups", 0)
	series, _ := k.series(j)
	args := append([]string{"forget", "--prune", "--tag", seriesTag(series), "--group-by", "host"}, retention...)
	err := j.repo.run(ctx, nil, args...)
	k.mu.Lock()
	defer k.mu.Unlock()
	if err == nil {
		k.state.Daily.Thinned = time.Now()
	} else if ctx.Err() == nil {
		warning := "Old backups could not be removed. " + k.Explain(j.repo.explain(err)).Message
		k.state.Daily.Warning = strings.TrimSpace(k.state.Daily.Warning + " " + warning)
	}
}

// initialize makes a repository. It never makes the daily one again: under the mount point of
// an unplugged disk, that would look like a good backup and be none.
func (r repository) initialize(ctx context.Context, isDaily bool) error {
	if isDaily {
		return wire.Errorf(wire.NotFound,
			"The backup at %s is missing. Plug in or mount its disk. To start afresh there, turn backups off first.",
			r.name)
	}
	if !r.remote() {
		if err := r.checkNew(); err != nil {
			return err
		}
	}
	return r.explain(r.run(ctx, nil, "init"))
}

// checkPlace refuses a folder that is part of what the backup is to protect.
func checkPlace(d destination, here layout) error {
	if d.remote() {
		return nil
	}
	dir := realPath(d.path)
	if within(here.home, dir) || within(dir, here.state) || accounts.Shared() && within(dir, here.home) {
		return wire.Errorf(wire.Invalid,
			"A backup in %s would be erased with the home. Choose a USB disk or an SFTP server.", d.name)
	}
	return nil
}

func sameDiskWarning(d destination) string {
	var there, here syscall.Stat_t
	if d.remote() || syscall.Stat(d.path, &there) != nil || syscall.Stat(home(), &here) != nil ||
		there.Dev != here.Dev {
		return ""
	}
	return "The backup is on the same disk as your work, so it is lost if that disk fails."
}

func files(count int) string {
	if count == 1 {
		return "1 file"
	}
	return fmt.Sprintf("%d files", count)
}

// examples names the first few of some paths.
func examples(paths []string) string {
	const few = 3
	var named []string
	for _, path := range paths[:min(len(paths), few)] {
		named = append(named, words.LogLine(words.Path(path, home())))
	}
	if len(paths) > few {
		return strings.Join(named, ", ") + " and more"
	}
	return strings.Join(named, ", ")
}
