package ledger

import (
	_ "embed"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
)

// The kinds of phase.
const (
	AgentPhase = "agent"
	CheckPhase = "check"
	LandPhase  = "land"
)

// Phase is one step of a route. A run stores its phases with its start.
type Phase = event.Phase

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
