package backup

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"archipelago-terminal/api/wire"
)

// placer moves staged files into the home. It judges each again, since sessions have kept
// running, and goes on past one that fails.
type placer struct {
	*plan
	judge    *judge
	staging  string
	failed   []string
	firstErr error
}

func (p *plan) place(ctx context.Context, staging string) error {
	pl := &placer{plan: p, judge: p.newJudge(), staging: staging}
	if p.mover.moved() {
		pl.rewriteAll()
	}
	for _, root := range p.roots {
		if _, err := os.Lstat(staging + root); err != nil {
			continue // Nothing in it was wanted.
		}
		pl.note(root, os.MkdirAll(filepath.Dir(p.mover.path(root)), 0o700))
		pl.visit(ctx, root)
	}
	if pl.firstErr != nil {
		return wire.Errorf(wire.Failed, "The rest was restored, but not %s (%v). Mend that, and restore again.",
			examples(pl.failed), pl.firstErr)
	}
	return nil
}

func (p *placer) note(path string, err error) {
	if err == nil {
		return
	}
	p.failed = slices.Compact(append(p.failed, p.mover.path(path)))
	if p.firstErr == nil {
		p.firstErr = err
	}
}

func (p *placer) rewriteAll() {
	_ = filepath.Walk(p.staging, func(staged string, info fs.FileInfo, err error) error {
		old := strings.TrimPrefix(staged, p.staging)
		if err == nil {
			err = p.mover.rewrite(staged, old, info)
		}
		p.note(old, err)
		return nil
	})
}

// visit places whatever the snapshot has at a path.
func (p *placer) visit(ctx context.Context, path string) {
	staged, target := p.staging+path, p.mover.path(path)
	info, err := os.Lstat(staged)
	if err != nil || ctx.Err() != nil || !restorable(info.Mode()) || path == p.mover.from.records() {
		p.note(path, err)
		return
	}
	v := p.judge.compare(entry{Path: path, Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime()})
	switch {
	case info.IsDir() && (v == same || p.takes(v)):
		p.note(path, p.visitFolder(ctx, path, info, v != same))
	case p.takes(v):
		p.note(path, moveFile(staged, target, info))
	}
}

// visitFolder moves a missing folder in one step where it can, so that an interrupted restore
// leaves no half of a repository.
func (p *placer) visitFolder(ctx context.Context, path string, info fs.FileInfo, isMissing bool) error {
	staged, target := p.staging+path, p.mover.path(path)
	if err := os.Chmod(staged, 0o700); err != nil { // Nothing can be moved out of a read-only folder.
		return err
	}
	if isMissing && !p.mover.splits(path) && os.Rename(staged, target) == nil {
		return os.Chmod(target, info.Mode())
	}
	children, err := os.ReadDir(staged)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(target, 0o700); err != nil {
		return err
	}
	for _, child := range children {
		p.visit(ctx, filepath.Join(path, child.Name()))
	}
	if !isMissing {
		return nil
	}
	return errors.Join(os.Chmod(target, info.Mode()), setTime(target, info))
}

// moveFile puts a file or a link in place at once, on whichever disk that is.
func moveFile(staged, target string, info fs.FileInfo) error {
	err := os.Rename(staged, target)
	if !errors.Is(err, syscall.EXDEV) {
		return err
	}
	if info.Mode().IsRegular() {
		err = copyFile(staged, target, info.Mode())
	} else {
		err = copyLink(staged, target)
	}
	if err != nil {
		return err
	}
	return setTime(target, info)
}

func copyFile(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	pending, err := renameio.NewPendingFile(to, renameio.WithTempDir(filepath.Dir(to)),
		renameio.WithStaticPermissions(mode.Perm()))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if _, err := io.Copy(pending, source); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

func copyLink(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	return renameio.Symlink(target, to)
}
