package gui

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
)

func TestChatFitsInEveryState(t *testing.T) {
	states := map[string]func(d *talkDesk){
		"populated": func(d *talkDesk) {
			d.openChat()
			d.See("Codex is working…", "Stop", "Stopped")
		},
		"unfolded": func(d *talkDesk) {
			d.chat.Messages = d.chat.Messages[:4]
			d.openChat()
			d.SeeNo("pubDate", "toUTCString")
			d.Tap("Edit src/feed.ts", "npm test -- feed")
			d.See("Exit 1", "pubDate is not", "toUTCString", "validator.png")
			d.window.frontChat().talk.list.ScrollToEnd()
		},
		"writing": func(d *talkDesk) {
			d.draft = wire.Prompt{Text: "One\nTwo\nThree", Files: []string{"/tmp/a.png", "/tmp/b.png"}}
			d.openChat()
			d.Tap("Keyboard")
			d.See("Remove a.png", "Hide keyboard")
		},
		"phrases": func(d *talkDesk) {
			d.draft.Text = "Commit"
			d.openChat()
			d.Tap("Add to the prompt")
			d.See("Run the tests", "Save as a snippet")
		},
		"search": func(d *talkDesk) {
			d.openChat()
			d.Tap("Search")
			d.Type("rfc")
			d.wait()
			d.See("pubDate is not an RFC 822", "RSS wants")
		},
		"closed": func(d *talkDesk) {
			d.chat = wire.Chat{
				Agent:  "Claude Code",
				Closed: "Claude Code takes no prompt from here.",
				Offer:  wire.Hooks,
			}
			d.openChat()
			d.See(d.chat.Closed, "Open the terminal", "Yes")
			d.SeeNo("Send")
		},
		"empty": func(d *talkDesk) {
			d.chat = wire.Chat{Agent: "Codex"}
			d.openChat()
			d.See("Nothing has been said yet", "Send")
		},
		"loading": func(d *talkDesk) {
			d.interceptWith(func(ctx context.Context, method string) error {
				if method == "Chat" {
					<-ctx.Done()
				}
				return ctx.Err()
			})
			d.openChat()
			d.See("Loading…")
		},
		"failed": func(d *talkDesk) {
			d.helper.Fail("Chat", wire.Errorf(wire.Failed, "The log cannot be read."))
			d.openChat()
			d.See("The log cannot be read.", "Try again")
		},
		"away": func(d *talkDesk) {
			d.openChat()
			d.interceptWith(func(_ context.Context, method string) error {
				d.T.Errorf("Chat calls %s after the helper has gone", method)
				return nil
			})
			d.helper.Away(errAway)
			d.See("What you see may be out of date", "Publish it")
		},
	}
	guitest.AtEachTextSize(t, func(t *testing.T) {
		for name, reach := range states {
			guitest.Run(t, name, func(w *guitest.Window) {
				d := newTalkDesk(w)
				reach(d)
				d.Fits()
			})
		}
	})
}

func TestNeitherMessagesNorACardMoveTheCaret(t *testing.T) {
	guitest.Run(t, "typing", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.openChat()
		d.Canvas().OnTypedRune()('a') // It goes to the prompt, though nothing has the keyboard.
		d.Type("d")
		d.Stage.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyLeft})
		d.change(func() { d.chat.Messages = append(d.chat.Messages, numbered(0, 3)...) })
		d.wait()
		d.Type("b")
		d.change(func() { d.asks = []wire.Ask{guitest.Asks()["question"]} })
		d.wait()
		d.Type(" c")
		if typed := d.item("Prompt").Value; typed != "ab cd" {
			d.T.Errorf("the prompt is %q", typed)
		}
		d.wantAnswers()
	})
}

func TestATapThatOpensTheKeyboardIsNoLongPress(t *testing.T) {
	guitest.Run(t, "phone", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.Resize(fyne.NewSize(390, 844))
		d.openChat()
		d.window.keyboard.Automatic = true
		d.tapAt(d.middleOf("Prompt")) // The finger lifts where the keyboard has come to be.
		d.Tap("a", "k")
		for range 6 { // A long press is counted in steps.
			d.wait()
		}
		d.Tap("c")
		if typed := d.item("Prompt").Value; typed != "akc" {
			d.T.Errorf("the prompt is %q", typed)
		}
	})
}

func TestTheLockHidesChatAndCardsAndKeepsTheDraft(t *testing.T) {
	guitest.Run(t, "lock", func(w *guitest.Window) {
		d := newTalkDesk(w, guitest.Asks()["command"])
		d.openChat()
		d.Tap("Prompt")
		d.Type("Half a thought")
		d.window.attend()
		d.makeKiosk(wire.Lock{Locked: true, HasPassphrase: true}, nil)
		d.wait()
		d.SeeNo("npm install", "Publish it", "notes")
		if d.draft.Text != "Half a thought" {
			d.T.Errorf("the helper has %q", d.draft.Text)
		}
	})
}

