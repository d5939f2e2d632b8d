package keyboard

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/terminal/input"
)

// form is a phone's window with a field of each kind, and something that takes keys as a terminal does.
type form struct {
	*guitest.Window
	keyboard            *Keyboard
	prose, name, secret *kit.Field
	shell               *shell
	asked               []string // What the source of suggestions has been told.
}

type shell struct {
	*kit.Field
	keys []input.Key
}

func (s *shell) Press(key input.Key) { s.keys = append(s.keys, key) }

func withForm(t *testing.T, test func(*form)) {
	guitest.Run(t, "form", func(w *guitest.Window) {
		f := &form{
			Window: w, keyboard: New(w.Stage), shell: &shell{Field: kit.NewField("Shell")},
			prose: kit.NewSentenceField("Prose"), name: kit.NewField("Name"), secret: kit.NewSecretField("Secret"),
		}
		f.keyboard.Automatic = true
		f.keyboard.SourceFor = func(fyne.Focusable) Source { return f.suggest }
		w.Stage.SetContent(kit.Column(0, f.prose, f.name, f.secret, f.shell))
		w.Resize(fyne.NewSize(390, 844))
		w.Tap("Prose")
		test(f)
	})
}

func (f *form) suggest(before string, answered func(wire.Suggestions)) {
	f.asked = append(f.asked, before)
	rest, _ := strings.CutPrefix("tide tables", before)
	answered(wire.Suggestions{Items: []wire.Suggestion{{Label: "tide tables", Rest: rest}}})
}

func (f *form) wait(span time.Duration) {
	for range span / (10 * time.Millisecond) {
		time.Sleep(10 * time.Millisecond)
		f.Settle()
	}
}

func (f *form) middle(name string) fyne.Position {
	f.T.Helper()
	control := f.Look().Control(name)
	if control == nil {
		f.T.Fatalf("there is no %q among %q", name, f.Look().Names())
	}
	at := inspect.Middle(control.Bounds)
	return fyne.NewPos(float32(at.X), float32(at.Y))
}

func pointer(at fyne.Position) *desktop.MouseEvent {
	event := &desktop.MouseEvent{Button: desktop.MouseButtonPrimary}
	event.AbsolutePosition = at
	return event
}

func (f *form) land(at fyne.Position) { f.keyboard.pad.MouseDown(pointer(at)) }
func (f *form) lift()                 { f.keyboard.pad.MouseUp(pointer(fyne.Position{})) }

func (f *form) slide(to fyne.Position) {
	f.keyboard.pad.Dragged(&fyne.DragEvent{PointEvent: pointer(to).PointEvent})
}

func (f *form) touch(names ...string) {
	f.T.Helper()
	for _, name := range names {
		f.land(f.middle(name))
		f.lift()
	}
}

// holdOn makes a long press at the start of a field's text.
func (f *form) holdOn(field *kit.Field) {
	event := pointer(fyne.Position{})
	event.Position = fyne.NewPos(18, 22)
	field.MouseDown(event)
	f.wait(600 * time.Millisecond)
	field.MouseUp(event)
}

func (f *form) holds(field *kit.Field, want string) {
	f.T.Helper()
	if field.Text != want {
		f.T.Errorf("%s holds %q, want %q", field.PlaceHolder, field.Text, want)
	}
}

func TestEveryLayoutKeepsItsRowsAndOneHeightAtEveryWidth(t *testing.T) {
	withForm(t, func(f *form) {
		f.keyboard.Follow(f.shell)
		for layout, topRow := range map[string]string{"us": "qwertyuiop", "de": "qwertzuiopü", "fr": "azertyuiop"} {
			for _, size := range inspect.DesignSizes {
				f.keyboard.SetLayout(layout)
				f.Resize(fyne.NewSize(float32(size.X), float32(size.Y)))
				f.checkPages(fmt.Sprint(layout, " at ", size), topRow)
			}
		}
	})
}

