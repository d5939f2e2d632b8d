package web

import (
	"encoding/json"
	"net/http"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// cloneProgress is a line about a clone that is not over.
type cloneProgress struct {
	Progress string `json:"progress"`
}

// clone answers with lines of JSON, of which the last is a wire.CloneState. A browser that hangs up cancels it.
func (g *gateway) clone(w http.ResponseWriter, c call) {
	report := func(state wire.CloneState) {
		extendDeadlines(w)
		// A browser that has gone ends the call's context.
		_ = json.NewEncoder(w).Encode(cloneProgress{words.CloneProgress(state)})
		_ = http.NewResponseController(w).Flush()
	}
	fetch := func(c call, wanted wire.Clone) (any, error) {
		last, err := g.helper.Clone(c.Context(), wanted, report)
		if err != nil {
			// The status may have been sent already, so the last line tells of a failure.
			last.Error = &wire.Error{Kind: wire.KindOf(err), Message: err.Error()}
		}
		return last, nil
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Accel-Buffering", "no") // A proxy must not hold the lines back.
	takes(fetch)(w, c)
}
