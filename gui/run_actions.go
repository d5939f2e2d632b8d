package gui

import (
	"context"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// actions returns a run's menu. Actions that cannot be undone come last, after a divider.
func (d *runDetail) actions() []kit.Action {
	r := d.run
	var actions []kit.Action
	add := func(applies bool, name string, icon kit.Icon, do func()) {
		if applies {
			actions = append(actions, kit.Action{Name: name, Icon: icon, Do: do})
		}
	}
	working := r.State == wire.RunWorking
	hasAgent := len(r.Charter.Agents) > 0
	finishedReview := r.State == wire.RunDone && len(r.Track) == 1 && hasAgent

	add(working || r.State == wire.RunQueued, "Pause", kit.IconSkip, d.doer(wire.RunAction{Action: wire.PauseRun}))
	add(working && len(r.Charter.Agents) > 1, "Hand off to the next agent", kit.IconNextPane,
		d.doer(wire.RunAction{Action: wire.HandOffRun}))
	add(!r.Pruned, "Open a terminal there", kit.IconTerminal, d.openTerminal)
	add(r.State == wire.RunHeld, "The repository has moved…", kit.IconFolder, d.askRelocate)
	deliver := d.doer(wire.RunAction{Action: wire.ReplaceRun, Route: "delivery"})
	add(finishedReview, "Go on as a delivery", kit.IconRuns, deliver)
	add(r.Landed != nil, "Revert this change…", kit.IconLeft, d.askRevert)
	add(!working && hasAgent, "Start afresh…", kit.IconReopen, d.askReplace)
	add(!r.State.Open() && !r.Pruned && !r.Charter.Borrowed, "Remove its worktree…", kit.IconTrash, d.askPrune)
	if r.State.Open() {
		cancel := kit.Action{Name: "Cancel the run…", Icon: kit.IconPower, Kind: kit.Destructive, Do: d.askCancel}
		actions = append(actions, kit.Action{}, cancel)
	}
	return actions
}

// doer returns a button's callback that sends the action.
func (d *runDetail) doer(action wire.RunAction) func() {
	return func() { d.act(action, d.w.stage.Report) }
}

func (d *runDetail) confirm(title, verb, consequence string, action wire.RunAction) {
	agree := kit.Action{Name: verb, Kind: kit.Destructive, Do: d.doer(action)}
	d.w.stage.Ask(title, agree, kit.NewListing(consequence, kit.Body))
}

func (d *runDetail) askRelocate() {
	d.w.pickFolder("Find the repository", "", "Approvals do not carry over a move.", func(dir string) {
		d.act(wire.RunAction{Action: wire.RelocateRun, Dir: dir}, d.w.stage.Report)
	})
}

func (d *runDetail) askRevert() {
	consequence := "A new commit on " + d.run.Charter.Trunk + " takes this change back, and keeps what came after it. "
	if d.run.Charter.Check != "" {
		consequence += "It lands once the check has passed. "
	}
	d.confirm("Revert this change?", "Revert", consequence+"Nothing is pushed.", wire.RunAction{Action: wire.RevertRun})
}

func (d *runDetail) askReplace() {
	d.confirm("Start this goal afresh?", "Start afresh",
		"A new run starts from trunk, with no approval. This one is closed, and its files are kept.",
		wire.RunAction{Action: wire.ReplaceRun, Revision: d.run.Revision})
}

func (d *runDetail) askPrune() {
	action := wire.RunAction{Action: wire.PruneRun}
	consequence := "It goes only if all its work is on " + d.run.Charter.Trunk + ". The evidence stays."
	if landed := d.run.Landed; landed != nil && len(landed.LeftOut) > 0 {
		action.Discard = true
		consequence += " These files never landed, because Git ignores them, and are deleted with it: " +
			strings.Join(landed.LeftOut, ", ")
	}
	d.confirm("Remove the worktree?", "Remove", consequence, action)
}

func (d *runDetail) askCancel() {
	const consequence = "Whatever is running is stopped, and nothing lands. Its files are kept."
	d.confirm("Cancel this run?", "Stop it for good", consequence, wire.RunAction{Action: wire.CancelRun})
}

// decide sends an approval at once, and asks for a reason for any other ruling. The decision names the
// digest of the checkpoint on screen, so it cannot apply to a newer one.
func (d *runDetail) decide(digest string, ruling wire.Ruling) {
	action := wire.RunAction{Action: wire.DecideRun, Decision: wire.Decision{Digest: digest, Ruling: ruling}}
	if ruling == wire.Approved {
		d.act(action, d.w.stage.Report)
		return
	}
	reason := kit.NewField("Your reason")
	body := []fyne.CanvasObject{kit.Labelled("The agent reads this, and does the phase again", reason)}
	build := slices.IndexFunc(d.run.Track, func(s wire.Station) bool { return s.Phase == "build" })
	if build > 0 && d.run.Track[build].State == "accepted" {
		const detail = "For a change to the source. Approvals from Build on are void."
		goBack := newSwitch("Go back to Build", detail, func(on bool) {
			action.Decision.BackTo = ""
			if on {
				action.Decision.BackTo = "build"
			}
		})
		body = append(body, goBack.View)
	}

	titles := map[wire.Ruling]string{wire.ChangesRequested: "Request changes", wire.Rejected: "Reject this checkpoint"}
	d.w.showForm(titles[ruling], "Send", reason, body, func(done func(error)) {
		action.Decision.Reason = reason.Text
		d.act(action, done)
	}).submitOnEnter(reason)
}

// newSwitch makes a toggle for a form, which shows its new state at once.
func newSwitch(label, detail string, changed func(on bool)) (toggle *kit.Toggle) {
	toggle = kit.NewToggle(label, detail, func(on bool) {
		toggle.Set(on)
		changed(on)
	})
	return toggle
}

// asks reports whether the run is held for an agent's question.
func (d *runDetail) asks() bool {
	return len(d.run.Attempts) > 0 && d.run.Attempts[len(d.run.Attempts)-1].Outcome == wire.Asked
}

func (d *runDetail) askResume() {
	action := wire.RunAction{Action: wire.ResumeRun}
	charter := d.run.Charter
	body := []fyne.CanvasObject{kit.NewListing(d.run.Reason, kit.Body)}
	if len(d.run.Strays) > 0 {
		body = append(body, d.strayChoice(&action))
	}
	message := kit.NewField("An answer or a hint")
	messageLabel := "For the agent, if you like"
	var focus fyne.Focusable
	if d.asks() {
		messageLabel, focus = "Your answer", message
	}
	agents := newAgentChoice(d.w, charter)
	if len(charter.Agents) > 0 {
		body = append(body, kit.Labelled(messageLabel, message), agents.view)
	}
	commands := newRunCommands()
	commands.check.SetText(charter.Check)
	commands.prepare.SetText(charter.Prepare)
	body = append(body, commands.checkView(), commands.prepareView())
	if !charter.Unconfined {
		body = append(body, commands.sandboxView())
	}
	d.w.showForm("Resume the run", "Resume", focus, body, func(done func(error)) {
		action.Reason = message.Text
		action.Agents = agents.chain()
		action.Check = commands.check.Text
		action.Prepare = new(commands.prepare.Text)
		action.Unconfined = commands.unconfined
		d.act(action, done)
	}).submitOnEnter(message)
}

// strayChoice lets the owner choose whether resuming undoes the writes outside the scope, or adds them
// to the scope.
func (d *runDetail) strayChoice(action *wire.RunAction) fyne.CanvasObject {
	var paths []string
	for _, stray := range d.run.Strays {
		paths = append(paths, path.Join(d.run.Workspace, stray))
	}
	var choice *kit.Choice[bool]
	choice = kit.NewChoice(func(discard bool) {
		choice.Set(discard)
		action.Discard, action.Scope = discard, paths
		if discard {
			action.Scope = nil
		}
	}, kit.Option[bool]{Name: "Undo them", Value: true}, kit.Option[bool]{Name: "Allow them", Value: false})
	return kit.Labelled("Those writes; what is undone is kept as a patch", choice.View)
}

func (d *runDetail) askPolicy() {
	chosen := map[string]bool{}
	rows := kit.Column(0)
	for _, station := range d.run.Track {
		if station.Phase != "land" {
			chosen[station.Phase] = slices.Contains(d.run.Policy.Phases, station.Phase)
			choose := func(on bool) { chosen[station.Phase] = on }
			toggle := newSwitch("Approve "+station.Title, "When every check passes", choose)
			toggle.Set(chosen[station.Phase])
			rows.Add(toggle.View)
		}
	}
	shown := strings.Join(d.run.Policy.Conditions, "\n")
	conditions := kit.NewArea("Commands, one to a line")
	conditions.SetText(shown)
	about := kit.NewParagraph("For this run alone. A failed or unknown check still waits for you. "+
		"It stops when you request changes, or when sealed evidence changes.", kit.Body)
	body := []fyne.CanvasObject{about, rows, kit.Labelled("Your own conditions, which must pass too", conditions)}
	d.w.showForm("Automatic approval", "Save", nil, body, func(done func(error)) {
		action := wire.RunAction{Action: wire.SetRunPolicy}
		for _, station := range d.run.Track {
			if chosen[station.Phase] {
				action.Phases = append(action.Phases, station.Phase)
			}
		}
		switch {
		case len(action.Phases) == 0 && conditions.Text == shown: // Turning the policy off ends its conditions.
		case conditions.Text == shown: // One that came from the command line may have several lines.
			action.Conditions = d.run.Policy.Conditions
		default:
			action.Conditions = strings.Split(conditions.Text, "\n")
		}
		d.act(action, done)
	})
}

// askLand lands the worktree that a session works in.
func (w *window) askLand(s wire.Session) {
	message := kit.NewField("Commit message")
	message.SetText(s.Name)
	commands := newRunCommands()
	request(func(ctx context.Context) (wire.Project, error) {
		return w.client.Project(ctx, s.Workspace)
	}, func(p wire.Project, _ error) { commands.suggest(p) })
	const about = "What is uncommitted is committed. " +
		"The work is rebased, tested and added to the main checkout's branch. Nothing is pushed."
	body := []fyne.CanvasObject{
		kit.NewParagraph(about, kit.Body),
		kit.Labelled("Message", message),
		kit.Labelled("Check; with none it lands untested", commands.check),
		commands.prepareView(),
		commands.sandboxView(),
	}
	w.showForm("Land this worktree", "Land", nil, body, func(done func(error)) {
		wanted := wire.NewRun{Route: wire.SessionRoute, Dir: s.Workspace, Goal: message.Text}
		commands.fill(&wanted)
		w.startRun(wanted, done)
	})
}