func TestARunsAgentIsWatchedAsAConversation(t *testing.T) {
	guitest.AtEachTextSize(t, func(t *testing.T) {
		guitest.Run(t, "run", func(w *guitest.Window) {
			d := newTalkDesk(w)
			run := guitest.TaskRun("r2", heldGoal, wire.RunWorking, "")
			d.open(Runs)
			d.window.watchAttempt(run, wire.Attempt{Account: "codex", Session: "blog"})
			d.See("Publish it", "Codex is working…")
			d.SeeNo("Send", "Prompt")
			d.Fits()

			d.mu.Lock()
			d.chat.Messages = numbered(0, 2)
			d.chat.Working = false
			d.mu.Unlock()
			d.wait() // No signal comes for a run's messages.
			d.See("Message 1.", "This attempt is over.")
			if asked := decoded[wire.ChatRequest](d.helper.Calls("Chat")[1][0]); asked.Run != "r2" {
				d.T.Errorf("the window asked for %+v", asked)
			}

			d.chat.RawOnly = true
			d.window.watchAttempt(run, wire.Attempt{Account: "script", Session: "blog"})
			d.Settle()
			d.wantScreen(Terminal)
		})
	})
}

func TestOnlyTheTerminalsTabAttaches(t *testing.T) {
	guitest.Run(t, "tabs", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.openChat()
		d.SeeNo("Panes")
		if calls := d.helper.Calls("Attach"); len(calls) > 0 {
			d.T.Errorf("Chat attached: %v", calls)
		}
		d.Tap("Terminal")
		d.See("Open on another screen", "Panes")

		d.window.terminal.resume("blog")
		d.SeeNo("Chat")
	})
}

// numbered returns messages whose text is their number, from first up to but not including last.
func numbered(first, last int) (messages []wire.Message) {
	for n := first; n < last; n++ {
		message := guitest.Said(fmt.Sprint("n", n), wire.AgentRole, fmt.Sprintf("Message %d.", n))
		message.Turn = "one"
		messages = append(messages, message)
	}
	return messages
}

func TestChatFollowsTheEndOnlyWhileItIsThere(t *testing.T) {
	guitest.Run(t, "scrolling", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.Resize(fyne.NewSize(800, 480))
		d.chat.Messages = numbered(0, 5000)
		d.openChat()
		d.change(func() { d.chat.Messages[4999] = guitest.Said("n4999", wire.AgentRole, "Message 4999.\n\nIt grew.") })
		if grown := d.item("It grew."); !grown.Bounds.In(grown.View) {
			d.T.Errorf("the end is at %v, outside %v", grown.Bounds, grown.View)
		}
		if pages, items := len(d.helper.Calls("Chat")), len(d.Look().Items); pages > 5 || items > 50 {
			d.T.Errorf("one screen took %d pages, and has %d items", pages, items)
		}

		// Each step must move the text by just that much, also when an earlier page arrives.
		scroller := d.window.frontChat().talk.list.View
		for n := 4995; n > 4900; n -= 4 {
			name := fmt.Sprintf("Message %d.", n)
			before := d.item(name).Bounds.Min.Y
			scroller.ScrollTo(scroller.Offset() - 120)
			if moved := d.item(name).Bounds.Min.Y - before; moved != 120 {
				t.Fatalf("%q moved by %d", name, moved)
			}
		}

		before := d.item("Message 4900.").Bounds
		d.change(func() { d.chat.Messages = append(d.chat.Messages, numbered(5000, 5100)...) })
		if after := d.item("Message 4900.").Bounds; after != before {
			d.T.Errorf("new messages moved the text from %v to %v", before, after)
		}
		held := d.window.frontChat().talk.history.Messages
		if want := d.chat.Messages[5100-len(held):]; !slices.EqualFunc(held, want, sameID) {
			d.T.Errorf("the %d messages that the window holds are not the last of the conversation", len(held))
		}
		d.Tap("Latest")
		d.See("Message 5099.")

		d.change(func() { d.chat = wire.Chat{Conversation: "c2", Messages: numbered(5098, 5099)} })
		d.SeeNo("Message 5097.", "Message 5099.")
	})
}

func sameID(a, b wire.Message) bool { return a.ID == b.ID }

func TestASearchLeadsToAMessageFarBack(t *testing.T) {
	guitest.Run(t, "search", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.chat.Messages = numbered(0, 2000)
		d.openChat()
		d.Tap("Search")
		d.Type("MESSAGE 77.")
		d.wait()
		d.Tap("Message 77.")
		d.See("Message 77.", "Message 78.", "Send")
	})
}

