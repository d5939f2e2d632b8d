package dashboards

import (
	"cmp"
	"fmt"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// review is a checkpoint: its checks, the decision, and its evidence.
type review struct {
	RunServices
	root            *fyne.Container
	summary, papers *part
	buttons         *fyne.Container
	approve         *kit.Button

	phase   string // The owner's choice, or "" to follow the run.
	showing string
	digest  string
	unread  int // Papers that are not on screen yet.
	pending bool
	lands   bool // Approving is the last decision before trunk moves.
}

func newReview(services RunServices) *review {
	r := &review{RunServices: services, summary: newPart(14), papers: newPart(16)}
	button := func(name string, icon kit.Icon, kind kit.Kind, ruling wire.Ruling) *kit.Button {
		return kit.NewButton(name, icon, kind, func() { r.Decide(r.digest, ruling) })
	}
	r.approve = button("Approve", kit.IconCheck, kit.Primary, wire.Approved)
	requestChanges := button("Request changes", kit.IconPencil, kit.Standard, wire.ChangesRequested)
	reject := button("Reject", kit.IconClose, kit.Standard, wire.Rejected)
	r.buttons = kit.Grid(8, 0, r.approve, requestChanges, reject)
	r.root = kit.Column(16, kit.Card(kit.Column(16, r.summary.view, r.buttons)), r.papers.view)
	return r
}

func (r *review) view() fyne.CanvasObject { return r.root }

func (r *review) show(run wire.Run, _ bool) {
	c, found := newest(run, func(c wire.Checkpoint) bool { return r.phase == "" || c.Phase == r.phase })
	r.showing = cmp.Or(c.Phase, r.phase)
	r.digest = c.Digest
	r.pending = run.Awaits(c)
	r.lands = run.LandsAfter(c.Phase)
	// If the owner sent this phase back before, show their reason, so that they can check the fix.
	refused, _ := newest(run, func(old wire.Checkpoint) bool {
		if old.Digest == c.Digest || old.Decision == nil {
			return false
		}
		return old.Decision.Ruling != wire.Approved && cmp.Or(old.Decision.BackTo, old.Phase) == c.Phase
	})
	c.Shown = false // Drawing the checkpoint sets Shown, which must not cause another redraw.
	r.summary.show([]any{c, r.phase, r.pending}, func() []fyne.CanvasObject {
		if !found {
			subject := cmp.Or(words.Title(r.phase), "The run")
			note := subject + " has sealed nothing. When a phase ends, its evidence appears here."
			return []fyne.CanvasObject{kit.NewParagraph(note, kit.Body)}
		}
		return r.summarise(c, refused.Decision)
	})
	r.papers.show(c.Digest, func() []fyne.CanvasObject { return r.read(c) })
	kit.SetVisible(r.buttons, r.pending)
	r.offer()
}

// offer enables approval only once the checkpoint's evidence is on screen.
func (r *review) offer() {
	name := "Approve"
	if r.unread > 0 {
		name = "Evidence not loaded"
	} else if r.lands {
		name = "Approve and land"
	}
	r.approve.SetFace(name, kit.IconCheck, kit.Primary)
	r.approve.SetDisabled(r.unread > 0)
}

func (r *review) summarise(c wire.Checkpoint, earlier *wire.Decision) []fyne.CanvasObject {
	state := words.Decision(c)
	tone := kit.Neutral
	if r.pending {
		state, tone = "Needs you", kit.Warning
	} else if c.Decision != nil && c.Decision.Ruling == wire.Approved && !c.Stale {
		tone = kit.Success
	}

	title := kit.NewParagraph(words.Title(c.Phase)+" checkpoint", kit.CardTitle)
	stateLine := kit.NewListing(state, kit.Tag.In(tone.Text()))
	seal := kit.NewListing(fmt.Sprintf("Visit %d, sealed as %.12s", c.Visit, c.Digest), kit.Caption)
	rows := []fyne.CanvasObject{kit.Column(2, title, stateLine, seal)}
	if c.Submission.Summary != "" {
		rows = append(rows, kit.NewListing(c.Submission.Summary, kit.Body))
	}
	if earlier != nil {
		note := "Done again after you said: " + cmp.Or(earlier.Reason, "rejected")
		rows = append(rows, kit.Inset(kit.NewListing(note, kit.Body)))
	}
	if c.Decision != nil && c.Decision.Reason != "" {
		rows = append(rows, kit.Inset(kit.NewListing("You said: "+c.Decision.Reason, kit.Body)))
	}
	for _, v := range c.Checks {
		rows = append(rows, entry(v.Name, words.Title(v.Result), resultTones[v.Result], v.Detail))
	}
	for _, f := range c.Submission.Findings {
		rows = append(rows, entry(f.ID+": "+f.Text, words.Title(f.Severity), severityTones[f.Severity], f.Location))
	}
	return rows
}

var severityTones = map[string]kit.Tone{"medium": kit.Warning, "high": kit.Danger, "critical": kit.Danger}

// renderers draw the kinds of evidence that are shown in full, and not behind a button.
var renderers = map[string]func(string) fyne.CanvasObject{"document": document, "diff": diff}

// read fetches the documents and the change, and offers the other files.
func (r *review) read(c wire.Checkpoint) (cards []fyne.CanvasObject) {
	r.unread = 0
	var files []fyne.CanvasObject
	for _, evidence := range c.Evidence {
		render := renderers[evidence.Kind]
		if render == nil {
			files = append(files, r.fileButton(evidence.Name, evidence))
			continue
		}
		r.unread++
		body := kit.Column(0, kit.NewParagraph("Loading…", kit.Body))
		cards = append(cards, kit.Card(kit.Column(12, kit.NewListing(evidence.Name, kit.Tag), body)))
		r.Evidence(evidence.Digest, func(text string, err error) {
			defer body.Refresh()
			if err != nil {
				body.Objects = []fyne.CanvasObject{kit.NewListing(kit.Sentence(err), kit.Body.In(kit.Danger.Text()))}
				return
			}
			body.Objects = []fyne.CanvasObject{render(text)}

			onScreen := r.papers.view.Objects
			if len(onScreen) == 0 || onScreen[0] != cards[0] {
				return // These cards are not the ones on screen.
			}
			r.unread--
			if r.unread == 0 && r.pending {
				r.Shown(c.Digest)
			}
			r.offer()
		})
	}
	if c.Submission.Tasks != nil {
		cards = append(cards, section("Tasks", taskRows(c.Submission.Tasks)...)...)
	}
	var criteria []fyne.CanvasObject
	for _, criterion := range append(c.Submission.Criteria, c.Submission.Tests...) {
		id := kit.NewLabel(criterion.ID, kit.Strong)
		criteria = append(criteria, kit.Hanging(8, id, kit.NewListing(criterion.Text, kit.Body)))
	}
	title := "Criteria"
	if c.Submission.Tests != nil {
		title = "A test for each criterion"
	}
	cards = append(cards, section(title, criteria...)...)
	if files != nil {
		cards = append(cards, section("Other evidence", kit.Column(8, files...))...)
	}
	return cards
}
