package gui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/files/transfer"
)

// byteCounter reports the progress of what is written to it.
type byteCounter struct {
	name        string
	done, total int64
	report      func(headway)
}

func (c *byteCounter) Write(p []byte) (int, error) {
	c.done += int64(len(p))
	amount := words.Bytes(uint64(c.done)) + " of " + words.Bytes(uint64(c.total))
	c.report(headway{words.Dotted(amount, c.name), min(float32(c.done)/float32(max(c.total, 1)), 1)})
	return len(p), nil
}

// uploadAll sends files of the window's own account, one after another, to the folder that is place's Path.
// It asks before it replaces one, and stops at a failure.
func (w *window) uploadAll(place wire.Upload, sources []string, stored func(wire.File)) {
	if len(sources) == 0 {
		return
	}
	request := place
	request.Path = path.Join(place.Path, filepath.Base(sources[0]))
	w.upload(request, sources[0], stored, func() { w.uploadAll(place, sources[1:], stored) })
}

// upload calls next once the file is stored, or the owner has kept the one that was there.
func (w *window) upload(request wire.Upload, source string, stored func(wire.File), next func()) {
	var file wire.File
	send := func(ctx context.Context, report func(headway)) error {
		contents, size, err := transfer.Open(source)
		if err != nil {
			return err
		}
		defer contents.Close()
		request.Size = size
		counter := &byteCounter{name: filepath.Base(source), total: size, report: report}
		file, err = w.client.Upload(ctx, request, io.TeeReader(contents, counter))
		return err
	}
	w.withProgress("Uploading", send, func(err error) {
		switch {
		case err == nil:
			stored(file)
			next()
		case wire.KindOf(err) == wire.Conflict && !request.Replace:
			request.Replace = true
			w.askToReplace(request.Path, func() { w.upload(request, source, stored, next) }, next)
		case !errors.Is(err, context.Canceled):
			w.stage.Report(err)
		}
	})
}

func (w *window) askToReplace(name string, replace, keep func()) {
	w.askAfterProgress("Replace this file?",
		kit.Action{Name: "Keep the old one", Do: keep},
		kit.Action{Name: "Replace", Kind: kit.Destructive, Do: replace},
		kit.NewListing("The workspace already has "+name+".", kit.Body))
}

// saveCopy downloads a file to the desktop's folder for that, under a name that is free.
func (w *window) saveCopy(s wire.Session, file wire.File) {
	var destination string
	save := func(ctx context.Context, report func(headway)) error {
		if err := os.MkdirAll(xdg.UserDirs.Download, 0o755); err != nil {
			return err
		}
		destination = freeName(filepath.Join(xdg.UserDirs.Download, filepath.Base(file.Name)))
		return transfer.Save(destination, false, func(saved *os.File) error {
			counter := &byteCounter{name: file.Name, report: report}
			started := func(file wire.File) { counter.total = file.Size }
			_, err := w.client.Download(ctx, s.ID, file.Path, io.MultiWriter(saved, counter), started)
			return err
		})
	}
	w.withProgress("Saving a copy", save, func(err error) {
		if err == nil {
			w.stage.Say("Saved as "+words.Path(destination, xdg.Home)+".", kit.Success)
		} else if !errors.Is(err, context.Canceled) {
			w.stage.Report(err)
		}
	})
}

func freeName(wanted string) string {
	extension := filepath.Ext(wanted)
	name := wanted
	for number := 2; ; number++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(wanted, extension), number, extension)
	}
}