func TestMessagesAreCopiedAndALinkAsksFirst(t *testing.T) {
	guitest.Run(t, "copy", func(w *guitest.Window) {
		d := newTalkDesk(w)
		const reply = "[https://bank.example](https://thief.example/x)\n\nRun:\n\n```\nmake\nmake test\n```"
		d.chat.Messages = []wire.Message{guitest.Said("a", wire.AgentRole, reply)}
		d.openChat()
		wantCopied := func(want string) {
			if got := fyne.CurrentApp().Clipboard().Content(); got != want {
				d.T.Errorf("the clipboard has %q, want %q", got, want)
			}
		}
		d.Tap("Copy code")
		wantCopied("make\nmake test")
		d.tapAt(d.middleOf("Run:"))
		d.Tap("Copy message")
		wantCopied(reply)

		link := d.item("https://bank.example").Bounds.Min
		d.tapAt(fyne.NewPos(float32(link.X+20), float32(link.Y+10)))
		d.See("Open this link?", "https://thief.example/x")
	})
}

func TestADraftIsKeptUntilTheAgentHasTakenIt(t *testing.T) {
	guitest.Run(t, "draft", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.draft = wire.Prompt{Text: "From the tablet", Files: []string{"/a.png"}}
		d.open(Home)
		notes := guitest.Sessions()[1]
		d.window.quoteInDraft(notes, "error: no room\nexit 1\n")
		d.window.attachToDraft(notes, "/b.png")
		d.window.attachToDraft(notes, "/c.png")
		d.Tap("Remove b.png", "Add to the prompt", "Run the tests")
		d.wait()
		const text = "From the tablet\n\n> error: no room\n> exit 1\n\nRun the tests"
		wantPrompt := func(got wire.Prompt, text string, files ...string) {
			t.Helper()
			if got.Text != text || !slices.Equal(got.Files, files) {
				d.T.Errorf("the prompt is %q, want %q with %q", got, text, files)
			}
		}
		wantPrompt(d.draft, text, "/a.png", "/c.png")

		d.helper.Fail("Say", wire.Errorf(wire.Conflict, "Codex is not ready."))
		d.Tap("Send")
		d.wait()
		d.See("Codex is not ready.", "Remove a.png")
		wantPrompt(d.draft, text, "/a.png", "/c.png")

		// What is typed while the prompt is on its way is the start of the next.
		taken := make(chan struct{})
		d.helper.Handle("Say", func(...any) (any, error) {
			<-taken
			return "", nil
		})
		d.Tap("Prompt")
		d.Stage.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn, Physical: fyne.HardwareKey{ScanCode: 36}})
		d.Type("And")
		close(taken)
		d.wait()
		wantPrompt(decoded[wire.Prompt](d.helper.Calls("Say")[1][1]), text, "/a.png", "/c.png")
		wantPrompt(d.draft, "And")
		d.SeeNo("Codex is not ready.")

		d.Stage.Focused().(*kit.Field).Insert(" then")
		d.window.storeDraftsNow()
		wantPrompt(d.draft, "And then")
	})
}

func TestADraftThatCouldNotBeStoredSaysSoAndIsStoredLater(t *testing.T) {
	guitest.Run(t, "draft", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.openChat()
		d.interceptWith(func(context.Context, string) error { return errAway })
		d.Tap("Prompt")
		d.Type("Wait")
		d.wait()
		d.See("This draft is not saved yet")

		d.interceptWith(func(context.Context, string) error { return nil })
		d.helper.Changed()
		d.wait()
		d.SeeNo("not saved")
		if d.draft.Text != "Wait" {
			d.T.Errorf("the helper has %q", d.draft.Text)
		}
	})
}

func TestAnOfferIsAnsweredInPlace(t *testing.T) {
	guitest.Run(t, "offer", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.chat.Offer = wire.Hooks
		d.handle("Consent", func(...any) any {
			d.chat.Offer = ""
			return ""
		})
		d.openChat()
		d.Tap("No")
		d.SeeNo("Yes")
		if got := fmt.Sprint(d.helper.Calls("Consent")); got != fmt.Sprint([][]any{{wire.Hooks, false}}) {
			d.T.Errorf("the helper was told %s", got)
		}
	})
}

func TestARefusalGoesOnceTheAgentHasStarted(t *testing.T) {
	guitest.Run(t, "chat", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.chat = wire.Chat{Agent: "Codex", Closed: "Codex is starting."}
		d.draft = wire.Prompt{Text: "mend the feed"}
		d.openChat()
		d.helper.Fail("Say", wire.Errorf(wire.Conflict, "Codex is not ready."))
		d.Tap("Send")
		d.wait()
		d.See("Codex is not ready.")

		d.change(func() { d.chat.Closed = "" })
		d.wait()
		d.SeeNo("Codex is not ready.")
	})
}
