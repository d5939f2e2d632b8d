package testrig

import (
	"context"
	"sync"

	"github.com/chromedp/chromedp"

	"archipelago-terminal/internal/platform/browser"
)

// chromium is the one browser of a test process. It runs from the first tab until its last user has gone.
var chromium sharedBrowser

type sharedBrowser struct {
	mu    sync.Mutex
	users int
	first context.Context // Its first tab, or nil while it is not running.
	stop  func()
}

// KeepChromium keeps the browser, once a test has started it, until release is called.
// A TestMain can so save each later test the cost of starting one.
func KeepChromium() (release func()) {
	chromium.mu.Lock()
	defer chromium.mu.Unlock()
	chromium.users++
	return chromium.release
}

func (b *sharedBrowser) release() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.users--
	if b.users == 0 && b.first != nil {
		b.stop()
		b.first = nil
	}
}

func (b *sharedBrowser) start() (first context.Context, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.first == nil {
		b.first, b.stop, err = browser.Start(context.Background(), chromedp.IgnoreCertErrors)
	}
	return b.first, err
}
