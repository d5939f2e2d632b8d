package design

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/assets/webkit"
	"archipelago-terminal/test/testrig"
)

// reviewPage reviews one page that lies beside the kit, and returns its failures.
func reviewPage(t *testing.T, page []byte, plan Plan, excused ...string) (failures []string) {
	t.Helper()
	t.Parallel()
	testrig.Need(t, "chromium")
	files := webkit.Files()
	files[""] = page
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".css") {
			w.Header().Set("Content-Type", "text/css")
		}
		_, _ = w.Write(files[r.URL.Path[1:]])
	}))
	defer server.Close()
	plan.Without = map[string]string{}
	for _, state := range excused {
		plan.Without[state] = "It is a still page."
	}
	findings, _, err := Review(t.Context(), server.URL+"/", plan, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range findings {
		if f.Level == wire.Failure {
			failures = append(failures, fmt.Sprint(f.Field, " ", f.Message))
		}
	}
	return failures
}

func wantEach(t *testing.T, failures []string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !slices.ContainsFunc(failures, func(f string) bool { return strings.Contains(f, want) }) {
			t.Errorf("no failure has %q", want)
		}
	}
	if t.Failed() || len(failures) != len(wanted) {
		t.Errorf("the failures are:\n%s", strings.Join(failures, "\n"))
	}
}

var calm = []string{"loading", "offline", "denied", "error"}

func TestTheGalleryHasNoFault(t *testing.T) {
	wantEach(t, reviewPage(t, webkit.Files()["gallery.html"], Plan{}, calm...))
}

func TestEachFaultOfLooksIsFound(t *testing.T) {
	const page = `<!doctype html><link rel="stylesheet" href="kit.css"><img src="http://127.0.0.1:1/a.png" hidden>
		<div style="width: 400px">Wide</div> <p style="color: var(--archy-faint)">Dim</p>
		<p class="odd" style="border: 1px solid oklch(0.7 0.2 330)">Odd</p>
		<button class="archy-button" style="min-height: 30px">Small</button>
		<p>A <a href="#">link in a sentence</a> may be small.</p>
		<div style="overflow-x: auto"><div style="width: 2000px">This scrolls by itself.</div></div>
		<p data-state="empty">None</p><p data-state="invalid">Wrong</p><p data-state="success" hidden>Saved</p>
		<script>throw Error("leak")</script>`
	wantEach(t, reviewPage(t, []byte(page), Plan{}, calm...),
		"design.overflow <div> “Wide” reaches past the edge of the page (screen home, at 320, 390 wide)",
		"design.contrast <p> “Dim”", "design.colour <p.odd>", "design.target <button.archy-button> “Small”",
		`design.state No [[screen]] shows the state "success"`, "design.embedded", "design.script", "design.remote")
}

func TestStatesThatAreMissingOrStuckAreFound(t *testing.T) {
	const page = `<!doctype html><link rel="stylesheet" href="kit.css"><script src="embed.js"></script><main></main>
		<script>fetch("api").then((r) => r.ok || Promise.reject()).catch(() =>
			document.querySelector("main").innerHTML =
				"<p data-state=error>Broken <button class=archy-button>Again</button></p>")</script>`
	wantEach(t, reviewPage(t, []byte(page), Plan{Screens: []Screen{{Name: "add", Tap: "Add"}}}, "loading", "denied"),
		`The state "offline" is not shown`, "tries again", `design.screen There is no control that reads "Add"`)
}
