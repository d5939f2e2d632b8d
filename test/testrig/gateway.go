package testrig

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
)

// Gateway is the real `archy web serve`, on loopback.
type Gateway struct {
	wire.Gateway
	Origin  string
	Client  *http.Client // It trusts only the fingerprint that the gateway printed.
	Process *exec.Cmd

	t    testing.TB
	home *Home
}

// NeedPage skips a test, or in CI fails it, unless the browser's page has been built.
func NeedPage(t testing.TB) {
	t.Helper()
	if built, _ := filepath.Glob(filepath.Join(Root(), "web", "page", "built", "main.js")); built == nil {
		Need(t, "the browser's page")
	}
}

// ServeWeb starts a gateway with these lines as its web.toml.
func (h *Home) ServeWeb(listen, settings string) *Gateway {
	h.t.Helper()
	h.Write(h.ArchyHome+"/config/web.toml", settings)
	g := &Gateway{t: h.t, home: h, Process: h.Command("web", "serve", "--json", "--listen", listen)}
	output, _ := g.Process.StdoutPipe()
	g.Process.Stderr = h.t.Output()
	Start(h.t, g.Process, syscall.SIGKILL)
	if err := json.NewDecoder(output).Decode(&g.Gateway); err != nil {
		h.t.Fatalf("the gateway did not start: %v", err)
	}
	g.Origin = strings.TrimSuffix(g.URLs[len(g.URLs)-1], "/")
	checkFingerprint := func(state tls.ConnectionState) error {
		if fmt.Sprintf("% X", sha256.Sum256(state.PeerCertificates[0].Raw)) != g.Fingerprint {
			return errors.New("the certificate is not the one whose fingerprint was shown")
		}
		return nil
	}
	trust := &tls.Config{InsecureSkipVerify: true, VerifyConnection: checkFingerprint}
	g.Client = &http.Client{Transport: &http.Transport{TLSClientConfig: trust}}
	return g
}

// Kill ends the gateway as a crash would, and returns once its port and its lock are free.
func (g *Gateway) Kill() {
	_ = g.Process.Process.Kill() // It may have ended already.
	_ = g.Process.Wait()
}

// headers are those of our own page, with some replaced. An empty value leaves one out.
func (g *Gateway) headers(token string, pairs []string) http.Header {
	header := http.Header{"Origin": {g.Origin}, "Authorization": {"Bearer " + token}}
	for i := 0; i < len(pairs); i += 2 {
		header.Set(pairs[i], pairs[i+1])
		if pairs[i+1] == "" {
			header.Del(pairs[i])
		}
	}
	return header
}

// Call posts body to the API, or with none gets from it.
func (g *Gateway) Call(token, path, body string, headers ...string) (status int, answer gjson.Result) {
	g.t.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, _ := http.NewRequest(method, g.Origin+"/api/"+path, strings.NewReader(body))
	request.Header = g.headers(token, headers)
	response, err := g.Client.Do(request)
	if err != nil {
		g.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	if len(response.Cookies()) > 0 {
		g.t.Errorf("%s set a cookie", path)
	}
	return response.StatusCode, gjson.ParseBytes(text)
}

// Code returns a new pairing code.
func (g *Gateway) Code() string { return gjson.Get(g.home.Archy("web", "pair", "--json"), "code").Str }

// Pair signs a device in, and returns its token.
func (g *Gateway) Pair(headers ...string) string {
	g.t.Helper()
	status, answer := g.Call("", "sign-in", fmt.Sprintf(`{"proof":"pairing","secret":%q}`, g.Code()), headers...)
	if status != http.StatusOK {
		g.t.Fatalf("pairing gave %d: %s", status, answer.Raw)
	}
	return answer.Get("token").Str
}

// Grant asks for one, with a request such as {"takeover":true}.
func (g *Gateway) Grant(token, session, request string) string {
	g.t.Helper()
	_, answer := g.Call(token, "sessions/"+session+"/grant", request)
	return answer.Get("grant").Str
}

// Socket is a browser's end of an attachment.
type Socket struct {
	*websocket.Conn
	Output bytes.Buffer
	ctx    context.Context
}

// Dial opens a session's socket, and shows a grant unless that is "".
func (g *Gateway) Dial(session, grant string, headers ...string) (*Socket, error) {
	options := &websocket.DialOptions{HTTPClient: g.Client, HTTPHeader: g.headers("", headers)}
	conn, _, err := websocket.Dial(g.t.Context(), g.Origin+"/api/sessions/"+session+"/terminal", options)
	if err != nil {
		return nil, err
	}
	g.t.Cleanup(func() { _ = conn.CloseNow() })
	if grant != "" {
		err = wsjson.Write(g.t.Context(), conn, map[string]any{"grant": grant, "cols": 80, "rows": 24})
	}
	return &Socket{Conn: conn, ctx: g.t.Context()}, err
}

// Attach is Dial with a fresh grant, for an attachment that must succeed.
func (g *Gateway) Attach(token, session, request string) *Socket {
	g.t.Helper()
	s, err := g.Dial(session, g.Grant(token, session, request))
	if err != nil {
		g.t.Fatal(err)
	} else if state := s.Next(); state != "attached" {
		g.t.Fatalf("the attachment is %s", state)
	}
	return s
}

// Next collects output until the gateway states something, and returns that, or "closed", or "silent".
func (s *Socket) Next() string {
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	for {
		kind, frame, err := s.Read(ctx)
		if ctx.Err() != nil && err != nil {
			return "silent"
		}
		if err != nil {
			return "closed"
		}
		state := gjson.GetBytes(frame, "state").Str
		if kind == websocket.MessageBinary {
			s.Output.Write(frame)
		} else if state != "alive" {
			return state
		}
	}
}

// Type sends input.
func (s *Socket) Type(text string) error {
	return s.Write(s.ctx, websocket.MessageBinary, []byte(text))
}
