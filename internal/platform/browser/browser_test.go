package browser_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"archipelago-terminal/internal/platform/browser"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

func TestOnlyThePageIsRendered(t *testing.T) {
	testrig.Need(t, "chromium")
	profile := t.TempDir()
	tab, stop, err := browser.Start(t.Context(), chromedp.UserDataDir(profile))
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	if err := chromedp.Do(tab, chromedp.Navigate("data:text/html,tide")); err != nil {
		t.Fatal(err)
	}
	var ofPages, ofToolbar int
	for _, p := range proc.All() {
		args := strings.Join(p.Args(), " ")
		if !strings.Contains(args, profile) {
			continue
		} else if strings.Contains(args, "--top-chrome-webui") {
			ofToolbar++
		} else if strings.Contains(args, "--type=renderer") {
			ofPages++
		}
	}
	if ofPages == 0 || ofToolbar > 0 {
		t.Errorf("%d processes render pages, and %d a toolbar that nobody sees", ofPages, ofToolbar)
	}
}
