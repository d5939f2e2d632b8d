package e2e

import (
	"errors"
	"image"
	"image/color"
	"slices"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// A page that is one field, and stores what is done to it.
const markedPage = `<!doctype html><input><script src="typed.js"></script>`
const markedScript = `document.querySelector("input").style.cssText = "width: 90vw; height: 90vh"
const headers = {"Content-Type": "application/json"}
const store = (title) => fetch("api/items", {method: "POST", headers, body: JSON.stringify({title})})
document.body.style.height = "200vh"
onscroll = () => store("scrolled")
onkeyup = (e) => e.key == "Enter" && store(e.target.value + innerWidth)`

func TestAnAppIsBuiltCheckedAndPreviewedByTouch(t *testing.T) {
	d := newDesk(t)
	testrig.Need(t, "chromium")
	model := d.home.InstallCodex()
	d.must(d.home.Owner().SetPassphrase(t.Context(), "open the harbour"))
	d.open("--kiosk", "--size", "1440x900")
	d.Find("Sign in")
	d.Type("open the harbour\n")
	d.Tap("Build an app")
	d.Tap("The app's name")
	d.Type("Tide table\nHigh water, by harbour")
	d.Tap("Plain")
	d.fits("new-app", "Vue suits most apps")
	d.Tap("Build it")

	// The missing sign-in is offered in place, and leads back.
	d.Tap("Sign in to Codex")
	d.Tap("With an API key")
	d.Tap("API key")
	d.Type("sk-fake\n")
	d.Tap("Open the agent")
	d.Read("trust")
	testrig.Eventually(t, func() error {
		d.Key("Return") // Codex drops a key that comes too soon.
		return model.Heard("High water, by harbour", "# Building an Archipelago app")
	})

	d.home.Write("Work/tide-table/public/index.html", markedPage)
	d.home.Write("Work/tide-table/public/typed.js", markedScript)
	const commands = "[commands]\ntest = ['true']\nserve = ['node', 'server/main.js', 'public']\n"
	const without = "[without]\nloading = 'a'\noffline = 'a'\ndenied = 'a'\nerror = 'a'\n"
	d.home.Write("Work/tide-table/"+wire.ProjectFile, commands+without)
	d.Tap("Preview the app")
	if back, phone := d.Find("Back"), d.Find("Phone"); back.Y != phone.Y {
		t.Errorf("the bar's buttons are out of line, at %v and %v", back, phone)
	}
	d.Tap("Phone")
	middle := image.Pt(750, 300)
	d.waitForColour(pixelAt(middle), color.RGBA{R: 255, G: 255, B: 255}, true)
	d.Touch(middle)
	d.Find("Space")
	d.Spell("ebb")
	d.Screenshot("preview")
	d.Tap("Enter")
	const stored = "Work/tide-table/.archy/data/data.json"
	d.waitForFile(stored, containing("ebb390"))
	// A drag scrolls, and a physical keyboard types too.
	d.Touch(middle, middle.Sub(image.Pt(0, 60)), middle.Sub(image.Pt(0, 120)))
	d.waitForFile(stored, containing("scrolled"))
	d.Type("flow\n")
	d.waitForFile(stored, containing("ebbflow390"))
	d.fits("preview", "Desktop")
	d.Tap("Back")

	d.Tap("Check the app")
	d.See("Checking")
	d.fits("app", "Screen “home”, 1 of 2")
	d.See(`No [[screen]] shows the state "empty"`)
	testrig.Eventually(t, func() error {
		if slices.ContainsFunc(d.home.Processes(), func(p proc.Process) bool { return p.Name == "chromium" }) {
			return errors.New("a browser is still running")
		}
		return nil
	})
	d.Tap("Install…")
	d.Tap("user@node.local")
	d.Type("not a login\n")
	d.Read("is not an SSH login")
	d.Tap("Close")
	d.Tap("All apps")
	d.fits("apps", "Did not pass")
}
