package testrig

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"archipelago-terminal/internal/platform/browser"
)

// Tab is a page in real Chromium, with a touch screen. A thrown error or a breach of its content policy fails the test.
type Tab struct {
	Page
	Context context.Context

	choosers chan cdp.BackendNodeID // The file inputs that the page has opened.
}

// NewTab opens a tab that accepts any certificate, and shares no storage with any other.
func NewTab(t testing.TB) *Tab {
	t.Helper()
	Need(t, "chromium")
	t.Cleanup(KeepChromium())
	first, err := chromium.start()
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := chromedp.NewContext(first, chromedp.WithNewBrowserContext())
	return watchTab(ctx, t, stop)
}

// Sibling opens another tab of the same browser, which shares its sign-in.
func (b *Tab) Sibling() *Tab {
	b.t.Helper()
	ctx, stop := chromedp.NewContext(b.Context)
	return watchTab(ctx, b.t, stop)
}

func watchTab(ctx context.Context, t testing.TB, stop func()) *Tab {
	t.Helper()
	tab := &Tab{Context: ctx, choosers: make(chan cdp.BackendNodeID, 1)}
	tab.Page = Page{t, tab}
	t.Cleanup(func() {
		if t.Failed() {
			tab.Screenshot("failure-" + t.Name())
			t.Logf("the page showed %.2000q", tab.Eval(pageText))
		}
		stop()
	})
	tab.must(chromedp.Do(ctx))
	tab.must(chromedp.Listen(ctx, tab.hear))
	// Each tab then acts as if it were in front.
	Command(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	// Without fades and spinners, nothing is measured halfway, and far fewer frames are drawn.
	stillness := []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}
	Command(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: stillness})
	tab.Resize(390, 844)
	return tab
}

func (b *Tab) hear(event any) {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		b.t.Errorf("the page threw: %v", &chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails})
	case *log.EventEntryAdded:
		if strings.Contains(e.Entry.Text, "Content Security Policy") {
			b.t.Errorf("the page logged: %.120s, at %s:%v", e.Entry.Text, e.Entry.URL, e.Entry.LineNumber)
		}
	case *page.EventFileChooserOpened:
		b.choosers <- e.BackendNodeID
	}
}

// Command sends one command of Chromium's protocol, and fails the test if that does.
func Command[Params, Result any](b *Tab, command cdp.Command[Params, Result], params Params) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.Context, 2*patience)
	defer cancel()
	_, err := chromedp.Call(ctx, command, params)
	b.must(err)
}

// Do runs actions, and fails the test if one does.
func (b *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.must(b.do(actions...))
}

func (b *Tab) do(actions ...chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(b.Context, 2*patience)
	defer cancel()
	return chromedp.Do(ctx, actions...)
}

func (b *Tab) evaluate(script string) (string, error) {
	ctx, cancel := context.WithTimeout(b.Context, 2*patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
}

func (b *Tab) tapAt(x, y float64) error { return b.do(chromedp.TapXY(x, y)) }

func (b *Tab) press(keys string) error { return b.do(browser.Type(keys)) }

// Open loads an address. Use Go for one that differs from the present one only after the #.
func (b *Tab) Open(url string) {
	b.t.Helper()
	b.Do(chromedp.Navigate(url))
}

// Resize gives the page another size.
func (b *Tab) Resize(width, height int64) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(width, height, chromedp.EmulateTouch, chromedp.EmulateMobile))
}

func (b *Tab) touch(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
	b.t.Helper()
	points = append([]*input.TouchPoint{}, points...) // The protocol wants a list, even an empty one.
	Command(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
}

// SwipeDown draws a finger 120 pixels down the middle of the page.
func (b *Tab) SwipeDown() {
	b.t.Helper()
	b.touch("touchStart", &input.TouchPoint{X: 150, Y: 200})
	b.touch("touchMove", &input.TouchPoint{X: 150, Y: 260})
	b.touch("touchMove", &input.TouchPoint{X: 150, Y: 320})
	// The finger comes to rest. Chromium would otherwise spend the next tap on stopping a fling.
	b.Eval("new Promise((rested) => setTimeout(rested, 150))")
	b.touch("touchEnd")
}

// Hold keeps a finger on a control until meanwhile returns.
func (b *Tab) Hold(name string, meanwhile func()) {
	b.t.Helper()
	var x, y float64
	Eventually(b.t, func() (err error) {
		x, y, err = b.point(fmt.Sprintf("finger.locate(() => finger.findControl(%s))", quote(name)))
		return err
	})
	b.touch("touchStart", &input.TouchPoint{X: x, Y: y})
	meanwhile()
	b.touch("touchEnd")
}

// ChooseFile taps a control that opens the camera or the file picker, and gives that a file.
func (b *Tab) ChooseFile(name, file string) {
	b.t.Helper()
	Command(b, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	b.Tap(name)
	Eventually(b.t, func() error {
		if len(b.choosers) == 0 {
			return fmt.Errorf("%q opened no picker", name)
		}
		return nil
	})
	Command(b, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{file}, BackendNodeID: <-b.choosers})
}

// AllowClipboard lets the page read and write the clipboard, which all tabs share.
func (b *Tab) AllowClipboard() {
	b.t.Helper()
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		_, err := chromedp.CallBrowser(b.Context, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
			Permission:       &cdpbrowser.PermissionDescriptor{Name: name},
			Setting:          "granted",
			BrowserContextID: chromedp.FromContext(b.Context).BrowserContextID,
		})
		b.must(err)
	}
}

// DownloadTo has the browser save files in a folder, without asking.
func (b *Tab) DownloadTo(folder string) {
	b.t.Helper()
	_, err := chromedp.CallBrowser(b.Context, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior:         "allow",
		DownloadPath:     folder,
		BrowserContextID: chromedp.FromContext(b.Context).BrowserContextID,
	})
	b.must(err)
}

// Screenshot keeps a picture, if ARCHY_SCREENSHOTS names a folder.
func (b *Tab) Screenshot(name string) {
	if folder := os.Getenv(screenshotsVariable); folder != "" {
		picture, _ := chromedp.Run(b.Context, chromedp.CaptureScreenshot())
		_ = os.WriteFile(filepath.Join(folder, "web-"+name+".png"), picture, 0o600) // It is only for looking at.
	}
}
