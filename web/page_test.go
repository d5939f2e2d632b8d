package web

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/demo"
	"archipelago-terminal/test/testrig"
)

func TestEveryPlaceOfTheDemoFitsAPhone(t *testing.T) {
	testrig.NeedPage(t)
	t.Setenv("PATH", filepath.Dir(testrig.Build(t, "./cmd/archy"))+":"+os.Getenv("PATH"))
	home, err := demo.Start(t.Context(), true)
	if err != nil {
		t.Fatal(err)
	}
	defer home.Close()
	owner := client.NewOwner(home.Services)
	defer owner.Close()
	status, err := client.Perform[wire.Gateway](t.Context(), owner, "web enable")
	if err != nil {
		t.Fatal(err)
	}

	tab := testrig.NewTab(t)
	tab.Open(status.URLs[0])
	inspect(t, tab, "sign-in", "Passphrase")
	tab.Tap("Passphrase")
	tab.Eval(`document.querySelector("input").focus()`)
	tab.Type(demo.Passphrase + "\r")
	tab.See("Ready for review")
	inspect(t, tab, "home", "allowance")
	tab.Await("document.title", ") Archipelago Terminal")
	tab.Await(`fetch(document.querySelector("link[rel=manifest]").href).then((r) => r.text())`, `"standalone"`)

	tab.Resize(1440, 900)
	tab.Await(findMisfits+`.then((misfits) => misfits.join() || "all fits")`, "all fits")
	tab.Resize(390, 844)

	tab.Tap("Usage")
	inspect(t, tab, "usage", "By workspace")
	tab.Tap("Month")
	tab.Await(`document.querySelectorAll(".plot > div").length >= 30`, "true")
	tab.Tap("Settings")
	tab.See("free of")
	inspect(t, tab, "settings", "Connect a phone")

	tab.Tap("Sessions")
	inspect(t, tab, "sessions", "Its folder is missing")
	tab.Tap("Its folder is missing")
	tab.Tap("Find workspace")
	inspect(t, tab, "folders", "Work")
	tab.Tap("Cancel")
	tab.Tap("Back")

	tab.Tap("Runs")
	inspect(t, tab, "runs", "Landed")
	tab.Tap("Ready for review")
	inspect(t, tab, "run", "Approve")
	tab.Await(`document.querySelectorAll(".prose h3").length > 0`, "true")
	tab.Tap("Details")
	tab.Do(chromedp.Reload())
	inspect(t, tab, "run-details", "~/Work/tides")
	tab.Tap("Product")
	inspect(t, tab, "run-phase", "Approved automatically")
	tab.Await(`document.querySelectorAll("dialog .prose h3").length > 0`, "true")
	tab.Tap("Close")

	tab.Back()
	tab.See("New run")
	if address := tab.Eval("location.hash"); !strings.HasSuffix(address, "/runs") {
		t.Errorf("Back led to %s, and not out of the run", address)
	}
	tab.Tap("Translate the page")
	tab.Tap("Watch live")
	tab.See("Found 14 phrases")
}
