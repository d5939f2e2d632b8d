package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/platform/loopback"
	"archipelago-terminal/web/internal/access"
)

// sandbox gives each preview an origin of its own, and so no cookie of this host name and no storage.
const sandbox = "sandbox allow-scripts allow-forms allow-modals allow-downloads"

// preview is what the secret at the start of a preview's path stands for. A cookie would reach
// every other app on the host.
type preview struct {
	device *access.Device
	port   int
}

func running(app wire.AppProject) bool {
	return app.Preview != nil && app.Preview.State == wire.PreviewRunning
}

func (g *gateway) listPreviews(c call) (any, error) {
	list, err := g.helper.Apps(c.Context())
	previews := []map[string]string{}
	for _, app := range list.Apps {
		if running(app) {
			previews = append(previews, map[string]string{"name": app.Name, "dir": app.Dir})
		}
	}
	return previews, err
}

func (g *gateway) openPreview(c call, wanted folderChoice) (any, error) {
	app, err := g.helper.App(c.Context(), wanted.Dir)
	if err != nil {
		return nil, err
	} else if !running(app) {
		return nil, wire.Errorf(wire.Conflict, "That preview has stopped. "+
			"`archy app preview` in its folder starts it again.")
	}
	secret := rand.Text()
	g.previews.Put(secret, preview{c.device, app.Preview.Port})
	host := hostOf(strings.TrimPrefix(c.origin, "https://"))
	origin := "https://" + net.JoinHostPort(host, strconv.Itoa(g.previewPort))
	return map[string]string{"url": cmp.Or(g.PreviewOrigin, origin) + "/" + secret + "/"}, nil
}

// toPreviews reaches only servers of the sessions' account. A session chooses the port, and the
// gateway may be able to reach servers that the session cannot.
var toPreviews = &http.Transport{
	ResponseHeaderTimeout: time.Minute, IdleConnTimeout: 2 * time.Second,
	DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		return loopback.Dial(ctx, address, func(uid int) error {
			if accounts.Shared() && !accounts.Is(uid, accounts.Sessions) || !accounts.Shared() && uid != os.Getuid() {
				return errors.New("another account has the port")
			}
			return nil
		})
	},
}

// Only these cross, so no cookie or credential goes to the app, and it sets nothing for the host.
var (
	toApp = []string{
		"Accept", "Accept-Encoding", "Accept-Language", "Content-Type",
		"If-Modified-Since", "If-None-Match", "Range", "User-Agent",
	}
	fromApp = []string{
		"Accept-Ranges", "Content-Disposition", "Content-Encoding", "Content-Length", "Content-Range",
		"Content-Security-Policy", "Content-Type", "Etag", "Last-Modified", "Location",
	}
	upgrade = []string{
		"Connection", "Upgrade",
		"Sec-Websocket-Accept", "Sec-Websocket-Key", "Sec-Websocket-Protocol", "Sec-Websocket-Version",
	}
)

func keepOnly(header http.Header, names []string) {
	for name := range header {
		if !slices.Contains(names, name) && !slices.Contains(upgrade, name) {
			delete(header, name)
		}
	}
}

// confine also lets the page call its own server, which from a sandbox is another origin.
// No credential goes with such a call.
func confine(header http.Header) {
	header.Add("Content-Security-Policy", sandbox)
	for name, value := range map[string]string{
		"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Methods": "*", "Access-Control-Allow-Headers": "*",
		"Referrer-Policy": "no-referrer", "Cache-Control": "no-cache",
	} {
		header.Set(name, value)
	}
}

func refusePreview(w http.ResponseWriter, status int, why string) {
	confine(w.Header())
	http.Error(w, why, status)
}

func (g *gateway) servePreview(w http.ResponseWriter, r *http.Request) {
	c := g.locate(r)
	secret, path, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	p, _, good := g.previews.Look(secret)
	if !good || p.device.Life.Err() != nil || !g.nearby(c.from) {
		refusePreview(w, http.StatusForbidden, "Open this preview from the terminal's page. "+
			"An app reaches its own files by relative URLs.")
		return
	} else if r.Method == http.MethodOptions {
		confine(w.Header())
		return
	}
	ctx, cancel := c.whileSignedIn(p.device)
	defer cancel()
	proxy := httputil.ReverseProxy{
		Transport: toPreviews, FlushInterval: -1,
		Rewrite: func(to *httputil.ProxyRequest) {
			server := fmt.Sprint("127.0.0.1:", p.port)
			to.Out.URL = &url.URL{Scheme: "http", Host: server, Path: "/" + path, RawQuery: r.URL.RawQuery}
			to.Out.Host = ""
			keepOnly(to.Out.Header, toApp)
		},
		ModifyResponse: func(answer *http.Response) error {
			keepOnly(answer.Header, fromApp)
			for i, policy := range answer.Header["Content-Security-Policy"] {
				// Not every browser gives 'self' a meaning in a sandbox.
				answer.Header["Content-Security-Policy"][i] = strings.ReplaceAll(policy, "'self'", "'self' "+c.origin)
			}
			place := answer.Header.Get("Location")
			if strings.HasPrefix(place, "/") && !strings.HasPrefix(place, "//") {
				answer.Header.Set("Location", "/"+secret+place)
			}
			confine(answer.Header)
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			refusePreview(w, http.StatusBadGateway, "The preview is not answering. "+
				"`archy app preview` in its folder starts it again.")
		},
	}
	proxy.ServeHTTP(finalOnly{w}, r.WithContext(ctx))
}

// finalOnly drops interim answers, whose headers would pass unfiltered.
type finalOnly struct{ http.ResponseWriter }

func (w finalOnly) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w finalOnly) WriteHeader(status int) {
	if status >= http.StatusOK {
		w.ResponseWriter.WriteHeader(status)
	}
}
