package gui

import (
	"context"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/helper/wire"
)

// actions is a run's menu. What cannot be undone sits apart, at the end.
func (d *runDetail) actions() (actions []kit.Action) {
	r, w := d.run, d.w
	add := func(applies bool, name string, icon kit.Icon, do func()) {
		if applies {
			actions = append(actions, kit.Action{Name: name, Icon: icon, Do: do})
		}
	}
	do := func(action wire.RunAction) func() { return func() { d.act(action, w.stage.Report) } }
	confirm := func(title, verb, consequence string, action wire.RunAction) func() {
		return func() {
			w.stage.Ask(title, kit.Action{Name: verb, Kind: kit.Destructive, Do: do(action)}, kit.NewParagraph(consequence, kit.Body))
		}
	}
	working, own := r.State == wire.RunWorking, !r.Charter.Borrowed
	add(working || r.State == wire.RunQueued, "Pause", kit.IconSkip, do(wire.RunAction{Action: "pause"}))
	add(working && len(r.Charter.Agents) > 1, "Hand off to the next agent", kit.IconNextPane, do(wire.RunAction{Action: "handoff"}))
	add(!r.Pruned, "Open a terminal there", kit.IconTerminal, func() {
		w.terminal.open(func(ctx context.Context) (wire.Session, error) {
			return w.client.Create(ctx, wire.NewSession{Dir: r.Charter.Worktree})
		})
	})
	add(r.State == wire.RunHeld, "The repository has moved…", kit.IconFolder, func() {
		w.pickFolder("Find the repository", "", "Approvals do not carry over a move.", func(dir string) { do(wire.RunAction{Action: "relocate", Dir: dir})() })
	})
	add(r.State == wire.RunDone && len(r.Track) == 1 && own, "Go on as a delivery", kit.IconRuns, do(wire.RunAction{Action: "replace", Route: "delivery"}))
	add(!working && own, "Start afresh…", kit.IconReopen, confirm("Start this goal afresh?", "Start afresh",
		"A new run starts from trunk, with no approval. This one is closed, and its files are kept.", wire.RunAction{Action: "replace", Revision: r.Revision}))
	add(!r.State.Open() && !r.Pruned && own, "Remove its worktree…", kit.IconTrash, confirm("Remove the worktree?", "Remove",
		"It goes only if all its work is on "+r.Charter.Trunk+". Files that Git ignores go with it. The evidence stays.", wire.RunAction{Action: "prune"}))
	if r.State.Open() {
		actions = append(actions, kit.Action{}, kit.Action{Name: "Cancel the run…", Icon: kit.IconPower, Kind: kit.Destructive,
			Do: confirm("Cancel this run?", "Stop it for good", "Whatever is running is stopped, and nothing lands. Its files are kept.", wire.RunAction{Action: "cancel"})})
	}
	return actions
}

// decide sends an approval at once, and asks for the reason of any other ruling. Each binds to the digest on screen.
func (d *runDetail) decide(digest string, ruling wire.Ruling) {
	action := wire.RunAction{Action: "decide", Decision: wire.Decision{Digest: digest, Ruling: ruling}}
	if ruling == wire.Approved {
		d.act(action, d.w.stage.Report)
		return
	}
	reason := kit.NewField("Your reason")
	body := []fyne.CanvasObject{kit.Labelled("The agent reads this, and does the phase again", reason)}
	if build := slices.IndexFunc(d.run.Track, func(s wire.Station) bool { return s.Phase == "build" }); build > 0 && d.run.Track[build].State == "accepted" {
		body = append(body, newSwitch("Go back to Build", "For a change to the source. Approvals from Build on are void.", func(on bool) {
			action.Decision.BackTo = map[bool]string{true: "build"}[on]
		}).View)
	}
	title := map[wire.Ruling]string{wire.ChangesRequested: "Request changes", wire.Rejected: "Reject this checkpoint"}[ruling]
	d.w.showForm(title, "Send", reason, body, func(done func(error)) {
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
	action, message := wire.RunAction{Action: "resume"}, kit.NewField("An answer or a hint")
	body := []fyne.CanvasObject{kit.NewListing(d.run.Reason, kit.Body)}
	if strays := d.run.Strays; len(strays) > 0 {
		var choice *kit.Choice[bool]
		choice = kit.NewChoice(func(discard bool) {
			choice.Set(discard)
			action.Discard, action.Scope = discard, nil
			for _, stray := range strays {
				if !discard {
					action.Scope = append(action.Scope, path.Join(d.run.Workspace, stray))
				}
			}
		}, kit.Option[bool]{Name: "Undo them", Value: true}, kit.Option[bool]{Name: "Allow them", Value: false})
		body = append(body, kit.Labelled("Those writes; what is undone is kept as a patch", choice.View))
	}
	check := kit.NewField("Check command")
	check.SetText(d.run.Charter.Check)
	var focus fyne.Focusable
	if d.asks() {
		focus = message
	}
	agents := newAgentChoice(d.w, d.run.Charter.Agents)
	if !d.run.Charter.Borrowed {
		body = append(body, kit.Labelled(map[bool]string{true: "Your answer", false: "For the agent, if you like"}[d.asks()], message), agents.view)
	}
	d.w.showForm("Resume the run", "Resume", focus, append(body, kit.Labelled("Check", check)), func(done func(error)) {
		action.Reason, action.Agents, action.Check = message.Text, agents.chain, check.Text
		d.act(action, done)
	}).submitOnEnter(message)
}

func (d *runDetail) askPolicy() {
	chosen := map[string]bool{}
	rows := kit.Column(0)
	for _, station := range d.run.Track {
		if station.Phase != "land" {
			chosen[station.Phase] = slices.Contains(d.run.Policy.Phases, station.Phase)
			toggle := newSwitch("Approve "+station.Title, "When every check passes", func(on bool) { chosen[station.Phase] = on })
			toggle.Set(chosen[station.Phase])
			rows.Add(toggle.View)
		}
	}
	about := kit.NewParagraph("For this run alone. A failed or unknown check still waits for you. It stops when you request changes, or when sealed evidence changes.", kit.Body)
	d.w.showForm("Automatic approval", "Save", nil, []fyne.CanvasObject{about, rows}, func(done func(error)) {
		action := wire.RunAction{Action: "policy"}
		for _, station := range d.run.Track {
			if chosen[station.Phase] {
				action.Phases = append(action.Phases, station.Phase)
			}
		}
		d.act(action, done)
	})
}

// askLand lands the worktree that a session works in.
func (w *window) askLand(s wire.Session) {
	message, check := kit.NewField("Commit message"), kit.NewField("Check command")
	message.SetText(s.Name)
	request(func(ctx context.Context) (wire.Project, error) { return w.client.Project(ctx, s.Workspace) }, func(p wire.Project, _ error) {
		if check.Text == "" {
			check.SetText(p.Check)
		}
	})
	w.showForm("Land this worktree", "Land", nil, []fyne.CanvasObject{
		kit.NewParagraph("What is uncommitted is committed. The work is rebased, tested and added to the main checkout's branch. Nothing is pushed.", kit.Body),
		kit.Labelled("Message", message), kit.Labelled("Check; with none it lands untested", check),
	}, func(done func(error)) {
		w.startRun(wire.NewRun{Route: wire.SessionRoute, Dir: s.Workspace, Goal: message.Text, Check: strings.TrimSpace(check.Text)}, done)
	})
}