func (f *form) checkPages(subject, topRow string) {
	view := f.Look()
	var before image.Rectangle
	for i, letter := range topRow {
		bounds := view.Control(string(letter)).Bounds
		if i > 0 && bounds.Min != image.Pt(before.Max.X, before.Min.Y) {
			f.T.Errorf("%s: %c is at %v, after a key at %v", subject, letter, bounds, before)
		}
		before = bounds
	}

	height := f.keyboard.view.Size().Height
	var offered []string
	for _, turn := range []string{keySymbols, "Accents", keyLetters} {
		f.Tap(turn)
		view = f.Look()
		offered = append(offered, view.Names()...)
		if got := f.keyboard.view.Size().Height; got != height {
			f.T.Errorf("%s: %s is %v high, and the letters %v", subject, turn, got, height)
		}
		for _, fault := range view.Faults(nil) {
			f.T.Errorf("%s: %v", subject, fault)
		}
	}
	for r := '!'; r <= '~'; r++ {
		if !slices.Contains(offered, strings.ToLower(string(r))) {
			f.T.Errorf("%s: there is no key for %c", subject, r)
		}
	}
}

func TestNoTouchIsLostBesideAKeyOrByRollingOffIt(t *testing.T) {
	withForm(t, func(f *form) {
		f.land(fyne.NewPos(0, f.middle("a").Y))
		f.lift()
		f.land(fyne.NewPos(389, f.middle("l").Y))
		f.lift()
		f.land(f.middle("g"))
		f.slide(f.middle("h"))
		f.lift()
		f.land(f.middle("q"))
		f.slide(f.middle("m")) // That far, the owner has thought better of it.
		f.lift()
		f.touch(",", "'")
		f.holds(f.prose, "alg,'")
	})
}

func TestHoldingAKeyTypesItsSymbolOrAChosenAccent(t *testing.T) {
	withForm(t, func(f *form) {
		for _, key := range []string{"e", "o", "a"} {
			f.land(f.middle(key))
			f.wait(600 * time.Millisecond)
			f.lift()
		}
		f.touch(keyShift)
		f.land(f.middle("E"))
		f.wait(600 * time.Millisecond)
		f.See("É")
		f.slide(f.middle("E").AddXY(choiceWidth, -60))
		f.lift()
		f.holds(f.prose, "39@É")
		f.SeeNo("É")
	})
}

func TestSlidingOnSpaceMovesTheCaretAndTypesNothing(t *testing.T) {
	withForm(t, func(f *form) {
		f.touch("a", "b", "c", keySpace)
		from := f.middle(keySpace)
		f.land(from)
		f.slide(from.AddXY(-9*caretStep, 0)) // Past the start, which must not move the focus.
		f.lift()
		f.land(from)
		f.slide(from.AddXY(2*caretStep, 0))
		f.lift()
		f.touch("x")
		f.holds(f.prose, "abxc ")
	})
}

func TestASuggestionIsTypedOnlyIfTheTextStillLeadsToIt(t *testing.T) {
	withForm(t, func(f *form) {
		f.touch("t", "i")
		f.wait(2 * quietTime)
		f.touch("x")
		f.Tap("tide tables")
		f.holds(f.prose, "tix")
		f.touch(keyBackspace, "d")
		f.Tap("tide tables")
		f.holds(f.prose, "tide tables")
	})
}

func TestASecretGetsNoSuggestionAndNoBubble(t *testing.T) {
	withForm(t, func(f *form) {
		f.land(f.middle("x"))
		if !f.Stage.Tip.Visible() {
			f.T.Error("an ordinary key has no bubble")
		}
		f.lift()

		f.Tap("Secret")
		f.land(f.middle("p"))
		if f.Stage.Tip.Visible() {
			f.T.Error("a secret's key has a bubble")
		}
		f.lift()
		f.Tap("Show")
		f.touch("w")
		f.wait(2 * quietTime)
		f.holds(f.secret, "pw")
		f.SeeNo("tide tables")
		if slices.Contains(f.asked, "p") || slices.Contains(f.asked, "pw") {
			f.T.Errorf("the source was told %q", f.asked)
		}
	})
}

