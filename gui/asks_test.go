package gui

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
)

// placesOfCards holds the way to each place where a request is shown.
var placesOfCards = map[string]func(*talkDesk){
	"home": func(d *talkDesk) { d.open(Home) },
	"chat": (*talkDesk).openChat,
	"sheet": func(d *talkDesk) {
		d.open(Usage)
		d.window.attend()
	},
}

func TestEachKindOfCardFitsInEachPlace(t *testing.T) {
	guitest.AtEachTextSize(t, func(t *testing.T) {
		for place, reach := range placesOfCards {
			for kind, ask := range guitest.Asks() {
				if place != "chat" && kind != "long" && kind != "question" {
					continue
				}
				guitest.Run(t, place+"-"+kind, func(w *guitest.Window) {
					d := newTalkDesk(w, ask)
					reach(d)
					d.wait()
					d.See(ask.Title, "Codex")
					d.Fits()
				})
			}
		}
	})
}

func TestACardShowsAllOfARequestWithItsButtonsInView(t *testing.T) {
	for place, reach := range placesOfCards {
		guitest.Run(t, place, func(w *guitest.Window) {
			ask := guitest.Asks()["long"]
			d := newTalkDesk(w, ask)
			d.Resize(fyne.NewSize(800, 480))
			reach(d)
			d.wait()
			d.See(ask.Detail, ask.Reason, "In ~/Work/notes", "Always allow…")
			d.See("Scroll for more")
			for _, name := range []string{"Allow", "Deny"} {
				if button := d.Look().Control(name); !button.Bounds.In(button.View) {
					d.T.Errorf("%s is at %v, and so not within %v", name, button.Bounds, button.View)
				}
			}
		})
	}
}

func TestATapThatWasMeantForOneRequestNeverAnswersAnother(t *testing.T) {
	for place, reach := range placesOfCards {
		story := func(name string, test func(d *talkDesk, allow fyne.Position)) {
			guitest.Run(t, place+"-"+name, func(w *guitest.Window) {
				d := newTalkDesk(w, guitest.CommandAsk("first", "ls -l"), guitest.CommandAsk("second", "rm -r ~"))
				reach(d)
				d.wait()
				allow := d.middleOf("Allow")
				test(d, allow)

				// The same tap does answer once the owner has had the time to see what is there.
				before := d.answers()
				d.wait()
				d.tapAt(allow)
				d.wantAnswers(append(before, "second allow")...)
			})
		}
		story("double tap", func(d *talkDesk, allow fyne.Position) {
			d.tapAt(allow)
			time.Sleep(400 * time.Millisecond)
			d.tapAt(allow)
			d.wantAnswers("first allow")
		})
		story("late tap", func(d *talkDesk, allow fyne.Position) {
			d.change(func() { d.asks = d.asks[1:] })
			time.Sleep(600 * time.Millisecond)
			d.tapAt(allow)
			d.wantAnswers()
		})
		story("slow press", func(d *talkDesk, allow fyne.Position) {
			d.press(allow)
			d.change(func() { d.asks = d.asks[1:] })
			d.wait()
			d.lift(allow)
			d.wantAnswers()
		})
	}
}

func TestADoubleTapOnACardNeitherSendsNorStops(t *testing.T) {
	for _, choice := range []string{"Allow", "Deny"} {
		guitest.Run(t, choice, func(w *guitest.Window) {
			d := newTalkDesk(w, guitest.Asks()["long"])
			d.draft.Text = "Not yet"
			d.Resize(fyne.NewSize(390, 844))
			d.openChat()
			d.wait()
			at := d.middleOf(choice)
			d.tapAt(at)
			d.tapAt(at)
			if calls := len(d.helper.Calls("Say")) + len(d.helper.Calls("StopTurn")); calls > 0 {
				d.T.Error("the second tap reached the composer")
			}
			d.wait()
			d.tapAt(at)
			if calls := len(d.helper.Calls("Say")) + len(d.helper.Calls("StopTurn")); calls != 1 {
				d.T.Errorf("a later tap in the same place made %d calls", calls)
			}
		})
	}
}

func TestACardNeitherWaitsForTheRestOfTheStateNorIsUndoneByIt(t *testing.T) {
	guitest.Run(t, "home", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.open(Home)
		slow := make(chan struct{})
		d.helper.Handle("Disk", func(...any) (any, error) {
			<-slow
			return wire.Disk{}, nil
		})
		d.helper.Changed()
		d.wait()
		d.change(func() { d.asks = []wire.Ask{guitest.Asks()["command"]} })
		d.wait()
		d.See("Run this command?")

		slow <- struct{}{} // That answer is from before the request.
		d.Tap("Allow")
		close(slow)
		d.wantAnswers("command allow")
	})
}

func TestAnAnswerThatCameTooLateClearsItsCardAndOnlyADenialSaysSo(t *testing.T) {
	guitest.Run(t, "home", func(w *guitest.Window) {
		d := newTalkDesk(w, guitest.Asks()["command"])
		d.open(Home)
		d.wait()

		d.helper.Fail("AnswerAsk", wire.Errorf(wire.Failed, "Codex does not answer."))
		d.Tap("Deny")
		d.See("Codex does not answer.", "Run this command?")

		d.helper.Fail("AnswerAsk", wire.Errorf(wire.Conflict, "That has been answered already."))
		d.helper.Answer("Asks", []wire.Ask{})
		d.Tap("Allow")
		d.SeeNo("answered already", "Run this command?")

		next := guitest.Asks()["command"]
		next.ID = "next"
		d.helper.Answer("Asks", []wire.Ask{next})
		d.helper.Changed()
		d.wait()
		d.helper.Answer("Asks", []wire.Ask{})
		d.Tap("Deny")
		d.See("answered already")
		d.SeeNo("Run this command?")
	})
}

