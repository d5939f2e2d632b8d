package helper

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// action is a stream that does something when it is reached, and then ends.
type action func()

func (a action) Read([]byte) (int, error) {
	a()
	return 0, io.EOF
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func killHelper(t *testing.T, c *client.Client) {
	status, err := c.Status(t.Context())
	check(t, err)
	check(t, syscall.Kill(status.PID, syscall.SIGKILL))
}

func names(t *testing.T, dir string) (found []string) {
	entries, err := os.ReadDir(dir)
	check(t, err)
	for _, entry := range entries {
		found = append(found, entry.Name())
	}
	return found
}

func TestTransfersAreWholeOrFail(t *testing.T) {
	t.Parallel()
	c, ctx := testrig.NewHome(t).Client(), t.Context()
	s, err := c.Create(ctx, wire.NewSession{})
	check(t, err)
	data := make([]byte, 3<<20)
	_, _ = rand.Read(data)
	upload := func(ctx context.Context, path string, parts ...io.Reader) error {
		_, err := c.Upload(ctx, wire.Upload{Session: s.Name, Path: path}, io.MultiReader(parts...))
		return err
	}

	check(t, upload(ctx, "whole", bytes.NewReader(data)))
	check(t, upload(ctx, "empty"))
	same(t, wire.KindOf(upload(ctx, "whole")), wire.Conflict)
	broken := iotest.ErrReader(errors.New("the disk was unplugged"))
	same(t, wire.KindOf(upload(ctx, "broken", bytes.NewReader(data), broken)), wire.Failed)
	abandoned, cancel := context.WithCancel(ctx)
	err = upload(abandoned, "cancelled", bytes.NewReader(data), action(cancel))
	same(t, errors.Is(err, context.Canceled), true)
	err = upload(ctx, "killed", bytes.NewReader(data), action(func() { killHelper(t, c) }), bytes.NewReader(data))
	same(t, wire.KindOf(err), wire.Unavailable)
	same(t, names(t, s.Workspace), []string{"empty", "whole"})

	_, err = c.Status(ctx) // It finds the next helper.
	check(t, err)
	var received bytes.Buffer
	var announced wire.File
	_, err = c.Download(ctx, s.ID, "whole", &received, func(file wire.File) { announced = file })
	check(t, err)
	same(t, []any{bytes.Equal(received.Bytes(), data), announced.Size}, []any{true, int64(len(data))})
	shrinking := writerFunc(func(p []byte) (int, error) {
		return len(p), os.Truncate(filepath.Join(s.Workspace, "whole"), 0)
	})
	_, err = c.Download(ctx, s.ID, "whole", shrinking, nil)
	same(t, wire.KindOf(err), wire.Unavailable)

	attached, err := c.Upload(
		ctx,
		wire.Upload{Session: s.Name, Path: "a.png", Attachment: true},
		strings.NewReader("x"),
	)
	check(t, err)
	folder, err := os.Stat(filepath.Dir(attached.Path))
	check(t, err)
	same(t, []any{folder.Mode().Perm(), names(t, s.Workspace)}, []any{os.FileMode(0o700), []string{"empty", "whole"}})
	check(t, c.End(ctx, s.ID, "", true))
	same(t, names(t, filepath.Dir(attached.Path)), []string{"a.png"})
	check(t, c.Forget(ctx, s.ID))
	_, err = os.Stat(attached.Path)
	same(t, errors.Is(err, os.ErrNotExist), true)
}

func TestAnUploadLeavesTheReserve(t *testing.T) {
	t.Parallel()
	const diskSize = 40 << 20
	home := testrig.NewHome(t)
	home.NewNode(testrig.NodeState{})
	disk := home.StartOnSmallDisk(home.Dir, diskSize)
	c, ctx := home.Client(), t.Context()
	s, err := c.Create(ctx, wire.NewSession{Program: []string{"true"}})
	check(t, err)

	// It would fit the disk, but not beside the reserve.
	data := make([]byte, diskSize-1<<20)
	for _, announced := range []int{len(data), 0} {
		contents := bytes.NewReader(data)
		_, err := c.Upload(ctx, wire.Upload{Session: s.ID, Path: "big", Size: int64(announced)}, contents)
		if wire.KindOf(err) != wire.Storage || !strings.Contains(err.Error(), "kept for the node") {
			t.Errorf("got %v", err)
		}
		same(t, contents.Len() == len(data), announced > 0)
	}
	same(t, len(names(t, disk+"/Work")), 0)
	_, err = c.Upload(ctx, wire.Upload{Session: s.ID, Path: "big"}, bytes.NewReader(data[:diskSize/2]))
	check(t, err)
}
