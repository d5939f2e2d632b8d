package web

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// TestEveryRouteHasTheSameRefusals reads the gateway's own tables, so no new route can be left out.
func TestEveryRouteHasTheSameRefusals(t *testing.T) {
	r := newRig(t, "127.0.0.1:0", "")
	open := new(gateway).openRoutes()
	routes := new(gateway).signedInRoutes()
	maps.Copy(routes, open)
	longProse := []string{"/agents", "/answer", "/say", "/draft", "/runs", "/action"}

	for route := range routes {
		method, path, _ := strings.Cut(strings.Replace(route, "{id}", r.one, 1), " /api/")
		body := ""
		if method == http.MethodPost {
			body = `{"force":true}`
		}
		refused := func(why string, want int, token, body string, headers ...string) {
			t.Helper()
			if status, answer := r.Call(token, path, body, headers...); status != want {
				t.Errorf("%s with %s gave %d, want %d: %.100s", route, why, status, want, answer.Raw)
			}
		}

		refused("another origin", http.StatusForbidden, r.token, body, "Origin", "https://other.example")
		refused("another port", http.StatusForbidden, r.token, body, "Origin", "https://127.0.0.1:8400")
		refused("another site", http.StatusForbidden, r.token, body, "Origin", "", "Sec-Fetch-Site", "same-site")
		if open[route] == nil {
			refused("no token", http.StatusUnauthorized, "", body)
			refused("the token in a cookie", http.StatusUnauthorized, "", body, "Cookie", "session="+r.token)
		}
		if method != http.MethodPost {
			continue
		}

		refused("no origin", http.StatusForbidden, r.token, body, "Origin", "")
		limit := int64(maxBodyBytes)
		for _, ending := range longProse {
			if strings.HasSuffix(route, ending) {
				limit = maxProseBytes
			}
		}
		if strings.HasSuffix(route, "/upload") {
			limit = maxUploadBytes
		}
		status, answer := r.overfill(path, limit)
		if status != http.StatusBadRequest || !strings.Contains(answer, "up to") {
			t.Errorf("%s with too long a body gave %d: %s", route, status, answer)
		}
	}
}

// post begins a request that states a length, and sends only the first part of its body.
func (r *rig) post(path string, length int64, first string) *tls.Conn {
	r.t.Helper()
	host := strings.TrimPrefix(r.Origin, "https://")
	conn, err := tls.Dial("tcp", host, r.Client.Transport.(*http.Transport).TLSClientConfig)
	if err != nil {
		r.t.Fatal(err)
	}
	const head = "POST /api/%s HTTP/1.1\r\nHost: %s\r\nOrigin: %s\r\nAuthorization: Bearer %s\r\n" +
		"Connection: close\r\nContent-Length: %d\r\n\r\n%s"
	if _, err := fmt.Fprintf(conn, head, path, host, r.Origin, r.token, length, first); err != nil {
		r.t.Fatal(err)
	}
	return conn
}

func (r *rig) answerOn(conn *tls.Conn) (status int, message string) {
	r.t.Helper()
	defer conn.Close()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, gjson.GetBytes(text, "message").Str
}

// overfill states a body one byte past a limit. That must be refused before any of it is sent.
func (r *rig) overfill(path string, limit int64) (status int, message string) {
	r.t.Helper()
	return r.answerOn(r.post(path, limit+1, ""))
}

func TestFilesCrossWholeOrNotAtAll(t *testing.T) {
	r := newRig(t, "127.0.0.1:0", "")
	files := "sessions/" + r.one
	page := strings.Repeat("<script>alert(1)</script>\x00\xff", 40_000)
	if status, answer := r.Call(r.token, files+"/upload?path=page.html", page); status != http.StatusOK {
		t.Fatalf("the upload gave %d: %s", status, answer.Raw)
	}
	if status, _ := r.Call(r.token, files+"/upload?path=page.html", "other"); status != http.StatusConflict {
		t.Errorf("an upload over a file gave %d", status)
	}
	cut := r.post(files+"/upload?path=page.html&replace=true", 100, "only this")
	_ = cut.CloseWrite()
	if status, _ := r.answerOn(cut); status == http.StatusOK {
		t.Error("part of an upload was taken for the whole")
	}
	if status, _ := r.Call(r.token, files+"/upload?path=../outside", "other"); status == http.StatusOK {
		t.Error("an upload left the workspace")
	}
	if stored, _ := os.ReadFile(r.home.Dir + "/page.html"); string(stored) != page {
		t.Errorf("the file holds %.100q", stored)
	}

	request, _ := http.NewRequest(http.MethodGet, r.Origin+"/api/"+files+"/download?path=page.html", nil)
	request.Header.Set("Authorization", "Bearer "+r.token)
	response, err := r.Client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	got, _ := io.ReadAll(response.Body)
	if string(got) != page || response.Header.Get("Content-Type") != "application/octet-stream" {
		t.Errorf("the download is %d bytes, with %v", len(got), response.Header)
	}
	if status, _ := r.Call(r.token, files+"/download?path=missing", ""); status != http.StatusNotFound {
		t.Errorf("a missing file gave %d", status)
	}
}
