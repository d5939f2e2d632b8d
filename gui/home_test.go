package gui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/internal/display/inspect"
)

// record answers a method, and returns the requests that it has had so far.
func record[T any](d *desk, method string, answer any, err error) *[]T {
	requests := new([]T)
	d.helper.Handle(method, func(args ...any) (any, error) {
		*requests = append(*requests, decoded[T](args[0]))
		return answer, err
	})
	return requests
}

// listSessions has the helper announce other sessions.
func (d *desk) listSessions(sessions []wire.Session) {
	d.helper.Answer("List", sessions)
	d.window.reload()
	d.Settle()
}

// rowsInView returns the names of the sessions whose rows can be seen whole.
func (d *desk) rowsInView() (names []string) {
	for _, item := range d.Look().Items {
		if name, isRow := strings.CutPrefix(item.Name, "Session “"); isRow && item.Bounds.In(item.View) {
			names = append(names, strings.TrimSuffix(name, "”"))
		}
	}
	return names
}

func jobs(count int) (sessions []wire.Session) {
	for i := range count {
		id := fmt.Sprint("job ", i)
		sessions = append(sessions, wire.Session{
			ID:        id,
			Name:      id,
			State:     wire.Detached,
			Workspace: guitest.Home,
			LastLine:  "block 912,004",
			CreatedAt: time.Now().Add(-time.Duration(i+1) * time.Hour),
		})
	}
	return sessions
}

func TestAPromptFromHomeTakesTwoTapsAndOpensItsChat(t *testing.T) {
	guitest.Run(t, "home", func(w *guitest.Window) {
		d := newTalkDesk(w)
		started := record[wire.NewAgent](d.desk, "StartAgent", guitest.Sessions()[1], nil)
		d.open(Home)
		d.Tap("What should the agent do?")
		d.Type("mend the feed")
		d.Tap("Go")

		if len(*started) != 1 || (*started)[0].Prompt != "mend the feed" {
			d.T.Fatalf("the helper was asked for %+v", *started)
		}
		if dir := (*started)[0].Dir; dir != guitest.Home+"/Work/notes" {
			d.T.Errorf("the agent starts in %q, and not where one last worked", dir)
		}
		if d.window.frontChat() == nil {
			d.T.Errorf("the screen is %q, with the tab %q", d.window.screen, d.window.terminal.tab)
		}
		d.Tap("Home")
		if left := d.Look().Control("What should the agent do?").Value; left != "" {
			d.T.Errorf("the box still holds %q", left)
		}
	})
}

func TestAPromptWaitsInItsBoxForTheSignIn(t *testing.T) {
	guitest.Run(t, "home", func(w *guitest.Window) {
		d := newDesk(w)
		started := record[wire.NewAgent](d, "StartAgent", nil, wire.Errorf(wire.Conflict, "Sign in first."))
		d.open(Home)
		d.Tap("The agent's folder", "Choose", "What should the agent do?")
		d.Type("mend the feed")
		d.Tap("Go")
		d.wantScreen(Setup)
		d.Escape()
		d.wantScreen(Home)

		d.Tap("Go")
		first := (*started)[0]
		if first.Dir != guitest.Home || first.Prompt != "mend the feed" || (*started)[1] != first {
			d.T.Errorf("the helper was asked for %+v", *started)
		}
	})
}

func TestTerminalOpensAPromptAndNeverABusySession(t *testing.T) {
	guitest.Run(t, "home", func(w *guitest.Window) {
		d := newDesk(w)
		d.open(Home)
		d.Tap("Terminal")
		if got := d.window.terminal.session.ID; got != "new" {
			d.T.Errorf("with every session busy, it opened %q", got)
		}

		d.Tap("Home")
		d.listSessions(append(guitest.Sessions(), jobs(2)...))
		d.Tap("Terminal")
		if got := d.window.terminal.session.ID; got != "job 0" {
			d.T.Errorf("with two idle shells, it opened %q", got)
		}
	})
}

func TestTerminalOpensInTheFolderThatWasChosen(t *testing.T) {
	guitest.Run(t, "home", func(w *guitest.Window) {
		d := newDesk(w)
		created := record[wire.NewSession](d, "Create", wire.Session{ID: "new", State: wire.Detached}, nil)
		d.open(Home)
		elsewhere := jobs(1)
		elsewhere[0].Workspace = "/srv/other"
		d.listSessions(elsewhere)
		d.Tap("The agent's folder", "Choose", "Terminal")
		if len(*created) != 1 || (*created)[0].Dir != guitest.Home {
			d.T.Errorf("the helper was asked for %+v", *created)
		}
	})
}

func TestFourRowsFitASmallPanelAndStayWhereTheyAre(t *testing.T) {
	guitest.Run(t, "sessions", func(w *guitest.Window) {
		d := newEmptyDesk(w)
		d.Resize(fyne.NewSize(800, 480))
		d.open(Sessions)
		sessions := jobs(9)
		want := []string{"job 0", "job 1", "job 2", "job 3"}
		d.listSessions(sessions)
		d.See("block 912,004")
		if diff := cmp.Diff(want, d.rowsInView()); diff != "" {
			d.T.Errorf("the rows in view (-want +got):\n%s", diff)
		}

		sessions[8].LastAttachedAt = new(time.Now())
		slices.Reverse(sessions)
		d.listSessions(sessions)
		if diff := cmp.Diff(want, d.rowsInView()); diff != "" {
			d.T.Errorf("after another was used (-want +got):\n%s", diff)
		}
		d.Tap("Home")
		d.See("Session “job 8”", "All sessions")
		d.SeeNo("Session “job 7”")
	})
}

