package gui

import (
	"cmp"
	"context"
	"crypto/rand"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// firstPromptDraft is the key of the prompt box's text.
const firstPromptDraft = "first prompt"

// promptBox starts the agent on a prompt, in a new session.
type promptBox struct {
	w       *window
	view    *fyne.Container
	field   *kit.Field
	folder  *kit.Label
	start   *kit.Button
	problem *kit.Alert

	chosenDir string
	// requestID stays the same, so that trying again after a lost reply starts no second agent.
	requestID string
}

func newPromptBox(w *window) *promptBox {
	const tallest, widestFolder = 132, 120
	b := &promptBox{
		w:         w,
		field:     kit.NewArea("What should the agent do?"),
		folder:    kit.NewExcerpt("", kit.Control),
		problem:   kit.NewAlert().Quoting(),
		requestID: rand.Text(),
	}
	b.field.SetMinRowsVisible(1)
	b.field.OnKey = sendOnEnter(func() { b.start.Tap() })
	w.drafts.keep(firstPromptDraft, b.field)
	b.start = kit.NewButton("Go", kit.NoIcon, kit.Primary, b.send)

	name := kit.Row(8, kit.NewGlyph(kit.IconFolder, 20, kit.Colors.Secondary), kit.Grow(b.folder))
	choose := kit.NewTile("The agent's folder", kit.Quiet, kit.Pad(8, 0, name), b.askFolder)
	choose.Help = "Chooses the folder that the agent works in."
	field := kit.Tall(func(float32) float32 { return b.field.GrownHeight(tallest) }, b.field)
	row := kit.StandingBeside(4, 230, field, kit.Row(4, kit.Grow(kit.Within(widestFolder, choose)), b.start))
	b.view = kit.Tray(kit.Pad(4, 4, kit.Column(8, row, b.problem.View)))
	return b
}

// dir is where the agent will work: by default, where one last did. It is "" for the default workspace.
func (b *promptBox) dir() string { return cmp.Or(b.chosenDir, b.w.state.lastProject()) }

// lastProject returns the folder in which an agent last worked, or "".
func (s *state) lastProject() string {
	worked := those(s.sessions, func(s wire.Session) bool { return s.Agent != nil && !s.WorkspaceMissing })
	if len(worked) == 0 {
		return ""
	}
	return slices.MaxFunc(worked, func(a, b wire.Session) int { return a.LastUsed().Compare(b.LastUsed()) }).Workspace
}

// update is told whether Go is the screen's main action.
func (b *promptBox) update(leads bool) {
	b.folder.SetText(path.Base(b.w.shortPath(cmp.Or(b.dir(), b.w.state.node.Workspace))))
	kind := kit.Standard
	if leads {
		kind = kit.Primary
	}
	b.start.SetFace("Go", kit.NoIcon, kind)
}

func (b *promptBox) askFolder() {
	b.w.pickFolder("Where should the agent work?", b.dir(), "", func(dir string) {
		b.chosenDir = dir
		b.problem.SetError(nil)
		b.w.showState()
	})
}

func (b *promptBox) send() {
	w := b.w
	typed := b.field.Text
	grid := w.terminal.console.Terminal.GridSize()
	wanted := wire.NewAgent{
		RequestID: b.requestID,
		Dir:       b.dir(),
		Prompt:    strings.TrimSpace(typed),
		Cols:      grid.X,
		Rows:      grid.Y,
	}
	b.start.SetDisabled(true)
	b.problem.SetError(nil)
	start := func(ctx context.Context) (wire.Session, error) { return w.client.StartAgent(ctx, wanted) }
	request(start, func(s wire.Session, err error) {
		b.start.SetDisabled(false)
		if err != nil {
			b.refused(err)
			return
		}
		b.requestID = rand.Text()
		b.field.SetText(strings.TrimPrefix(b.field.Text, typed))
		if w.screen == Home {
			w.terminal.showTab(s, chatTab)
		}
	})
}

// refused leads to the sign-in if that is what is missing, and back again. The prompt stays in the box.
func (b *promptBox) refused(err error) {
	w := b.w
	signedIn := w.state.step(signInStep).State == wire.StepDone
	notReady := wire.KindOf(err) == wire.NotFound || wire.KindOf(err) == wire.Conflict
	if notReady && !signedIn && w.screen == Home {
		w.offerStep(signInStep, func() { w.show(Home) })
	} else {
		b.problem.SetError(err)
	}
}
