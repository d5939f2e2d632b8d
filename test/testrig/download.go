package testrig

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"archipelago-terminal/internal/files/paths"
)

// Download stands in for a tool's publisher, on loopback.
type Download struct {
	Archive   []byte
	Requests  atomic.Int32
	misbehave atomic.Pointer[http.HandlerFunc]
}

// Misbehave has handler answer from now on. With nil, the archive is served again.
func (d *Download) Misbehave(handler http.HandlerFunc) { d.misbehave.Store(&handler) }

// Archive returns a gzipped tar of scripts, by path.
func (h *Home) Archive(scripts map[string]string) []byte {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	files := tar.NewWriter(zipper)
	var err error
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		text := scripts[name]
		err = errors.Join(err, files.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(text))}))
		_, writeErr := files.Write([]byte(text))
		err = errors.Join(err, writeErr)
	}
	if err := errors.Join(err, files.Close(), zipper.Close()); err != nil {
		h.t.Fatal(err)
	}
	return packed.Bytes()
}

// ServeDownload pins a tool, in this home, to a small program that prints its name and version.
func (h *Home) ServeDownload(tool, version string) *Download {
	program := "#!/bin/sh\necho " + tool + " " + version + "\n"
	d := &Download{Archive: h.Archive(map[string]string{"./" + tool: program, "../../escape": "no"})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		d.Requests.Add(1)
		if handler := d.misbehave.Load(); handler != nil && *handler != nil {
			(*handler)(w, r)
		} else {
			_, _ = w.Write(d.Archive)
		}
	}))
	h.t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	const pin = "[[download]]\nname = %q\nversion = %q\ninto = \"bin/\"\n" +
		"builds.%s = { url = %q, hash = \"sha256-%x\" }\n"
	h.Pin(fmt.Sprintf(pin, tool, version, runtime.GOARCH, server.URL, sha256.Sum256(d.Archive)))
	return d
}

// Pin adds entries to the home's pins.toml.
func (h *Home) Pin(entries string) {
	file := paths.Resolve(h.ArchyHome).PinsFile()
	earlier, _ := os.ReadFile(file)
	h.Write(file, string(earlier)+entries)
}

// Write makes a file that can be run. A relative path starts from the home.
func (h *Home) Write(path, text string) {
	h.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(h.Dir, path)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		h.t.Fatal(err)
	}
}
