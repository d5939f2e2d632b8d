package e2e

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/assets"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/test/testrig"
)

func (d *desk) land(at image.Point) { d.Run("xdotool", "mousemove", at.X, at.Y, "mousedown", 1) }

func (d *desk) lift() { d.Run("xdotool", "mouseup", 1) }

// hold makes a long press. It waits in steps that the window must answer, so time in which the
// window is stalled does not count.
func (d *desk) hold(at image.Point) {
	d.land(at)
	for range 10 {
		d.Look()
		time.Sleep(100 * time.Millisecond)
	}
	d.lift()
}

func TestAFingerAloneUnlocksStartsASessionAndMakesAFile(t *testing.T) {
	d := newDesk(t)
	d.openKiosk()
	d.Tap("Sign in")
	d.Spell(passphrase + "\n")
	d.Tap("Terminal")
	d.Read("$")
	d.Spell("echo Hi $$ > made\n")
	d.waitForFile("Work/made", is(fmt.Sprintln("Hi", *d.sessions()[0].PID)))
}

func TestFourTapsLeadFromTheLockToAFirstPrompt(t *testing.T) {
	d := newDesk(t)
	model := d.home.InstallCodex()
	d.home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"first"}`)
	d.openKiosk("--size", "800x480")
	d.Tap("Sign in")
	d.Spell(passphrase)
	d.Tap("Unlock")
	d.Tap("What should the agent do?")
	d.Spell("ebb")
	d.Tap("Go")
	d.waitForSelected("Chat", true)
	d.See(testrig.ModelAnswer)
	d.must(model.Heard(`"ebb"`))
}

// openRecorder shows a session that records its input, above the on-screen keyboard.
func (d *desk) openRecorder(size string) {
	d.create(wire.NewSession{Name: "keys", Program: []string{"bash", "-c", recordInput("")}})
	d.open("--session", "keys", "--size", size)
	rows := d.Read("recording").Grid.Y
	d.Tap("Keyboard")
	d.waitForGrid(func(grid image.Point) bool { return grid.Y < rows })
}

func TestKeyStripLatchesLocksAndRepeats(t *testing.T) {
	d := newDesk(t)
	d.openRecorder("1280x800")
	for _, key := range []string{"Esc", "Tab", "Ctrl+C", "Ctrl", "a", "a", "Alt", "x", "Newline", "|", "Up"} {
		d.Tap(key)
	}
	want := "\x1b\t\x03\x01a\x1bx\n|\x1b[A"
	d.waitForFile("input", is(want))

	d.hold(d.Find("Ctrl"))
	d.Screenshot("locked")
	d.Spell("ae")
	d.Tap("Ctrl locked")
	d.Spell("e")
	want += "\x01\x05e"
	d.waitForFile("input", is(want))

	d.land(d.Find("Backspace"))
	d.waitForFile("input", endsWith("\x7f\x7f\x7f"))
	d.lift()
	d.Spell("k")
	d.waitForFile("input", func(got string) bool {
		return strings.HasPrefix(got, want+"\x7f\x7f\x7f") && strings.TrimLeft(got[len(want):], "\x7f") == "k"
	})
	if view := d.Look(); view.Focus() != "terminal" || view.Terminal.Cells.Max.Y > view.Control("Esc").Bounds.Min.Y {
		t.Errorf("the focus is on %q, and the cells %v reach under the keys", view.Focus(), view.Terminal.Cells)
	}

	d.Type("p")
	d.SeeNo("Hide keyboard")
	d.waitForFile("input", endsWith("kp"))
}

func TestALockedModifierStaysWithItsProgram(t *testing.T) {
	d := newDesk(t)
	d.runScript("other", `stty raw -echo; printf second; exec cat > ~/other`)
	d.openRecorder("1280x800")
	lockCtrl := func() {
		d.hold(d.Find("Ctrl"))
		d.Find("Ctrl locked")
	}
	lockCtrl()
	d.Tap("Switch session")
	d.See("other")
	names := d.Look().Names()
	d.Tap(names[slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "other") })])
	d.Read("second")
	d.Spell("d")
	d.waitForFile("other", is("d"))

	lockCtrl()
	d.changePanes("Split right")
	screen := d.Read("│")
	d.SeeNo("Ctrl locked")
	lockCtrl()
	d.Touch(screen.Cell(2, 2))
	d.SeeNo("Ctrl locked")
	d.Spell("e")
	d.waitForFile("other", is("de"))
}

func TestAFingerTypesAccentsMovesTheCaretAndTakesASuggestion(t *testing.T) {
	d := newDesk(t)
	d.home.Write("Work/tide table", "high water\n")
	d.must(d.helper().SetComfort(t.Context(), wire.Comfort{KeyboardLayout: "de"}))
	d.create(wire.NewSession{Name: "keys"})
	d.open("--session", "keys", "--size", "320x568")
	d.Read("$")
	d.Tap("Keyboard")
	d.Spell("cp ti")
	d.Read("$ cp ti")
	d.Tap("tide table")
	d.Read(`cp tide\ table`)
	d.Spell("Zä")

	d.land(d.Find("e"))
	d.See("é")
	d.Screenshot("accents")
	d.lift()
	d.Read("Zä3")
	space := d.Find("Space")
	d.Touch(space, space.Sub(image.Pt(12, 0)), space.Sub(image.Pt(26, 0)))
	d.Spell("x\n")
	d.waitForFile("Work/Zxä3", is("high water\n"))
}

func TestKeyboardLeavesAFieldInViewOnASmallPanel(t *testing.T) {
	d := newDesk(t)
	d.must(d.helper().SetComfort(t.Context(), wire.Comfort{TouchKeyboard: new(true)}))
	d.open("--size", "320x568")
	d.Tap("New session")
	d.waitForFocus("Named after its folder")
	d.SeeNo("Hide keyboard") // It would hide most of the form.
	d.Tap("Workspace folder")
	d.Spell("/ab")
	d.Tap("Backspace")
	d.Wait(func(view inspect.Window) error {
		field := view.Control("Workspace folder")
		inView := field.Value == "~/Work/a" && field.Focused && field.Bounds.In(field.View)
		if !inView || field.View.Max.Y > view.Control("q").Bounds.Min.Y {
			return fmt.Errorf("the field is %+v", field)
		}
		return nil
	})
}

func TestHandlesWidenAFingersSelection(t *testing.T) {
	d := newDesk(t)
	d.openBare(`seq 8; echo 'alpha beta gamma delta'; ` + recordInput(""))
	screen := d.Read("recording")
	x, y := screen.Locate("beta")
	d.hold(screen.Cell(x+1, y))
	d.See("Paste")
	below := image.Pt(-4, 17) // From the middle of the cell after the selection to the knob under its edge.
	knob := screen.Cell(x+len("beta"), y).Add(below)
	d.waitForColour(pixelAt(knob), color.RGBA{R: 0xf7, G: 0x93, B: 0x1a}, true)
	d.waitForColour(d.Look().Control("Paste").Bounds, color.RGBA(assets.Tokens.Color.Menu), true)
	d.Screenshot("handles")
	to := screen.Cell(x+len("beta gamma"), y).Add(below)
	d.Touch(knob.Add(image.Pt(0, 10)), knob.Add(image.Pt(20, 10)), to.Add(image.Pt(0, 10)))
	d.Tap("Copy")
	d.WaitForClipboard("beta gamma")

	d.hold(screen.Cell(40, 20))
	d.Tap("Paste")
	d.waitForFile("input", is("beta gamma"))
}

func pageOffset(view inspect.Window) float32 {
	scroller := slices.IndexFunc(view.Items, func(item inspect.Item) bool { return item.Kind == inspect.Scroller })
	return view.Items[scroller].Offset
}

func TestListsFlingUnlessMotionIsReducedAndAWobblingTapCounts(t *testing.T) {
	d := newDesk(t)
	d.open("--screen", "settings", "--size", "390x844")
	at := d.Find("Reduce motion")
	d.Touch(at, at.Add(image.Pt(3, 4)), at.Add(image.Pt(-2, 7)))
	d.waitForSelected("Reduce motion", true)

	const swiped = 200
	swipeFromTheTop := func() float32 {
		d.Tap("Settings")
		var path []image.Point
		for y := 600; y >= 600-swiped; y -= 20 {
			path = append(path, image.Pt(8, y))
		}
		d.Touch(path...)
		return pageOffset(d.Wait(func(view inspect.Window) error {
			if view.Coasting {
				return errors.New("the page is still coasting")
			}
			return nil
		}))
	}
	if moved := swipeFromTheTop(); moved == 0 || moved > swiped {
		t.Errorf("a swipe of %d moved the page by %v", swiped, moved)
	}

	d.Tap("Reduce motion")
	d.waitForSelected("Reduce motion", false)
	// A busy machine can make a swipe look like a slow one.
	testrig.Eventually(t, func() error {
		if swipeFromTheTop() <= swiped {
			return errors.New("the page stopped with the finger")
		}
		return nil
	})
}