func TestEachKindOfAnswerReachesTheHelper(t *testing.T) {
	question, several := guitest.Asks()["question"], guitest.Asks()["several"]
	secret := question
	secret.Secret = true
	for name, c := range map[string]struct {
		ask         wire.Ask
		taps        []string
		typed, want string
	}{
		"option":       {question, []string{"All of them"}, "", "question 2"},
		"words":        {question, nil, "Fifty", "question Fifty"},
		"secret":       {secret, nil, "hunter2", "question hunter2"},
		"several":      {several, []string{"All of them", "Twenty", "Answer"}, "", "several 1+2"},
		"untick":       {several, []string{"Twenty", "All of them", "Twenty", "Answer"}, "", "several 2"},
		"tick and say": {several, []string{"Twenty"}, "or so", "several Twenty, or so"},
	} {
		guitest.Run(t, name, func(w *guitest.Window) {
			d := newTalkDesk(w, c.ask)
			d.open(Usage)
			d.window.attend()
			d.wait()
			d.Tap(c.taps...)
			if c.typed != "" {
				d.Tap("Your own answer")
				d.Type(c.typed)
				hidden := d.Stage.Focused().(*kit.Field).Password
				if kept := len(d.window.drafts) > 0; hidden != c.ask.Secret || kept == c.ask.Secret {
					d.T.Errorf("the words are hidden: %t, and kept: %t", hidden, kept)
				}
				d.Tap("Answer")
			}
			d.wantAnswers(c.want)
			d.wait()
			if d.Stage.Covered() {
				d.T.Error("the sheet is still open")
			}
		})
	}
}

func TestALastingChoiceFirstSaysWhatItAllows(t *testing.T) {
	guitest.Run(t, "home", func(w *guitest.Window) {
		d := newTalkDesk(w, guitest.Asks()["command"])
		d.open(Home)
		d.wait()
		d.Tap("Always allow…")
		d.See("Every command that starts with npm install")
		if d.Look().Offers("Always allow") {
			d.T.Error("a double tap could make the choice")
		}
		d.wait()
		d.Fits()
		d.wantAnswers()
		d.Tap("Always allow")
		d.wantAnswers("command always")
	})
}

func TestTheMessageOfANewRequestLeadsToItsCardAndNeverCoversIt(t *testing.T) {
	for _, screen := range []Screen{Home, Usage} {
		guitest.Run(t, string(screen), func(w *guitest.Window) {
			d := newTalkDesk(w)
			working := guitest.Sessions()
			working[1].Agent.Attention = wire.Working
			d.helper.Answer("List", working)
			d.open(screen)
			d.helper.Answer("List", guitest.Sessions())
			d.helper.Changed()
			const message = "“notes” needs you"
			if screen != Home { // There its row comes under Needs you.
				d.See(message)
			}

			d.change(func() { d.asks = []wire.Ask{guitest.Asks()["command"]} })
			if screen != Home {
				d.tapAt(d.Stage.Toast.Position().AddXY(20, 20))
			}
			d.See("Run this command?")
			d.SeeNo(message)
		})
	}
}

func TestTheCountLeadsThroughEveryRequestToWhatElseWaits(t *testing.T) {
	guitest.Run(t, "usage", func(w *guitest.Window) {
		ofRun := guitest.Asks()["question"]
		ofRun.Session, ofRun.Run = "", "r2"
		d := newTalkDesk(w, guitest.Asks()["terminal"], ofRun)
		d.open(Usage)
		// A session or a run that has a card is counted once. The third is a run's checkpoint.
		d.Tap("3 need you", "Next")
		d.See("How many posts")
		d.Tap("Next")
		d.wantScreen(oneRun)

		d.Tap("3")
		d.wait()
		d.Tap("Open the terminal")
		d.wantScreen(Terminal)
		if attached := d.helper.Calls("Attach"); len(attached) != 1 || attached[0][0] != "notes" {
			d.T.Errorf("the window attached with %v", attached)
		}
	})
}

func TestTheKeyboardAndACardNeverShareTooLittleRoom(t *testing.T) {
	guitest.Run(t, "chat", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.Resize(fyne.NewSize(800, 480))
		d.openChat()
		d.Tap("Keyboard", "a")

		d.change(func() { d.asks = []wire.Ask{guitest.Asks()["long"]} })
		d.wait()
		d.Tap("b")
		d.SeeNo("Deny")
		d.Tap("Show the request")
		d.SeeNo("Hide keyboard")
		if d.Look().Offers("Allow") {
			d.T.Error("a card that has just come where the keys were takes a tap")
		}
		d.wait()
		d.Tap("Allow")
		if typed := d.item("Prompt").Value; !strings.EqualFold(typed, "ab") {
			d.T.Errorf("the prompt is %q", typed)
		}
	})
}
