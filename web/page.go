package web

import (
	"bytes"
	"crypto/rand"
	"embed"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"archipelago-terminal/assets/webkit"
	"archipelago-terminal/internal/files/tree"
)

// `make page` fills page/built, since xterm.js is not in the repository.
//
//go:embed page/index.html all:page/built
var sources embed.FS

// xterm.js writes style elements, which get the nonce, and colours cells by their style attribute.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-%s'; " +
	"style-src-attr 'unsafe-inline'; font-src 'self'; img-src 'self' data:; connect-src 'self' %s; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

var pageFiles = sync.OnceValues(func() (tree.Tree, string) {
	files := tree.Embedded(sources, "page/built")
	files.Graft("kit", webkit.Files())
	return files, files.Digest()
})

func pageProblem() string {
	if files, _ := pageFiles(); files["main.js"] == nil {
		return "This build of archy has no browser page, because xterm.js was not fetched. " +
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
		w.Header().Set("Etag", `"`+version+`"`)
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(files[name]))
	}
}

// socketSource is for browsers whose 'self' leaves sockets out. A policy cannot name an IPv6 address.
func socketSource(origin string) string {
	if !originForm.MatchString(origin) || strings.Contains(origin, "[") {
		return ""
	}
	return "wss" + strings.TrimPrefix(origin, "https")
}
