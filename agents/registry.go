package agents

import "slices"

// DefaultName is the agent that is used when none is installed or chosen. Setup can install it.
const DefaultName = CodexName

// builtIn is the one list of the agents that we support, in order of preference.
// To support another, write its Adapter and add it here.
func builtIn() []Adapter { return []Adapter{codexAdapter{}, claudeAdapter{}} }

// BuiltIn describes the agents that need no entry in agents.toml, in order of preference.
func BuiltIn() []Description {
	var descriptions []Description
	for _, adapter := range builtIn() {
		descriptions = append(descriptions, adapter.Describe())
	}
	return descriptions
}

// IsBuiltIn reports whether name is that of an agent that needs no entry in agents.toml.
func IsBuiltIn(name string) bool {
	return slices.ContainsFunc(BuiltIn(), func(d Description) bool { return d.Name == name })
}
