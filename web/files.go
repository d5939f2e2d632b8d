package web

import (
	"io"
	"net/http"
	"strconv"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

const maxUploadBytes = 16 << 30

// listedFile adds a file's size and age in words.
type listedFile struct {
	wire.File
	About string `json:"about"`
}

func listFile(file wire.File) listedFile {
	switch file.Kind {
	case wire.FileEntry:
		return listedFile{file, words.Dotted(words.Bytes(uint64(file.Size)), words.Ago(file.Modified, time.Now()))}
	case wire.FolderEntry:
		return listedFile{file, "Folder"}
	default:
		return listedFile{file, file.Problem}
	}
}

func (g *gateway) files(c call) (any, error) {
	list, err := g.helper.Files(c.Context(), wire.FilesRequest{
		Session: c.id(), Path: c.query("path"), Search: c.query("search"), From: c.number("from"),
	})
	files := []listedFile{}
	for _, file := range list.Files {
		files = append(files, listFile(file))
	}
	return map[string]any{"path": list.Path, "files": files, "total": list.Total}, err
}

func (g *gateway) viewFile(c call) (any, error) {
	type viewedFile struct {
		wire.FileView
		About string `json:"about"`
	}
	view, err := g.helper.ViewFile(c.Context(), c.id(), c.query("path"))
	return viewedFile{view, listFile(view.File).About}, err
}

// upload streams the request's body to the helper. A body that is cut short stores nothing.
func (g *gateway) upload(w http.ResponseWriter, c call) {
	if c.ContentLength < 0 || c.ContentLength > maxUploadBytes {
		respond(w, nil, wire.Errorf(wire.Invalid, "An upload must state its length, of up to %d GiB. "+
			"Copy a larger file with `archy file put`.", maxUploadBytes>>30))
		return
	}
	request := wire.Upload{
		Session: c.id(), Path: c.query("path"), Size: c.ContentLength,
		Replace: c.flag("replace"), Attachment: c.flag("attachment"),
	}
	file, err := g.helper.Upload(c.Context(), request, transfer{w, c.Body})
	respond(w, file, err)
}

// download states the file's length, so that a browser can tell a part from the whole. Its type is
// never one that a browser would show.
func (g *gateway) download(w http.ResponseWriter, c call) {
	started := false
	_, err := g.helper.Download(c.Context(), c.id(), c.query("path"), transfer{w, c.Body}, func(file wire.File) {
		started = true
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", "attachment")
		w.Header().Set("Content-Length", strconv.FormatInt(file.Size, 10))
	})
	if !started {
		respond(w, nil, err)
	}
}

// transfer is a request's body and its answer, which may take any time while their bytes keep moving.
type transfer struct {
	answer http.ResponseWriter
	body   io.Reader
}

func (t transfer) Read(p []byte) (int, error) {
	extendDeadlines(t.answer)
	return t.body.Read(p)
}

func (t transfer) Write(p []byte) (int, error) {
	extendDeadlines(t.answer)
	return t.answer.Write(p)
}
