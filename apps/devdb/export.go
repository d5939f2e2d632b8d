package devdb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/child"
)

var errNoRoom = errors.New("the disk has no room for a copy of its data")

// Export is a copy of one database's volume, for a backup to take.
type Export struct {
	Database
	File string
	Err  error // Why there is no copy.
}

// archive holds the volume's data while a backup is made, and from a restore until the next start.
func (r *record) archive() string { return strings.TrimSuffix(r.file, ".json") + ".tar" }

// importing is the archive's name while its volume may be incomplete.
func (r *record) importing() string { return r.archive() + ".importing" }

// ExportAll copies each database's data to a file beside its record, in at most room bytes together.
// The caller removes those files. Restored data that no start has imported yet is left as it is.
func ExportAll(ctx context.Context, dirs paths.Dirs, room uint64) []Export {
	var exports []Export
	for _, file := range recordFiles(dirs) {
		r := record{file: file}
		if r.read() != nil || exists(r.importing()) {
			continue // A damaged record names no volume, and `archy dev db list` reports it.
		}
		hasVolume, err := volumeExists(ctx, r.Container)
		if err == nil && !hasVolume {
			continue
		}
		if err == nil {
			err = r.export(ctx, &room)
		}
		exports = append(exports, Export{Database: r.Database, File: r.archive(), Err: err})
	}
	return exports
}

// export pauses a running database for the copy, which is then as a power cut would leave it.
// Every recipe's database recovers from that.
func (r *record) export(ctx context.Context, room *uint64) error {
	// The name is fixed, so that the next export replaces what a killed one has left.
	partial, err := os.OpenFile(r.archive()+".partial", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	containers, err := runningContainers(ctx)
	if err != nil {
		return err
	}
	if slices.Contains(containers, r.Container) {
		// Even a cancelled backup must let the database go on.
		defer r.unpause(context.WithoutCancel(ctx))
		if _, err := podman(ctx, "pause", r.Container); err != nil {
			return err
		}
	}

	var complaints strings.Builder
	limited := &limitedWriter{to: partial, room: room}
	cmd := child.Command(ctx, "podman", "volume", "export", r.Container)
	cmd.Stdout, cmd.Stderr = limited, &complaints
	cmd.WaitDelay = 0 // A slow disk must get all of the output.
	err = cmd.Run()
	if limited.full {
		return errNoRoom
	}
	if err != nil {
		return fmt.Errorf("podman ended with %w: %s", err, child.LastLine(complaints.String()))
	}
	return os.Rename(partial.Name(), r.archive())
}

// UnpauseAll lets databases go on that were paused for a backup when its process was killed.
func UnpauseAll(ctx context.Context, dirs paths.Dirs) {
	for _, file := range recordFiles(dirs) {
		r := record{file: file}
		if r.read() == nil {
			r.unpause(ctx)
		}
	}
}

func (r *record) unpause(ctx context.Context) {
	_, _ = podman(ctx, "unpause", r.Container) // It fails for one that is not paused.
}

// importRestored makes the volume from restored data. It never replaces a volume that was here already.
func (r *record) importRestored(ctx context.Context) error {
	if exists(r.archive()) {
		hasVolume, err := volumeExists(ctx, r.Container)
		if err != nil {
			return err
		}
		if !hasVolume {
			if err := os.Rename(r.archive(), r.importing()); err != nil {
				return err
			}
		}
	}
	if !exists(r.importing()) {
		return nil
	}
	for _, step := range [][]string{
		{"volume", "rm", "--force", r.Container},
		{"volume", "create", r.Container},
		{"volume", "import", r.Container, r.importing()},
	} {
		if _, err := podman(ctx, step...); err != nil {
			return wire.Errorf(wire.Failed, "The restored data could not be imported: %v It is kept in %s.",
				err, r.importing())
		}
	}
	return os.Remove(r.importing())
}

// removeArchives deletes restored data, so that an erased database does not come back.
func (r *record) removeArchives() error {
	return errors.Join(os.RemoveAll(r.archive()), os.RemoveAll(r.importing()))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// limitedWriter fails rather than write more than there is room for.
type limitedWriter struct {
	to   io.Writer
	room *uint64
	full bool
}

func (w *limitedWriter) Write(data []byte) (int, error) {
	if uint64(len(data)) > *w.room {
		w.full = true
		return 0, errNoRoom
	}
	*w.room -= uint64(len(data))
	return w.to.Write(data)
}
