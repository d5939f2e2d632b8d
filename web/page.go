package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"archipelago-terminal/assets"
	"archipelago-terminal/assets/webkit"
	"archipelago-terminal/internal/files/tree"
)

// `make page` fills page/built, since Vue and xterm.js are not in the repository.
//
//go:embed page/index.html all:page/built
var sources embed.FS

// xterm.js writes style elements, which get the nonce, and colours cells by their style attribute.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-%s'; " +
	"style-src-attr 'unsafe-inline'; font-src 'self'; img-src 'self' data:; connect-src 'self' %s; " +
	"manifest-src 'self'; base-uri 'none'; form-action 'none'; " +
	"frame-ancestors 'none'; require-trusted-types-for 'script'"

var pageFiles = sync.OnceValues(func() (tree.Tree, string) {
	files := tree.Embedded(sources, "page/built")
	files.Graft("kit", webkit.Files())
	files["icon.png"] = assets.Icon
	files["manifest.json"] = manifest()
	return files, files.Digest()
})

func pageProblem() string {
	if files, _ := pageFiles(); files["main.js"] == nil {
		return "This build of archy has no browser page, because its libraries were not fetched. " +
			"Build it with `make build`, which needs npm."
	}
	return ""
}

func (g *gateway) servePage(w http.ResponseWriter, r *http.Request) {
	files, version := pageFiles()
	switch name := r.URL.Path[1:]; {
	case pageProblem() != "":
		http.Error(w, pageProblem(), http.StatusNotImplemented)
	case name == "":
		nonce := rand.Text()
		index, _ := sources.ReadFile("page/index.html")
		w.Header().Set("Content-Security-Policy", fmt.Sprintf(policy, nonce, socketSource(g.locate(r).origin)))
		_, _ = w.Write(bytes.ReplaceAll(index, []byte("NONCE"), []byte(nonce)))
	case name == "certificate.crt":
		w.Header().Set("Content-Type", "application/x-x509-ca-cert")
		_, _ = w.Write(g.certificate.Certificate[0])
	case files[name] == nil || strings.HasSuffix(name, ".html"):
		http.NotFound(w, r)
	default:
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("Etag", `W/"`+version+`"`)
		w.Header().Set("Vary", "Accept-Encoding")
		contents := files[name]
		if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			w.Header().
				Set("Content-Type", cmp.Or(mime.TypeByExtension(path.Ext(name)), http.DetectContentType(contents)))
			w.Header().Set("Content-Encoding", "gzip")
			contents = compressed(name, contents)
		}
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(contents))
	}
}

// compressedFiles holds each of the page's files once it has been asked for. No answer of the API is
// compressed, since its length could then betray what it holds.
var compressedFiles sync.Map

func compressed(name string, contents []byte) []byte {
	if known, found := compressedFiles.Load(name); found {
		return known.([]byte)
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(contents) // A buffer takes everything.
	_ = packer.Close()
	compressedFiles.Store(name, packed.Bytes())
	return packed.Bytes()
}

// manifest lets a phone add the page to its home screen.
func manifest() []byte {
	text, _ := json.Marshal(map[string]any{ // It holds only plain values.
		"name":             "Archipelago Terminal",
		"short_name":       "Terminal",
		"start_url":        "./",
		"display":          "standalone",
		"background_color": assets.Tokens.Color.Backdrop,
		"theme_color":      assets.Tokens.Color.Bar,
		"icons": []map[string]string{
			{"src": "icon.png", "sizes": "256x256", "type": "image/png"},
			{"src": "kit/logo.svg", "sizes": "any", "type": "image/svg+xml"},
		},
	})
	return text
}

// socketSource is for browsers whose 'self' leaves sockets out. A policy cannot name an IPv6 address.
func socketSource(origin string) string {
	if !originForm().MatchString(origin) || strings.Contains(origin, "[") {
		return ""
	}
	return "wss" + strings.TrimPrefix(origin, "https")
}