func TestAFingerSelectsCopiesAndPastes(t *testing.T) {
	withForm(t, func(f *form) {
		f.prose.SetText("high tide")
		f.holdOn(f.prose)
		f.Tap("Copy")
		f.See("Copied")
		f.holdOn(f.name)
		f.Tap("Paste")
		f.holds(f.name, "high")

		f.holdOn(f.prose)
		f.Tap("Select all", "Cut")
		f.holdOn(f.secret)
		f.Tap("Paste")
		f.holds(f.prose, "")
		f.holds(f.secret, "high tide")
		f.SeeNo("Paste")
	})
}

func TestAShownSecretIsNotCopiedAndALockedScreenIsNotPastedInto(t *testing.T) {
	withForm(t, func(f *form) {
		clipboard := fyne.CurrentApp().Clipboard()
		clipboard.SetContent("from the last owner")
		f.secret.SetText("hunter2")
		f.Tap("Show")
		if f.secret.Password {
			f.T.Error("Show showed nothing")
		}
		f.holdOn(f.secret)
		f.SeeNo("Copy", "Cut")
		f.secret.TypedShortcut(&fyne.ShortcutCopy{Clipboard: clipboard})
		if clipboard.Content() != "from the last owner" {
			f.T.Errorf("the clipboard holds %q", clipboard.Content())
		}

		f.secret.SetText("")
		f.Stage.Seal(kit.Column(0, f.secret))
		f.holdOn(f.secret)
		f.SeeNo("Paste")
		f.secret.TypedShortcut(&fyne.ShortcutPaste{Clipboard: clipboard})
		f.holds(f.secret, "")
		if !f.secret.Password {
			f.T.Error("the next secret would be shown")
		}
	})
}

func TestItOpensByItselfOnlyWhereItHidesNothing(t *testing.T) {
	withForm(t, func(f *form) {
		f.keyboard.Dismiss()
		f.keyboard.Follow(f.shell)
		f.SeeNo(keyHide)

		for words, opens := range map[int]bool{5: true, 300: false} {
			answer := kit.NewField("Answer")
			question := kit.NewParagraph(strings.Repeat("word ", words), kit.Body)
			dialog := f.Stage.ShowDialog(kit.Dialog{Body: []fyne.CanvasObject{question, answer}, Focus: answer})
			if f.Look().Shows(keyHide) != opens {
				f.T.Errorf("under %d words, want the keyboard open: %v", words, opens)
			}
			f.keyboard.Summon()
			f.See(keyHide)
			dialog.Close()
			f.keyboard.Dismiss()
		}
	})
}

func TestALongPressExplainsAnIconAndDoesNotFireIt(t *testing.T) {
	withForm(t, func(f *form) {
		taps := 0
		icon := kit.NewIconButton("Search", kit.IconSearch, func() { taps++ })
		icon.Help = "Finds text."
		labelled := kit.NewButton("Send", kit.NoIcon, kit.Primary, func() { taps += 10 })
		f.Stage.SetContent(kit.Column(0, icon, labelled))
		press := func(button *kit.Button, span time.Duration) {
			button.MouseDown(pointer(fyne.Position{}))
			f.wait(span)
			button.MouseUp(pointer(fyne.Position{}))
		}
		press(icon, time.Second)
		f.See("Finds text.")
		press(icon, 200*time.Millisecond)
		f.SeeNo("Finds text.")
		press(labelled, time.Second)
		labelled.SetDisabled(true)
		kit.After(50*time.Millisecond, func() { labelled.SetDisabled(false) })
		press(labelled, 200*time.Millisecond) // The finger landed before it could be read.
		if taps != 11 {
			f.T.Errorf("the taps add up to %d, want one on each", taps)
		}
	})
}
