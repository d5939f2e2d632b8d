package gui

import (
	"context"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// runIcons gives the icon for each action of a run's menu.
var runIcons = map[wire.RunVerb]kit.Icon{
	wire.PauseRun:   kit.IconSkip,
	wire.HandOffRun: kit.IconNextPane,
	wire.ReplaceRun: kit.IconReopen,
	wire.RevertRun:  kit.IconUndo,
	wire.PruneRun:   kit.IconTrash,
	wire.CancelRun:  kit.IconPower,
}

// actions returns a run's menu. Cancelling, which cannot be undone, comes last, after a divider.
func (p *runPage) actions() (actions []kit.Action) {
	add := func(applies bool, name string, icon kit.Icon, do func()) {
		if applies {
			actions = append(actions, kit.Action{Name: name, Icon: icon, Do: do})
		}
	}
	_, awaited := awaitedCheckpoint(p.run)
	add(awaited, "Reject, and have it done again…", kit.IconClose, func() { p.askRefusal(wire.Rejected) })
	add(!p.run.Pruned, "Open a terminal there", kit.IconTerminal, p.openTerminal)
	add(p.run.State == wire.RunHeld, "The repository has moved…", kit.IconFolder, p.askRelocate)

	for _, choice := range words.RunMenu(p.run) {
		action := kit.Action{Name: choice.Name, Icon: runIcons[choice.Action.Action], Do: func() { p.take(choice) }}
		if choice.Action.Action == wire.CancelRun {
			action.Kind = kit.Destructive
			actions = append(actions, kit.Action{})
		}
		actions = append(actions, action)
	}
	return actions
}

// doer returns a button's callback that sends the action.
func (p *runPage) doer(action wire.RunAction) func() {
	return func() { p.act(action, p.w.stage.Report) }
}

// take sends an action of the menu, once the owner has agreed to its question, if it has one.
func (p *runPage) take(choice words.RunChoice) {
	if choice.Question == "" {
		p.act(choice.Action, p.w.stage.Report)
		return
	}
	agree := kit.Action{Name: choice.Verb, Kind: kit.Destructive, Do: p.doer(choice.Action)}
	p.w.stage.Ask(choice.Question, agree, kit.NewListing(choice.Consequence, kit.Body))
}

func (p *runPage) askRelocate() {
	p.w.pickFolder("Find the repository", "", "Approvals do not carry over a move.", func(dir string) {
		p.act(wire.RunAction{Action: wire.RelocateRun, Dir: dir}, p.w.stage.Report)
	})
}

// newSwitch makes a toggle for a form, which shows its new state at once.
func newSwitch(label, detail string, changed func(on bool)) (toggle *kit.Toggle) {
	toggle = kit.NewToggle(label, detail, func(on bool) {
		toggle.Set(on)
		changed(on)
	})
	return toggle
}

func (p *runPage) askResume() {
	action := wire.RunAction{Action: wire.ResumeRun}
	charter := p.run.Charter
	body := []fyne.CanvasObject{kit.NewListing(words.RunStatus(p.run.RunSummary), kit.Body)}
	if len(p.run.Strays) > 0 {
		body = append(body, p.strayChoice(&action))
	}
	message := kit.NewSentenceField("An answer or a hint")
	draft := "resume " + p.id
	p.w.drafts.keep(draft, message)
	messageLabel := "For the agent, if you like"
	var focus fyne.Focusable
	if p.run.Asks() {
		messageLabel, focus = "Your answer", message
	}
	agents := newAgentChoice(p.w, charter)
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
	p.w.showForm("Resume the run", "Resume", focus, body, func(done func(error)) {
		action.Reason = message.Text
		action.Agents = agents.chain()
		action.Check = commands.check.Text
		action.Prepare = new(commands.prepare.Text)
		action.Unconfined = commands.unconfined
		p.act(action, p.w.drafts.dropOnSuccess(draft, done))
	}).submitOnEnter(message)
}

// strayChoice lets the owner choose whether resuming undoes the writes outside the scope, or adds them
// to the scope.
func (p *runPage) strayChoice(action *wire.RunAction) fyne.CanvasObject {
	var paths []string
	for _, stray := range p.run.Strays {
		paths = append(paths, path.Join(p.run.Workspace, stray))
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

func (p *runPage) askPolicy() {
	chosen := map[string]bool{}
	rows := kit.Column(0)
	for _, station := range p.run.Track {
		if station.Phase != "land" {
			chosen[station.Phase] = slices.Contains(p.run.Policy.Phases, station.Phase)
			choose := func(on bool) { chosen[station.Phase] = on }
			toggle := newSwitch("Approve "+station.Title, "When every check passes", choose)
			toggle.Set(chosen[station.Phase])
			rows.Add(toggle.View)
		}
	}
	shown := strings.Join(p.run.Policy.Conditions, "\n")
	conditions := kit.NewArea("Commands, one to a line")
	conditions.Prose = false
	conditions.SetText(shown)
	about := kit.NewParagraph("For this run alone. A failed or unknown check still waits for you. "+
		"It stops when you request changes, or when sealed evidence changes.", kit.Body)
	body := []fyne.CanvasObject{about, rows, kit.Labelled("Your own conditions, which must pass too", conditions)}
	p.w.showForm("Automatic approval", "Save", nil, body, func(done func(error)) {
		action := wire.RunAction{Action: wire.SetRunPolicy}
		for _, station := range p.run.Track {
			if chosen[station.Phase] {
				action.Phases = append(action.Phases, station.Phase)
			}
		}
		switch {
		case len(action.Phases) == 0 && conditions.Text == shown: // Turning the policy off ends its conditions.
		case conditions.Text == shown: // One that came from the command line may have several lines.
			action.Conditions = p.run.Policy.Conditions
		default:
			action.Conditions = strings.Split(conditions.Text, "\n")
		}
		p.act(action, done)
	})
}

// askLand lands the worktree that a session works in.
func (w *window) askLand(s wire.Session) {
	message := kit.NewSentenceField("Commit message")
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
