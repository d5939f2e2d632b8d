package testrig

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"archipelago-terminal/internal/platform/browser"
)

// Tab is a page in real Chromium, with a touch screen. A thrown error or a breach of its content policy fails the test.
type Tab struct {
	Context context.Context
	t       testing.TB
}

// NewTab starts a browser that accepts any certificate.
func NewTab(t testing.TB) *Tab {
	t.Helper()
	Need(t, "chromium")
	ctx, stop, err := browser.Start(context.Background(), chromedp.IgnoreCertErrors)
	if err != nil {
		t.Fatal(err)
	}
	tab := &Tab{ctx, t}
	t.Cleanup(func() {
		if t.Failed() {
			text, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.innerText"))
			t.Logf("the page showed %.2000q", text)
		}
		stop()
	})
	err = chromedp.Listen(ctx, func(event any) {
		if e, thrown := event.(*runtime.EventExceptionThrown); thrown {
			t.Errorf("the page threw: %v", &chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails})
		}
		e, logged := event.(*log.EventEntryAdded)
		if logged && strings.Contains(e.Entry.Text, "Content Security Policy") {
			t.Errorf("the page logged: %.120s, at %s:%v", e.Entry.Text, e.Entry.URL, e.Entry.LineNumber)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	tab.Resize(768, 1024)
	return tab
}

// Do runs actions, and fails the test if one does.
func (b *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.Context, 2*patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// Open loads an address.
func (b *Tab) Open(url string) { b.t.Helper(); b.Do(chromedp.Navigate(url)) }

// Resize gives the page another size.
func (b *Tab) Resize(width, height int64) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(width, height, chromedp.EmulateTouch, chromedp.EmulateMobile))
}

// Eval returns an expression's value as text, or what it threw.
func (b *Tab) Eval(expression string) string {
	ctx, cancel := context.WithTimeout(b.Context, 2*patience)
	defer cancel()
	script := "(async () => String(await (" + expression + ")))()"
	value, err := chromedp.Run(ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	if err != nil {
		return "threw " + err.Error()
	}
	return value
}

// Await waits until an expression's value holds some text.
func (b *Tab) Await(expression, text string) {
	b.t.Helper()
	Eventually(b.t, func() error {
		if got := b.Eval(expression); !strings.Contains(got, text) {
			return fmt.Errorf("%s is %.300q, want %q", expression, got, text)
		}
		return nil
	})
}

// See waits for text on the page.
func (b *Tab) See(text string) {
	b.t.Helper()
	b.Await(`document.body.innerText.replaceAll("\u00a0", " ")`, text)
}

// findControl waits two frames, since a control that is about to move would be missed.
const findControl = `(async (name) => {
	const controls = [...(document.querySelector(":modal") ?? document).querySelectorAll("a, button, label")]
	const control = controls.find((e) => e.checkVisibility() && (e.ariaLabel ?? e.innerText).trim().startsWith(name))
	control.scrollIntoView({block: "nearest", inline: "nearest"})
	const before = control.getBoundingClientRect()
	await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))
	const {x, y, width, height} = control.getBoundingClientRect()
	if (x != before.x || y != before.y) return "moving"
	const middle = [x + width / 2, y + height / 2]
	return control.contains(document.elementFromPoint(...middle)) ? middle : "covered"
})(%s)`

// Tap touches the control whose name begins so.
func (b *Tab) Tap(name string) {
	b.t.Helper()
	quoted, _ := json.Marshal(name)
	var x, y float64
	Eventually(b.t, func() error {
		place := b.Eval(fmt.Sprintf(findControl, quoted))
		if _, err := fmt.Sscanf(place, "%g,%g", &x, &y); err != nil {
			return fmt.Errorf("the control %q cannot be tapped: %.100s", name, place)
		}
		return nil
	})
	b.Do(chromedp.TapXY(x, y))
}

// Type sends keys to whatever has the focus.
func (b *Tab) Type(text string) { b.t.Helper(); b.Do(browser.Type(text)) }

// Screenshot keeps a picture, if ARCHY_SCREENSHOTS names a folder.
func (b *Tab) Screenshot(name string) {
	if folder := os.Getenv(screenshotsVariable); folder != "" {
		picture, _ := chromedp.Run(b.Context, chromedp.CaptureScreenshot())
		_ = os.WriteFile(filepath.Join(folder, "web-"+name+".png"), picture, 0o600) // It is only for looking at.
	}
}
