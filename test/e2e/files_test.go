package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/test/testrig"
)

// A page that is one button, which must not get the tap that chooses it.
const (
	brokenPage   = `<!doctype html><button id="tide">High water</button><script src="broken.js"></script>`
	brokenScript = `tide.style.cssText = "width: 95vw; height: 95vh; background: rgb(255, 255, 255)"
tide.onclick = () => console.error("it was clicked")
console.error("no harbour", 7)
harbours.sort()`
)

// savePicture writes a PNG of noise, which no other equals, with the marker's colour in its middle.
func (d *desk) savePicture(name string, side int) string {
	pixels := image.NewRGBA(image.Rect(0, 0, side, side))
	random := rand.New(rand.NewPCG(uint64(side), 0))
	for y := range side {
		for x := range side {
			pixels.Set(x, y, color.RGBA{uint8(random.Int()), uint8(random.Int()), uint8(random.Int()), 255})
			if image.Pt(x, y).In(pixels.Rect.Inset(side / 3)) {
				pixels.Set(x, y, color.RGBA{marker.R, marker.G, marker.B, 255})
			}
		}
	}
	var encoded bytes.Buffer
	d.must(png.Encode(&encoded, pixels))
	d.home.Write(name, encoded.String())
	return encoded.String()
}

// inRequest is how a picture starts in a request to the model.
func inRequest(picture string) string {
	return base64.StdEncoding.EncodeToString([]byte(picture[:300]))
}

// awaitListening waits until a session's agent is ready for a prompt.
func (d *desk) awaitListening(session string) {
	d.t.Helper()
	testrig.Eventually(d.t, func() error {
		chat, err := d.helper().Chat(d.t.Context(), wire.ChatRequest{Session: session})
		if err == nil && (chat.Closed != "" || chat.Working) {
			screen, _ := d.helper().Capture(d.t.Context(), session)
			return fmt.Errorf("the chat is %+v, and the terminal shows:\n%s", chat, screen)
		}
		return err
	})
}

func TestCodexIsHandedFilesAPreviewAndASelection(t *testing.T) {
	d := newDesk(t)
	testrig.Need(t, "chromium")
	model := d.home.InstallCodex()
	d.home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}`)
	app := d.home.NewApp("tides", "plain")
	d.home.Write("Work/tides/public/index.html", brokenPage)
	d.home.Write("Work/tides/public/broken.js", brokenScript)
	d.home.Write("Work/tides/"+wire.ProjectFile, "[commands]\nserve = ['node', 'server/main.js', 'public']\n")
	chart := d.savePicture("Work/tides/chart.png", 90)
	settings := d.waitForFile(".codex/config.toml", containing(""))
	d.home.Write(".codex/config.toml", fmt.Sprintf("%s\n[projects.%q]\ntrust_level = 'trusted'\n", settings, app))
	agent := d.create(wire.NewSession{Name: "agent", Dir: app, Program: []string{"bash", "-lic", "codex"}})
	d.create(wire.NewSession{Name: "build", Dir: app, Program: []string{"sh", "-c", "echo ebbing; exec cat"}})
	d.waitForSession("build", func(s wire.Session) bool { return s.Command == "cat" })
	d.awaitListening(agent.ID)
	d.open("--session", agent.ID, "--size", "1280x800")
	send := func(heard ...string) {
		t.Helper()
		d.awaitListening(agent.ID)
		d.Tap("Send")
		testrig.Eventually(t, func() error { return model.Heard(heard...) })
	}

	d.Tap("Files")
	d.Tap("chart.png")
	d.waitForColour(image.Rect(400, 100, 1280, 400), marker, true)
	d.See("90 × 90")
	d.Screenshot("files")
	d.Tap("Save a copy")
	d.waitForFile("Downloads/chart.png", is(chart))
	d.Tap("Attach to the prompt")
	send("input_image", inRequest(chart))

	d.Tap("Preview the app")
	middle := image.Pt(700, 400)
	d.waitForColour(image.Rect(600, 300, 800, 500), color.RGBA{R: 255, G: 255, B: 255}, true)
	d.Tap("Show the agent")
	d.See("Tap the part that you mean")
	d.Touch(middle)
	d.Find("Remove preview.jpeg")
	d.Screenshot("report")
	send("data:image/jpeg;base64,", "button#tide", "High water", "no harbour 7", "harbours is not defined")
	if model.Heard("it was clicked") == nil {
		t.Error("the page got the tap that chose its button")
	}

	// A selection in another session of the workspace goes to this agent too.
	d.Tap("Switch session")
	d.Tap(words.Dotted("build", "cat"))
	d.hold(d.Read("ebbing").Cell(2, 0))
	d.Tap("Ask the agent")
	d.SeeNo("Ask the agent")
	send("> ebbing")

	// The pasted image is too large for one message of X's.
	pasted := d.savePicture("pasted.png", 700)
	copier := d.display.Command("xclip", "-quiet", "-selection", "clipboard", "-t", "image/png", d.path("pasted.png"))
	testrig.Start(t, copier, syscall.SIGKILL)
	testrig.Eventually(t, func() error {
		return d.display.Command("xclip", "-o", "-selection", "clipboard", "-t", "TARGETS").Run()
	})
	d.Tap("Prompt")
	d.Key("ctrl+v")
	d.Find("Remove pasted.png")
	dropped := d.savePicture("my photo #1.png", 60)
	d.Drop(d.path("my photo #1.png"))
	d.Find("Remove my-photo-1.png")
	send(inRequest(pasted), inRequest(dropped))

	d.Tap("Files")
	d.Tap("Upload")
	d.Tap("my photo #1.png")
	d.waitForFile("Work/tides/my photo #1.png", is(dropped))
	litter, _ := filepath.Glob(app + "/*.[jp]*g")
	if got := strings.ReplaceAll(strings.Join(litter, ", "), app+"/", ""); got != "chart.png, my photo #1.png" {
		t.Errorf("the workspace has the images %s", got)
	}
}
