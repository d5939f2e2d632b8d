package web

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// The app writes down the headers of every request, and tries to set the node's cookie.
const nosyServer = `
import { appendFileSync } from "node:fs";
import { Server } from "node:http";
const emit = Server.prototype.emit;
Server.prototype.emit = function (name, request, response) {
	if (name === "request") {
		appendFileSync("../heard", request.url + JSON.stringify(request.headers) + "\n");
		response.setHeader("Set-Cookie", "session=planted; Path=/");
	}
	return emit.apply(this, arguments);
};`

func TestAPreviewGetsNeitherTheTokenNorTheNodesCookies(t *testing.T) {
	t.Parallel()
	testrig.NeedPage(t)
	home := testrig.NewHome(t)
	dir := home.NewApp("tide", "plain")
	home.Write("Work/tide/nosy.js", nosyServer)
	home.Write("Work/tide/"+wire.ProjectFile, "[commands]\nserve = ['node', '--import', './nosy.js', 'server/main.js']")
	home.Archy("app", "preview", dir)
	g := home.ServeWeb("127.0.0.1:0", "")
	// The dashboard, and our tile, on the same host name.
	tile := Tile(Settings{Listen: strings.TrimPrefix(g.Origin, "https://")})
	dashboard := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Set-Cookie", "session=node-secret; HttpOnly; SameSite=Lax; Path=/")
		w.Header().Add("Set-Cookie", "csrf_token=node-secret; SameSite=Lax; Path=/")
		if r.URL.Path == "/cookies" {
			clear(w.Header())
			_, _ = io.WriteString(w, r.Header.Get("Cookie"))
		} else {
			file := tile["public"+strings.Replace(r.URL.Path, "/tile", "/index.html", 1)]
			http.ServeContent(w, r, r.URL.Path, time.Time{}, strings.NewReader(string(file)))
		}
	}))
	defer dashboard.Close()

	tab := testrig.NewTab(t)
	tab.Eval(fmt.Sprintf("location.assign(%q)", dashboard.URL+"/tile"))
	tab.See("Pairing code")
	tab.Fill("Pairing code", g.Code()+"\r")
	tab.See("Nothing is running") // The preview's server is nobody's work.
	tab.Tap("Apps")
	inspect(t, tab, "apps", "Open the preview")
	token := tab.Eval("localStorage.token")
	tab.Eval("window.open = () => null") // It then stays in this tab, where the test can follow.
	tab.Tap("Open the preview")
	tab.Tap("Add an item")
	tab.Tap("Title")
	tab.Type("Rope\r")
	tab.See("Added.")

	address := tab.Eval("location.href")
	for _, reach := range []string{"document.cookie", "localStorage.token"} {
		if got := tab.Eval(reach); !strings.Contains(got, "SecurityError") {
			t.Errorf("in the preview, %s gives %q", reach, got)
		}
	}
	heard, _ := os.ReadFile(filepath.Join(home.Dir, "Work", "heard"))
	text := string(heard)
	leaked := strings.Contains(text, "node-secret") || strings.Contains(text+address, token)
	if strings.HasPrefix(address, g.Origin) || !strings.Contains(text, "/api/items") || leaked {
		t.Errorf("at %s the app heard:\n%s", address, heard)
	}
	tab.Open(dashboard.URL + "/cookies")
	tab.See("session=node-secret")

	g.Call(token, "sign-out", "{}")
	if response, err := g.Client.Get(address); err != nil || response.StatusCode != http.StatusForbidden {
		t.Errorf("after a logout the preview gives %v, %v", response, err)
	}
}
