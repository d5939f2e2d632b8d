package ledger

import (
	_ "embed"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"archipelago-terminal/helper/wire"
)

// The kinds of phase.
const (
	AgentPhase = "agent"
	CheckPhase = "check"
	LandPhase  = "land"
)

// Phase is one step of a route.
type Phase struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Kind    string `json:"kind"`
	Gated   bool   `json:"gated,omitempty"`   // It ends in a decision.
	Writes  bool   `json:"writes,omitempty"`  // It may change source.
	Checked bool   `json:"checked,omitempty"` // The check command runs before it ends.
	// Needs are the fields of its submission. A phase that has any also writes a document.
	Needs []string `json:"needs,omitempty"`
	Brief string   `json:"brief,omitempty"`
}

//go:embed routes.toml
var routesFile []byte

var presets = sync.OnceValue(func() (file struct {
	Routes map[string][]string
	Phases map[string]Phase
}) {
	if err := toml.Unmarshal(routesFile, &file); err != nil {
		panic(err)
	}
	return file
})

// Route returns a route's phases.
func Route(name string) (phases []Phase, err error) {
	for _, key := range presets().Routes[name] {
		phases = append(phases, presets().Phases[key])
	}
	if phases == nil {
		err = wire.Errorf(wire.Invalid, "%q is not a route. Use task, delivery, product, design or engineering.", name)
	}
	return phases, err
}
