//go:build bench

package bench

import (
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/internal/madeup/fakelogs"
	"archipelago-terminal/test/testrig"
)

const (
	chromium = "Chromium"
	pictures = "pictures a second under a finger"
	feedback = "a tap's first feedback (ms)"
)

// page is something to drag, on a display of its own.
type page struct {
	*screen
	name   string
	pid    int // Of the window, if it is ours.
	finger image.Point
	strip  image.Rectangle // A part that holds text, wherever the page is scrolled to.
	// directions are those of the strokes, in turn. A long page is only ever dragged on to new rows.
	directions []int
}

func (p page) drag(r *report, round int) {
	before := cpuTime(p.t, p.pid)
	count, took := p.stroke(p.finger, p.directions[round%len(p.directions)], p.strip)
	r.add(pictures, p.name, float64(count)/took.Seconds())
	if p.pid != 0 {
		spent := cpuTime(p.t, p.pid) - before
		r.add("the window's CPU for each (ms)", p.name, spent.Seconds()*1000/float64(count))
	}
}

func stripAt(x int, size image.Point) image.Rectangle {
	return image.Rect(x, size.Y/4, x+32, size.Y*3/4)
}

// openCards shows a page of cards like ours in Chromium, with no GPU and no way to any other host.
func openCards(t *testing.T, size image.Point) page {
	s := newScreenOf(t, size)
	home := testrig.NewHome(t)
	argv := []string{
		testrig.Need(t, "chromium"), "--disable-gpu", "--no-first-run", "--test-type", "--disable-quic",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + filepath.Join(home.Dir, "chromium"),
		"--kiosk", "--window-position=0,0", fmt.Sprintf("--window-size=%d,%d", size.X, size.Y),
		"--app=file://" + filepath.Join(testrig.Root(), "test/bench/testdata/cards.html"),
	}
	if os.Geteuid() == 0 {
		argv = append(argv, "--no-sandbox")
	}
	s.start(home, argv...)
	testrig.Eventually(t, func() error {
		// The backdrop is bluish there, and an empty window is black, white or grey.
		if pixel := s.Pixels(image.Rect(270, 200, 271, 201)).Pix; pixel[2] < pixel[0]+10 || pixel[2] > 0x80 {
			return fmt.Errorf("the page is not yet drawn: %v", pixel)
		}
		return nil
	})
	return page{screen: s, name: chromium, finger: size.Div(2), strip: stripAt(316, size), directions: []int{-1}}
}

// pageOf describes the window's largest scroller, once that shows some text.
func pageOf(s *screen, w *testrig.Window, name, text string, directions ...int) page {
	w.See(text)
	view := w.Look()
	var scroller, widest image.Rectangle
	for _, item := range view.Items {
		if item.Kind == inspect.Scroller && item.Bounds.Dx()*item.Bounds.Dy() > scroller.Dx()*scroller.Dy() {
			scroller = item.Bounds
		}
	}
	for _, item := range view.Items {
		if item.Kind == inspect.Label && item.Bounds.Overlaps(scroller) && item.Bounds.Dx() > widest.Dx() {
			widest = item.Bounds
		}
	}
	return page{
		screen: s, name: name, pid: w.Process.Process.Pid, directions: directions,
		finger: inspect.Middle(scroller), strip: stripAt(widest.Min.X+16, view.Size),
	}
}

func sizeFlag(size image.Point) string { return fmt.Sprintf("--size=%dx%d", size.X, size.Y) }

func TestBenchSmooth(t *testing.T) {
	for _, size := range []image.Point{{1280, 800}, {1920, 1080}} {
		t.Run(fmt.Sprint(size.X, "x", size.Y), func(t *testing.T) { benchSmooth(t, size) })
	}
}

