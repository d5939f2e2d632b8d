package design

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

//go:embed probe.js
var probe string

// patience is how long a page has to show what is awaited.
const patience = 4 * time.Second

// weather is what happens to the page's calls to its server: an HTTP status, or one of these.
type weather int

const (
	fair weather = iota
	held
	cut
)

// tab is the app in Chromium, with every request passing through us. After a failure its methods do nothing.
type tab struct {
	ctx    context.Context
	origin string
	err    error

	mu      sync.Mutex // Covers the rest.
	weather weather
	events  []fault // Seen since the last were taken.
}

func openTab(ctx context.Context, origin string) *tab {
	t := &tab{ctx: ctx, origin: origin}
	t.err = chromedp.Listen(ctx, func(event any) {
		t.mu.Lock()
		defer t.mu.Unlock()
		switch e := event.(type) {
		case *fetch.EventRequestPaused:
			t.intercept(e)
		case *runtime.EventExceptionThrown:
			said, _, _ := strings.Cut((&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error(), "\n")
			t.events = append(t.events, fault{"script", fmt.Sprintf("The page throws: %.200s", said)})
		case *page.EventJavascriptDialogOpening:
			t.events = append(t.events, fault{"script", "The page opens one of the browser's own dialogs"})
			accept := page.HandleJavaScriptDialogParams{Accept: true}
			//nolint:errcheck // A stuck page fails the next step.
			go chromedp.Call(ctx, page.HandleJavaScriptDialog, accept)
		}
	})
	t.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		if _, err := chromedp.Call(ctx, fetch.Enable, fetch.EnableParams{}); err != nil {
			return err
		}
		script := page.AddScriptToEvaluateOnNewDocumentParams{Source: probe}
		_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, script)
		return err
	}))
	return t
}

// intercept answers on another goroutine, since the caller's reads the browser. t.mu is held.
func (t *tab) intercept(e *fetch.EventRequestPaused) {
	outcome := t.weather
	if !strings.HasPrefix(e.Request.URL, t.origin) {
		outcome = cut
		message := fmt.Sprintf("The page loads %.80s from another host", e.Request.URL)
		t.events = append(t.events, fault{"remote", message})
	} else if e.ResourceType != network.ResourceTypeXHR && e.ResourceType != network.ResourceTypeFetch {
		outcome = fair
	}
	// A request that the page has abandoned cannot be answered, and need not be.
	go func() {
		switch outcome {
		case held:
		case fair:
			_, _ = chromedp.Call(t.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		case cut:
			_, _ = chromedp.Call(t.ctx, fetch.FailRequest, fetch.FailRequestParams{
				RequestID: e.RequestID, ErrorReason: network.ErrorReasonInternetDisconnected,
			})
		default:
			_, _ = chromedp.Call(t.ctx, fetch.FulfillRequest, fetch.FulfillRequestParams{
				RequestID: e.RequestID, ResponseCode: int64(outcome), Body: []byte(http.StatusText(int(outcome))),
			})
		}
	}()
}

func (t *tab) setWeather(w weather) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.weather = w
}

func (t *tab) takeEvents() (events []fault) {
	t.mu.Lock()
	defer t.mu.Unlock()
	events, t.events = t.events, nil
	return events
}

func run[T any](t *tab, action chromedp.Action[T]) (result T) {
	if t.err == nil {
		ctx, cancel := context.WithTimeout(t.ctx, 8*patience)
		defer cancel()
		result, t.err = chromedp.Run(ctx, action)
	}
	return result
}

func (t *tab) do(action chromedp.Action[chromedp.Void]) { run(t, action) }

// open loads a path afresh, even if only its fragment differs.
func (t *tab) open(path string) {
	t.do(chromedp.Steps(chromedp.Navigate("about:blank"), chromedp.Navigate(t.origin+strings.TrimPrefix(path, "/"))))
}

// ask calls one of the probe's functions. It tries again if the page was being replaced.
func ask[T any](t *tab, function string, args ...any) (result T) {
	list, _ := json.Marshal(append([]any{}, args...)) // Only strings and numbers are passed.
	for tries := 0; t.err == nil; tries++ {
		call := fmt.Sprintf("archyProbe.%s(...%s)", function, list)
		result = run(t, chromedp.Evaluate[T](call, chromedp.EvalAwaitPromise))
		if t.err == nil || tries == 3 || t.ctx.Err() != nil || strings.Contains(t.err.Error(), "deadline") {
			break
		}
		t.err = nil
		time.Sleep(200 * time.Millisecond)
	}
	return result
}

// await reports whether something came true in time.
func (t *tab) await(holds func() bool) bool {
	for began := time.Now(); t.err == nil && time.Since(began) < patience; time.Sleep(40 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// screenshot pictures the whole page as PNG.
func (t *tab) screenshot() []byte {
	return run(t, func(ctx context.Context, _ *chromedp.Target) ([]byte, error) {
		whole := page.CaptureScreenshotParams{CaptureBeyondViewport: new(true), OptimizeForSpeed: new(true)}
		shot, err := chromedp.Call(ctx, page.CaptureScreenshot, whole)
		return shot.Data, err
	})
}
