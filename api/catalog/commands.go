// Package catalog describes, as data, every command, tool and download. It is a leaf.
package catalog

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed commands.toml
var commandsFile []byte

// Command is one command of archy.
type Command struct {
	Name      string `json:"name"` // Without "archy ".
	Summary   string `json:"summary"`
	Detail    string `json:"detail"`
	Reads     string `json:"reads"`
	Changes   string `json:"changes"`
	Undo      string `json:"undo"`
	Privilege string `json:"privilege"` // A key of privileges.
	Machine   string `json:"machine"`   // "any", "installed" (with the package) or "node".
}

var privileges = map[string]string{
	"none":     "",
	"grant":    "The unlocked screen, an operator's login, or a session while the owner allows it",
	"operator": "An operator's login",
	"root":     "sudo",
}

// Commands returns every command, by name. Treat the list as read-only.
var Commands = sync.OnceValue(func() []Command {
	var file struct{ Command []Command }
	if err := toml.Unmarshal(commandsFile, &file); err != nil {
		panic("commands.toml: " + err.Error())
	}
	for i := range file.Command {
		c := &file.Command[i]
		c.Changes = cmp.Or(c.Changes, "Nothing")
		c.Privilege = cmp.Or(c.Privilege, "none")
		c.Machine = cmp.Or(c.Machine, "any")
	}
	return file.Command
})

// Find returns the command of that name.
func Find(name string) (Command, bool) {
	if i := slices.IndexFunc(Commands(), func(c Command) bool { return c.Name == name }); i >= 0 {
		return Commands()[i], true
	}
	return Command{}, false
}

// Effects returns what a person should know before running the command, as labels and values.
func (c Command) Effects() [][2]string {
	effects := [][2]string{
		{"Reads", c.Reads}, {"Changes", c.Changes}, {"Needs", privileges[c.Privilege]}, {"Undo", c.Undo},
	}
	return slices.DeleteFunc(effects,
		func(effect [2]string) bool { return effect[1] == "" })
}

// Matches reports whether the command mentions every word of a query.
func (c Command) Matches(query string) bool {
	return Mentions("archy "+c.Name+" "+c.Summary+" "+c.Detail+" "+c.Changes, query)
}

// Mentions reports whether text holds every word of a query, whatever their case and hyphens.
func Mentions(text, query string) bool {
	fold := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "-", "")) }
	for _, word := range strings.Fields(fold(query)) {
		if !strings.Contains(fold(text), word) {
			return false
		}
	}
	return true
}

// Machine is what decides which commands can work.
type Machine struct {
	Installed bool // The package's accounts and services are in use.
	Node      bool // It has an Archipelago backend.
}

// Obstacle says why the command cannot work on a machine, or is empty.
func (c Command) Obstacle(m Machine) string {
	switch {
	case c.Machine == "node" && !m.Node:
		return "This needs an Archipelago node, and this machine has no backend."
	case c.Machine == "installed" && !m.Installed:
		return "A preview changes no setting of your computer. " +
			"That takes the installed package, which \"make deb\" builds."
	}
	return ""
}
