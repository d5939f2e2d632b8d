package web

import (
	"slices"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// review is a run, with the checkpoint that awaits the owner if there is one.
type review struct {
	wire.RunSummary
	Checkpoint *wire.Checkpoint `json:"checkpoint"`
	Papers     []paper          `json:"papers"`
	Lands      bool             `json:"lands"`   // Approving is the last decision before trunk moves.
	Warning    string           `json:"warning"` // Set if the run is unconfined.
}

type paper struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// review fails unless it has every paper, so that nothing is approved unseen.
func (g *gateway) review(c call, _ struct{}) (any, error) {
	run, err := g.helper.Run(c.Context(), c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	r := review{RunSummary: run.RunSummary, Papers: []paper{}}
	if run.Charter.Unconfined {
		r.Warning = words.Unconfined
	}
	var evidence []wire.Evidence
	if i := slices.IndexFunc(run.Checkpoints, run.Awaits); i >= 0 {
		r.Checkpoint, r.Lands, evidence = &run.Checkpoints[i], run.LandsAfter(run.Phase), run.Checkpoints[i].Evidence
	}
	if run.State.Open() && !slices.ContainsFunc(evidence, func(e wire.Evidence) bool { return e.Kind == "diff" }) {
		evidence = append(evidence, wire.Evidence{Name: "The change so far", Kind: "diff"})
	}
	for _, e := range evidence {
		if e.Kind != "document" && e.Kind != "diff" {
			continue
		} else if text, err := g.helper.RunEvidence(c.Context(), run.ID, e.Digest); err != nil {
			return nil, err
		} else if text != "" {
			r.Papers = append(r.Papers, paper{e.Name, e.Kind, words.Printable(text)})
		}
	}
	return r, nil
}

func (g *gateway) actOnRun(action wire.RunVerb) func(call, wire.Decision) (any, error) {
	return func(c call, d wire.Decision) (any, error) {
		decision := wire.Decision{Digest: d.Digest, Ruling: d.Ruling, Reason: d.Reason}
		request := wire.RunAction{Action: action, Decision: decision}
		run, err := g.helper.ActOnRun(c.Context(), c.PathValue("id"), request)
		return run.RunSummary, err
	}
}
