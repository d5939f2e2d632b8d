package runs

import (
	"cmp"
	"strings"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"

	"archipelago-terminal/internal/pattern"
)

const maxChain = 16

// modelName keeps a model from being read as a flag, or as more than one word.
var modelName = pattern.New(`^\w[\w.:/@\[\]+-]{0,199}$`)

// chain checks a chain whose entries are NAME or NAME:MODEL, and returns the names and the models.
func (e *Engine) chain(entries []string) (names, models []string, _ error) {
	if len(entries) == 0 {
		entries = e.usualChain()
	}
	if len(entries) > maxChain {
		return nil, nil, wire.Errorf(wire.Invalid, "A chain may have at most %d agents.", maxChain)
	}
	anyInstalled := false
	for _, entry := range entries {
		account, name, model, err := e.parseEntry(entry)
		if err != nil {
			return nil, nil, err
		}
		if _, err := e.command(account.Agent, agents.Launch{Model: model}); err != nil {
			return nil, nil, err
		}
		anyInstalled = anyInstalled || account.Installed
		names = append(names, name)
		models = append(models, model)
	}
	if !anyInstalled {
		return nil, nil, wire.Errorf(wire.NotFound,
			"The agent %s is not installed. Open “Codex sign-in” on the Setup screen, or run `archy setup`.", names[0])
	}
	return names, models, nil
}

// parseEntry takes the longest beginning of an entry that names an account. Both that and a model may hold a colon.
func (e *Engine) parseEntry(entry string) (account wire.Account, name, model string, err error) {
	name = entry
	for {
		account, err = e.Roster.Account(name)
		colon := strings.LastIndexByte(name, ':')
		if err == nil || colon < 0 {
			break
		}
		name, model = entry[:colon], entry[colon+1:]
	}
	switch {
	case err != nil:
		err = wire.Errorf(wire.NotFound,
			"There is no agent or account %q. `archy account list` shows them, "+
				"and %s adds others.", name, e.Dirs.AgentsFile())
	case name != entry && !modelName().MatchString(model):
		err = wire.Errorf(wire.Invalid, "%q is not the name of a model. Write an agent as NAME, or as NAME:MODEL.",
			model)
	}
	return account, name, model, err
}

// usualChain is the chosen agent, followed by the others only if the owner lets work switch by itself.
func (e *Engine) usualChain() []string {
	chosen := cmp.Or(e.Roster.AgentName(), agents.DefaultName)
	names := []string{chosen}
	if !e.Roster.Consents()[wire.AutoSwitch] {
		return names
	}
	accounts, _ := e.Roster.Accounts() // The logins are known even if their logs are not.
	for _, account := range accounts {
		if account.Installed && account.ID == account.Agent && account.ID != chosen {
			names = append(names, account.ID)
		}
	}
	return names
}
