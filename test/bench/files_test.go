//go:build bench

package bench

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestBenchUpload(t *testing.T) {
	const (
		helperPeak, senderPeak = "the helper's peak memory (MB)", "the sender's peak memory (MB)"
		up, down               = "upload (ms)", "download (ms)"
		small, large           = "10 MB", "1 GB"
		allowedMB              = 8
	)
	r := newReport(t)
	for _, size := range []struct {
		name  string
		bytes int64
	}{{small, 10 << 20}, {large, 1 << 30}} {
		home := testrig.NewHome(t)
		c := home.Client()
		session, err := c.Create(t.Context(), wire.NewSession{})
		must(t, err)
		home.Write("source", "")
		must(t, os.Truncate(filepath.Join(home.Dir, "source"), size.bytes))

		began := time.Now()
		put := home.Command("file", "put", session.ID, "source")
		must(t, put.Run())
		r.add(up, size.name, millisecondsSince(began))
		r.add(senderPeak, size.name, float64(put.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)

		began = time.Now()
		file, err := c.Download(t.Context(), session.ID, "source", io.Discard, nil)
		must(t, err)
		r.add(down, size.name, millisecondsSince(began))
		if file.Size != size.bytes {
			t.Fatalf("%d bytes were stored, want %d", file.Size, size.bytes)
		}
		status, err := c.Status(t.Context())
		must(t, err)
		r.add(helperPeak, size.name, statusMB(t, status.PID, "VmHWM:"))
	}
	for _, peak := range []string{helperPeak, senderPeak} {
		growth := r.figure(peak, large).Minus(r.figure(peak, small))
		r.expect(peak, growth.AtMost(allowedMB, "MB more for 100 times the bytes"))
	}
}

func TestBenchLargeFolder(t *testing.T) {
	const entries = 50_000
	r := newReport(t)
	c := testrig.NewHome(t).Client()
	session, err := c.Create(t.Context(), wire.NewSession{})
	must(t, err)
	for i := range entries {
		must(t, os.WriteFile(filepath.Join(session.Workspace, fmt.Sprint("file-", i)), nil, 0o644))
	}
	for range 5 {
		began := time.Now()
		list, err := c.Files(t.Context(), wire.FilesRequest{Session: session.ID})
		must(t, err)
		r.add("a page of a folder of 50,000 files (ms)", "ours", millisecondsSince(began))
		if list.Total != entries {
			t.Fatalf("%d files are listed", list.Total)
		}
	}
}
