package web

import (
	"slices"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/markup"
)

// listedRun adds the words that the window uses too.
type listedRun struct {
	wire.RunSummary
	Title   string      `json:"title"` // The start of the goal, on one line.
	Place   string      `json:"place"`
	Badge   words.Badge `json:"badge"`
	Status  string      `json:"status"`
	Updated string      `json:"updated"`
	Open    bool        `json:"open"`
	Asking  bool        `json:"asking"` // One of the requests is its own.
}

func listRun(run wire.RunSummary, home string) listedRun {
	return listedRun{
		RunSummary: run,
		Title:      words.RunTitle(run),
		Place:      words.Path(run.Workspace, home),
		Badge:      words.RunBadge(run),
		Status:     markup.Visible(words.RunStatus(run)),
		Updated:    words.Ago(run.UpdatedAt, time.Now()),
		Open:       run.State.Open(),
	}
}

func (g *gateway) listRuns(c call) (any, error) {
	list, err := g.helper.Runs(c.Context(), c.number("finished"))
	if err != nil {
		return nil, err
	}
	node, err := g.helper.Node(c.Context())
	runs := []listedRun{}
	for _, run := range list.Runs {
		runs = append(runs, listRun(run, node.Home))
	}
	return map[string]any{"runs": runs, "finished": list.Finished}, err
}

func (g *gateway) startRun(c call, wanted wire.NewRun) (any, error) {
	run, err := g.helper.StartRun(c.Context(), wanted)
	return run.RunSummary, err
}

// describedProject adds the routes that a run can take.
type describedProject struct {
	wire.Project
	Routes []describedRoute `json:"routes"`
}

// describedRoute says what a run will do, with no check and with one, whose command takes the place of %s.
type describedRoute struct {
	wire.Option
	Outlook        string `json:"outlook"`
	CheckedOutlook string `json:"checked_outlook"`
}

func (g *gateway) project(c call) (any, error) {
	project, err := g.helper.Project(c.Context(), c.query("dir"))
	described := describedProject{Project: project}
	for _, route := range wire.Routes {
		outlooks := describedRoute{route, words.RunOutlook(route, ""), words.RunOutlook(route, "%s")}
		described.Routes = append(described.Routes, outlooks)
	}
	return described, err
}

func (g *gateway) firstCommit(c call, project folderChoice) (any, error) {
	return g.helper.FirstCommit(c.Context(), project.Dir)
}

// paper is a document or a diff, whole.
type paper struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// review describes a run. With brief=true it leaves out the papers, which the page reads one by one.
func (g *gateway) review(c call) (any, error) {
	run, err := g.helper.Run(c.Context(), c.id())
	if err != nil {
		return nil, err
	}
	node, err := g.helper.Node(c.Context())
	if err != nil {
		return nil, err
	}
	r := reviewOf(run, node.Home)
	if !c.flag("brief") {
		r.Papers, err = g.papers(c, r)
	}
	return r, err
}

// papers fails unless it has every paper of the checkpoint, so that nothing is approved unseen.
func (g *gateway) papers(c call, r review) ([]paper, error) {
	var evidence []wire.Evidence
	if r.Checkpoint != nil {
		evidence = r.Checkpoint.Evidence
	}
	papers := []paper{}
	for _, e := range evidence {
		if e.Kind != "document" && e.Kind != "diff" {
			continue
		}
		text, err := g.helper.RunEvidence(c.Context(), r.ID, e.Digest)
		if err != nil {
			return nil, err
		}
		if text != "" {
			papers = append(papers, paper{e.Name, e.Kind, words.Printable(text)})
		}
	}
	if !r.State.Open() || slices.ContainsFunc(evidence, func(e wire.Evidence) bool { return e.Kind == "diff" }) {
		return papers, nil
	}

	// A run that has not begun has no worktree, and so no change.
	if text, err := g.helper.RunEvidence(c.Context(), r.ID, ""); err == nil && text != "" {
		papers = append(papers, paper{"The change so far", "diff", words.Printable(text)})
	}
	return papers, nil
}

// evidence returns a sealed file as blocks: a document rendered, and anything else as a program's output.
func (g *gateway) evidence(c call) (any, error) {
	text, err := g.helper.RunEvidence(c.Context(), c.id(), c.query("digest"))
	if err != nil {
		return nil, err
	}
	if c.query("kind") == "document" {
		return markup.Markdown(text), nil
	}
	return []wire.Block{{Kind: wire.CodeBlock, Lines: markup.Code("", markup.Output(text))}}, nil
}

func (g *gateway) markShown(c call, d wire.Decision) (any, error) {
	return g.actOnRun(c, wire.RunAction{Action: wire.RunShown, Decision: d})
}

func (g *gateway) decide(c call, d wire.Decision) (any, error) {
	return g.actOnRun(c, wire.RunAction{Action: wire.DecideRun, Decision: d})
}

// actOnRun answers with the run to show next, which is another after a revert or a fresh start.
func (g *gateway) actOnRun(c call, action wire.RunAction) (any, error) {
	action.Decision.Automatic = false // A person is deciding, whatever the request says.
	run, err := g.helper.ActOnRun(c.Context(), c.id(), action)
	return run.RunSummary, err
}