func TestTheCountIsInViewOnEveryScreenHoweverFarItIsScrolled(t *testing.T) {
	for _, size := range []fyne.Size{{Width: 390, Height: 844}, {Width: 1280, Height: 800}} {
		guitest.Run(t, fmt.Sprint(size), func(w *guitest.Window) {
			d := newDesk(w)
			d.Resize(size)
			d.open(Home)
			isCount := func(item inspect.Item) bool {
				scrollsAway := item.Scrolls && item.View.Dx() > 300
				return item.Name == fmt.Sprint(d.window.state.needCount()) && !scrollsAway && item.Bounds.In(item.View)
			}
			check := func() {
				if !slices.ContainsFunc(d.Look().Items, isCount) {
					d.T.Errorf("the screen %q has no count that stays in view", d.window.screen)
				}
			}
			for _, screen := range Screens() {
				d.window.navigate(screen)
				check()
			}
			d.window.preview(guitest.App().Dir)
			check()
		})
	}
}

func TestAFinishedAgentIsMentionedOnlyWhereItCannotBeSeen(t *testing.T) {
	const notice = "Codex has finished in “notes”."
	for screen, wanted := range map[Screen]bool{Usage: true, Home: false} {
		guitest.Run(t, string(screen), func(w *guitest.Window) {
			d := newDesk(w)
			d.open(screen)
			for _, attention := range []wire.Attention{wire.Working, wire.Finished} {
				sessions := guitest.Sessions()
				sessions[1].Agent.Attention = attention
				d.listSessions(sessions)
			}
			if got := d.Look().Shows(notice); got != wanted {
				d.T.Errorf("the notice is shown: %t, want %t", got, wanted)
			}
		})
	}
}

func TestADialogUsesTheWidthOfAShortScreen(t *testing.T) {
	guitest.Run(t, "new session", func(w *guitest.Window) {
		d := newDesk(w)
		d.Resize(fyne.NewSize(800, 480))
		d.open(Home)
		d.Tap("New session")
		inView := func(names ...string) {
			d.T.Helper()
			for _, name := range names {
				if control := d.Look().Control(name); !control.Bounds.In(control.View) {
					d.T.Errorf("%q is at %v, and so not within %v", name, control.Bounds, control.View)
				}
			}
		}
		inView("A folder", "Named after its folder", "Workspace folder", "Shell", "Create")
		d.showKeyboard()
		inView("Named after its folder", "Workspace folder", "Create")
	})
}

func TestOnlyTwoTapsAtOnePlaceSelectAWord(t *testing.T) {
	guitest.Run(t, "prompt", func(w *guitest.Window) {
		d := newTalkDesk(w)
		d.open(Home)
		d.Tap("What should the agent do?")
		d.Type("ebb and flood")
		corner := d.Look().Control("What should the agent do?").Bounds.Min
		first := fyne.NewPos(float32(corner.X+20), float32(corner.Y+20))
		field := d.window.front.(*homePage).prompt.field
		tap := func(at fyne.Position) {
			d.tapAt(at)
			field.DoubleTapped(&fyne.PointEvent{}) // As Fyne does after any two quick taps.
			time.Sleep(100 * time.Millisecond)
		}

		tap(first.AddXY(200, 0))
		tap(first)
		d.Type("x")
		tap(first)
		if selected := field.SelectedText(); selected != "" || len(field.Text) != len("ebb and floodx") {
			d.T.Errorf("%q is selected in %q", selected, field.Text)
		}
		tap(first)
		if selected := field.SelectedText(); len(selected) != len("ebbx") {
			d.T.Errorf("a double tap selected %q", selected)
		}
	})
}

func TestNothingIsChosenOrStartedOnAnAnswerThatIsStillOnItsWay(t *testing.T) {
	guitest.Run(t, "new run", func(w *guitest.Window) {
		d := newDesk(w)
		d.open(Runs)
		d.Tap("New run", "~/Work/tides")
		answer := make(chan struct{})
		d.interceptWith(func(context.Context, string) error {
			<-answer
			return nil
		})
		for _, step := range [][2]string{{"recipes", "Choose"}, {"Choose", "Start"}} {
			d.Tap(step[0])
			if d.Look().Offers(step[1]) {
				d.T.Errorf("%s is offered before the answer to %s", step[1], step[0])
			}
			answer <- struct{}{}
			if !d.Look().Offers(step[1]) {
				d.T.Errorf("%s is not offered after the answer to %s", step[1], step[0])
			}
		}
		close(answer)
	})
}

func TestAnAnswerFromHomeIsAcknowledged(t *testing.T) {
	guitest.Run(t, "home", func(w *guitest.Window) {
		d := newTalkDesk(w, guitest.CommandAsk("first", "ls -l"))
		d.open(Home)
		d.wait()
		d.Tap("Allow")
		d.See("Your answer was sent")
	})
}

func TestANewRunBeginsWhereAnAgentLastWorked(t *testing.T) {
	guitest.Run(t, "runs", func(w *guitest.Window) {
		d := newDesk(w)
		d.helper.Answer("Runs", wire.RunList{})
		d.open(Runs)
		d.Tap("Start a run")
		d.See("~/Work/notes")
	})
}

func TestTheBarMakesRoomForTheKeyboardUnlessItHasACount(t *testing.T) {
	guitest.Run(t, "home", func(w *guitest.Window) {
		d := newEmptyDesk(w)
		d.Resize(fyne.NewSize(800, 480))
		d.open(Home)
		d.Tap("What should the agent do?")
		d.showKeyboard()
		d.SeeNo("Sessions")
		d.listSessions(guitest.Sessions())
		d.See("Sessions")
	})
}
