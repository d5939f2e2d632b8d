package payload

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"
)

// Install makes the pinned version of a tool the current one, and downloads it unless it is here and whole.
func (r Root) Install(ctx context.Context, pin catalog.Download, report func(wire.Progress)) error {
	build, pinned := pin.Builds[runtime.GOARCH]
	if !pinned {
		return wire.Errorf(wire.Unavailable, "No build of %s is pinned for %s. "+
			"Install it yourself on PATH, or pin one in pins.toml.", pin.Name, runtime.GOARCH)
	}
	return r.change(ctx, func(staging string) error {
		tool, what := r.tool(pin.Name), pin.Name+" "+pin.Version
		if verify(tool.path(pin.Version), nil) == nil {
			return tool.activate(pin.Version)
		}
		archive, err := os.Create(filepath.Join(staging, "archive"))
		if err != nil {
			return err
		}
		defer archive.Close()
		if err := download(ctx, what, build, archive, report); err != nil {
			return err
		}
		report(wire.Progress{What: "Unpacking " + what})
		tree := filepath.Join(staging, "tree")
		if err := unpack(ctx, io.NewSectionReader(archive, 0, maxDownload), tree, pin, build.Folder); err != nil {
			return err
		}
		if err := writeManifest(tree, pin); err != nil {
			return err
		}
		trial := child.Command(ctx, filepath.Join(tree, "bin", pin.Name), "--version")
		trial.Env = []string{"HOME=" + staging, "MISE_OFFLINE=1"}
		if _, err := child.Output(trial); err != nil {
			return wire.Errorf(wire.Failed, "%s does not run on this machine (%v), and was not installed.", what, err)
		}
		return tool.place(tree, pin.Version)
	})
}

// place moves a finished tree in once it is on disk, and makes it current.
func (t Tool) place(tree, version string) error {
	folder, err := os.Open(tree)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := unix.Syncfs(int(folder.Fd())); err != nil {
		return err
	}
	if err := os.MkdirAll(t.path(""), 0o755); err != nil {
		return err
	}
	if err := os.RemoveAll(t.path(version)); err != nil {
		return err
	}
	if err := os.Rename(tree, t.path(version)); err != nil {
		return err
	}
	return t.activate(version)
}

// unpack keeps only regular files, so no link can lead out of the tree.
func unpack(ctx context.Context, archive io.Reader, tree string, pin catalog.Download, folder string) error {
	plain, err := gzip.NewReader(archive)
	if err != nil {
		return fmt.Errorf("unpacking %s: %w", pin.Name, err)
	}
	for entries := tar.NewReader(plain); ctx.Err() == nil; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("unpacking %s: %w", pin.Name, err)
		}
		name, wanted := strings.CutPrefix(filepath.Clean(entry.Name), folder)
		leftOut := pin.LeaveOut != "" && strings.HasPrefix(name, pin.LeaveOut)
		if !wanted || leftOut || entry.Typeflag != tar.TypeReg || !filepath.IsLocal(pin.Into+name) {
			continue
		}
		if err := save(filepath.Join(tree, pin.Into, name), entries, entry.FileInfo().Mode()&0o755|0o644); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func save(path string, contents io.Reader, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, contents)
	return errors.Join(err, file.Close())
}
