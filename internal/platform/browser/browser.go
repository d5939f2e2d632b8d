// Package browser starts a headless Chromium with a throwaway profile. It is driven through a pipe,
// so it opens no port.
package browser

import (
	"context"
	"os"
	"os/exec"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"
)

// Variable names the browser, where it is not one of the usual ones on PATH.
const Variable = "ARCHY_CHROMIUM"

// Even headless, Chromium renders parts of its toolbar as pages, which costs more than an app's own page.
const unusedFeatures = "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton,InitialWebUI"

// Find returns the browser's path.
func Find() (string, error) {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	if chosen := os.Getenv(Variable); chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", wire.Errorf(wire.NotFound, "Chromium is not installed. "+
		"Run `sudo apt install chromium` from your own login, or name another build in %s.", Variable)
}

// Start returns the context of a blank tab. stop ends the browser and removes its profile.
func Start(ctx context.Context, extra ...chromedp.ExecAllocatorOption) (tab context.Context, stop func(), err error) {
	path, err := Find()
	if err != nil {
		return nil, nil, err
	}
	// Whatever its profile, Chromium keeps crash reports and certificates in the home.
	home, err := os.MkdirTemp("", "archy-browser-")
	if err != nil {
		return nil, nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.Env("XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-features", unusedFeatures),
	)
	ctx, end := chromedp.NewExecAllocator(ctx, append(options, extra...)...)
	stop = func() {
		end()
		os.RemoveAll(home)
	}
	tab, _ = chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {}))
	if err := chromedp.Do(tab); err != nil {
		stop()
		return nil, nil, wire.Errorf(wire.Failed, "Chromium could not start (%s). "+
			"Inside an agent's sandbox, ask to run this outside it.", child.LastLine(err.Error()))
	}
	return tab, stop, nil
}

// Type presses keys as a keyboard does. chromedp's own action sends each character apart from its key,
// so a page that handles the key would get it twice.
func Type(keys string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		for _, key := range keys {
			events := kb.Encode(key)
			if len(events) == 3 {
				events[0].Text, events[1] = events[1].Text, events[2]
			}
			for _, event := range events[:2] {
				if _, err := chromedp.Call(ctx, input.DispatchKeyEvent, *event); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
