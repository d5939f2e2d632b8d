//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/internal/madeup/fakelogs"
	"archipelago-terminal/test/testrig"
)

// talkBench is the window on a session in which the real Codex has answered one prompt.
type talkBench struct {
	*screen
	window  *testrig.Window
	home    *testrig.Home
	helper  *client.Client
	model   *testrig.Model
	session wire.Session
}

func newTalkBench(t *testing.T) *talkBench { return newTalkBenchOn(newScreen(t)) }

func newTalkBenchOn(s *screen) *talkBench {
	t := s.t
	b := &talkBench{screen: s, home: testrig.NewHome(t)}
	b.model = b.home.InstallCodex()
	b.home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}`)
	b.helper = b.home.Client()
	program := []string{"bash", "-lic", "codex -s read-only -a on-request 'say hello'"}
	session, err := b.helper.Create(t.Context(), wire.NewSession{Name: "blog", Program: program})
	must(t, err)
	awaitAnswer(t, b.helper, session.ID)
	b.session, err = b.helper.Session(t.Context(), session.ID)
	must(t, err)
	b.window = testrig.OpenWindow(t, b.Display, b.home, sizeFlag(s.size), "--session", "blog")
	return b
}

// filmed is the strip of the screen that holds the start of each line, in the terminal and in Chat.
var filmed = image.Rect(60, 0, 420, height)

// timeToShow returns the milliseconds from an act until the pixels of some text were as they stay.
// Nothing asks the window what it shows until its picture has come to rest.
func (b *talkBench) timeToShow(act func(), locate func() image.Rectangle) float64 {
	type frame struct {
		at     float64
		pixels *image.RGBA
	}
	var frames []frame
	const rest, longest = 400 * time.Millisecond, 3 * time.Second
	time.Sleep(rest)
	began := time.Now()
	act()
	for pause := longest; time.Since(began) < longest; pause = rest {
		select {
		case <-b.damaged:
			frames = append(frames, frame{millisecondsSince(began), b.Pixels(filmed)})
			continue
		case <-time.After(pause):
		}
		if time.Since(began) > longest/2 {
			break
		}
	}

	area := locate().Intersect(filmed)
	last := b.Pixels(filmed)
	first := slices.IndexFunc(frames, func(f frame) bool { return samePixels(f.pixels, last, area) })
	if first < 0 || area.Empty() {
		b.t.Fatalf("none of %d frames shows %v as it is now", len(frames), area)
	}
	return frames[first].at
}

func samePixels(a, b *image.RGBA, area image.Rectangle) bool {
	area = area.Sub(filmed.Min).Add(a.Rect.Min)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		start, end := a.PixOffset(area.Min.X, y), a.PixOffset(area.Max.X, y)
		if !bytes.Equal(a.Pix[start:end], b.Pix[start:end]) {
			return false
		}
	}
	return true
}

// lastLabel waits for the last label that is exactly some text, and returns where it is.
func (b *talkBench) lastLabel(text string) (bounds image.Rectangle) {
	b.window.Wait(func(view inspect.Window) error {
		for _, item := range slices.Backward(view.Items) {
			if item.Kind == inspect.Label && item.Name == text {
				bounds = item.Bounds
				return nil
			}
		}
		return fmt.Errorf("%q is not shown", text)
	})
	return bounds
}

// TestBenchCard times a command's card in Chat beside Codex's own dialog in the terminal, each in
// our window, from the moment at which the model's answer is released.
func TestBenchCard(t *testing.T) {
	const (
		measure      = "from the model's answer to the screen (ms)"
		card, dialog = "our card", "Codex's dialog"
		allowed      = 1.5
	)
	r := newReport(t)
	b := newTalkBench(t)
	locateDialog := func() image.Rectangle {
		terminal := b.window.Read("Yes, proceed")
		x, y := terminal.Locate("Yes, proceed")
		halfLetter := image.Pt(0, 6)
		return image.Rectangle{Min: terminal.Cell(x, y).Sub(halfLetter), Max: terminal.Cell(x+11, y).Add(halfLetter)}
	}
	locateCard := func() image.Rectangle { return b.lastLabel("Run this command?") }

	for round := range 14 {
		column, tab, locate := card, "Chat", locateCard
		if round%2 == 1 {
			column, tab, locate = dialog, "Terminal", locateDialog
		}
		b.Touch(b.tab(tab))
		release := make(chan struct{})
		step := testrig.Escalate(fmt.Sprint("echo ", round, " > count"), "It writes a file.")
		step.Until = release
		prompt := fmt.Sprint("job ", round, ".")
		b.model.On(prompt, step)
		must(t, b.helper.Say(t.Context(), b.session.ID, wire.Prompt{Text: prompt}))
		testrig.Eventually(t, func() error { return b.model.Heard(prompt) })

		r.add(measure, column, b.timeToShow(func() { close(release) }, locate))
		asks, err := b.helper.Asks(t.Context())
		must(t, err)
		must(t, b.helper.AnswerAsk(t.Context(), asks[0].ID, wire.AskAnswer{Choices: []string{wire.Deny}}))
		awaitAnswer(t, b.helper, b.session.ID)
	}
	r.expect(measure, r.ratio(measure, card, dialog).AtMost(allowed, "times Codex's dialog"))
}

// tab returns the middle of one of the session's tabs, which come before the navigation's buttons.
func (b *talkBench) tab(name string) image.Point {
	b.window.Find("Chat")
	return b.window.Find(name)
}

// TestBenchLongChat times a tap on Chat until the last message is on screen. The helper is new each
// time, so that it has no message at hand.
func TestBenchLongChat(t *testing.T) {
	const measure, allowed = "from a tap on Chat to its last message (ms)", 2
	r := newReport(t)
	// Both end with a whole turn, of four messages, and with the same one.
	for _, messages := range []int{48, 5000} {
		t.Run(fmt.Sprint(messages), func(t *testing.T) {
			b := newTalkBench(t)
			b.window.Tap("Back, and keep it running")
			b.home.Archy("session", "end", "blog", "--yes")
			b.replaceLog(messages)
			for range 5 {
				must(t, b.helper.Stop(t.Context()))
				b.home.Archy("usage")
				b.window.Tap("Sessions")
				b.window.SeeNo("out of date")
				b.window.Tap("Last screen")
				b.window.See("Session ended")
				at := b.tab("Chat")
				b.Hover(at)
				click := func() {
					xtest.FakeInput(b.Conn, xproto.ButtonPress, 1, 0, b.root, 0, 0, 0)
					xtest.FakeInput(b.Conn, xproto.ButtonRelease, 1, 0, b.root, 0, 0, 0)
				}
				locate := func() image.Rectangle { return b.lastLabel("Copy") }
				r.add(measure, fmt.Sprint(messages, " messages"), b.timeToShow(click, locate))
			}
		})
	}
	if !t.Failed() {
		r.expect(measure, r.ratio(measure, "5000 messages", "48 messages").AtMost(allowed, "times as long"))
	}
}

// replaceLog gives the session's conversation a number of made-up messages.
func (b *talkBench) replaceLog(messages int) {
	conversation := b.session.Agent.Conversation
	logs, err := filepath.Glob(filepath.Join(b.home.Dir, ".codex/sessions/*/*/*/*"+conversation+".jsonl"))
	must(b.t, err)
	madeUp, err := fakelogs.Chat{
		Agent: "codex", Home: b.t.TempDir(), ID: conversation, Workspace: b.session.Workspace,
		Messages: messages, End: time.Now(),
	}.Write()
	must(b.t, err)
	text, err := os.ReadFile(madeUp)
	must(b.t, err)
	must(b.t, os.WriteFile(logs[0], text, 0o600))
}