func benchSmooth(t *testing.T, size image.Point) {
	cards := openCards(t, size)
	usage, window := openUsage(t, size)
	ours := []page{usage, openChat(t, size), openDiff(t, size)}
	time.Sleep(2 * time.Second) // For all of them to finish starting.

	r := newReport(t)
	for round := range 6 {
		cards.drag(r, round)
		for _, p := range ours {
			p.drag(r, round)
		}
	}
	for _, p := range ours {
		r.expect(pictures, r.ratio(pictures, p.name, chromium).AtLeast(0.8, "times on "+p.name))
	}

	const slowestPeer = 10
	r.judge(pictures, r.median(pictures, chromium) >= slowestPeer, "Chromium must reach %d to count", slowestPeer)

	// The finger goes to and fro between two entries of each sidebar, at uneven intervals.
	entries := []image.Point{window.Find("Sessions"), window.Find("Usage")}
	for tap := range 20 {
		time.Sleep(150*time.Millisecond + rand.N(20*time.Millisecond))
		r.add(feedback, usage.name, usage.timeFeedback(entries[tap%2].Add(image.Pt(80, 0))))
		time.Sleep(150*time.Millisecond + rand.N(20*time.Millisecond))
		r.add(feedback, chromium, cards.timeFeedback(image.Pt(210, 184+tap%2*112)))
	}
	r.expect(feedback, r.ratio(feedback, usage.name, chromium).AtMost(1.5, "times Chromium"))
}

func openUsage(t *testing.T, size image.Point) (page, *testrig.Window) {
	s, home := newScreenOf(t, size), testrig.NewHome(t)
	history := fakelogs.History{
		Codex: filepath.Join(home.Dir, ".codex"), Claude: filepath.Join(home.Dir, ".claude"),
		Conversations: 120, Days: 30, End: time.Now(),
	}
	for _, name := range []string{"blog", "tides", "recipes", "notes", "dashboard"} {
		history.Workspaces = append(history.Workspaces, filepath.Join(home.Dir, name))
	}
	_, err := history.Write()
	must(t, err)
	home.Archy("usage")
	w := testrig.OpenWindow(t, s.Display, home, "--screen", "usage", sizeFlag(size))
	return pageOf(s, w, "Usage", "Output", -1, 1), w
}

func openChat(t *testing.T, size image.Point) page {
	b := newTalkBenchOn(newScreenOf(t, size))
	b.window.Tap("Back, and keep it running")
	b.home.Archy("session", "end", "blog", "--yes")
	b.replaceLog(400)
	b.window.Tap("Sessions")
	b.window.Tap("Last screen")
	b.window.See("Session ended")
	b.Touch(b.tab("Chat"))
	return pageOf(b.screen, b.window, "Chat", "Drafts are now left out", 1)
}

func openDiff(t *testing.T, size image.Point) page {
	s, home := newScreenOf(t, size), testrig.NewHome(t)
	w := testrig.OpenWindow(t, s.Display, home, "--session", rewriteInATurn(t, home, 5000), sizeFlag(size))
	w.Tap("Changes 1")
	return pageOf(s, w, "a diff", "export const tide0 ", -1)
}

// TestBenchOnScreenKeys types at a shell's prompt, with suggestions. Each finger rolls before it lifts,
// often on to the next key.
func TestBenchOnScreenKeys(t *testing.T) {
	const (
		measure = "keys lost, of 100 at 8 a second"
		text    = "the quick brown fox jumps over the lazy dog " +
			"and then looks about for a quiet place to doze until dusk"
		pace = time.Second / 8
	)
	for _, size := range []image.Point{{1280, 800}, {1920, 1080}} {
		s, home, r := newScreenOf(t, size), testrig.NewHome(t), newReport(t)
		home.Write(".bash_history", "touch the tide\nls -l\n")
		_, err := home.Client().Create(t.Context(), wire.NewSession{Name: "keys"})
		must(t, err)
		w := testrig.OpenWindow(t, s.Display, home, "--session", "keys", sizeFlag(size))
		w.Read("$")
		w.Tap("Keyboard")
		w.Find("q")
		view := w.Look()

		want := text[:100]
		beat := time.NewTicker(pace)
		for _, letter := range want {
			key := view.Control(strings.Replace(string(letter), " ", "Space", 1)).Bounds
			at := image.Pt(key.Max.X-6, inspect.Middle(key).Y)
			<-beat.C
			s.land(at)
			time.Sleep(pace / 4)
			s.moveTo(at.Add(image.Pt(rand.N(12), 2)))
			time.Sleep(pace / 4)
			s.lift()
		}
		beat.Stop()
		time.Sleep(2 * time.Second)

		_, typed, _ := strings.Cut(strings.TrimSpace(w.Look().Terminal.Text), "$ ")
		r.add(measure, fmt.Sprint(size.X, "x", size.Y), float64(len(want)-len(typed)))
		r.judge(measure, typed == want, "the shell has %q", typed)
		w.Kill()
	}
}
