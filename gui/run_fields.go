package gui

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// runCommands are the fields of a form that say what a run executes, and where.
type runCommands struct {
	check, prepare *kit.Field
	unconfined     bool
	suggested      wire.Project
}

func newRunCommands() *runCommands {
	return &runCommands{check: kit.NewField("Check command"), prepare: kit.NewField("Prepare command")}
}

func (c *runCommands) checkView() fyne.CanvasObject {
	return kit.Labelled("The command that tests the change", c.check)
}

func (c *runCommands) prepareView() fyne.CanvasObject {
	return kit.Labelled("The command that installs what the project needs", c.prepare)
}

func (c *runCommands) sandboxView() fyne.CanvasObject {
	const detail = "The agent and the tests can then reach all of this account's files and sign-ins."
	return newSwitch("Run unconfined", detail, func(on bool) { c.unconfined = on }).View
}

// suggest fills in a project's usual commands. What the owner has typed stays.
func (c *runCommands) suggest(p wire.Project) {
	if c.check.Text == c.suggested.Check {
		c.check.SetText(p.Check)
	}
	if c.prepare.Text == c.suggested.Prepare {
		c.prepare.SetText(p.Prepare)
	}
	c.suggested = p
}

func (c *runCommands) fill(wanted *wire.NewRun) {
	wanted.Check = c.check.Text
	wanted.Unconfined = c.unconfined
	// An untouched field is left to the helper, since its suggestion may not have come yet.
	wanted.Prepare = nil
	if c.prepare.Text != c.suggested.Prepare {
		wanted.Prepare = new(c.prepare.Text)
	}
}

// agentChoice orders a fallback chain by tapping. Each agent in it gets a field for its model.
type agentChoice struct {
	view    *fyne.Container
	order   *kit.Label
	entries []*chainEntry
}

// chainEntry is one turn of a chain. The command line can give an agent several, each with another model.
type chainEntry struct {
	account string
	model   *kit.Field
}

func newChainEntry(account, model string) *chainEntry {
	entry := &chainEntry{account: account, model: kit.NewField("Model for " + account + ", if not its usual one")}
	entry.model.SetText(model)
	return entry
}

func newAgentChoice(w *window, present wire.Charter) *agentChoice {
	buttons := kit.Column(8)
	models := kit.Column(8)
	c := &agentChoice{order: kit.NewListing("", kit.Caption)}
	c.view = kit.Labelled("Who does the work", kit.Column(8, buttons, models, c.order))
	for i, account := range present.Agents {
		c.entries = append(c.entries, newChainEntry(account, present.Models[i]))
	}
	c.draw(models)
	request(func(ctx context.Context) (wire.Usage, error) {
		return w.client.Usage(ctx, wire.UsageRequest{Range: "day"})
	}, func(usage wire.Usage, _ error) {
		for _, account := range usage.Accounts {
			if !account.Installed {
				continue
			}
			button := kit.NewPicker(account.Title, kit.IconSpark, nil)
			button.SetSelected(c.has(account.ID))
			button.OnTap = func() {
				c.toggle(account.ID)
				button.SetSelected(c.has(account.ID))
				c.draw(models)
				w.stage.Arrange()
			}
			buttons.Add(button)
		}
		w.stage.Arrange()
	})
	return c
}

func (c *agentChoice) has(account string) bool {
	return slices.ContainsFunc(c.entries, func(e *chainEntry) bool { return e.account == account })
}

func (c *agentChoice) toggle(account string) {
	if c.has(account) {
		c.entries = slices.DeleteFunc(c.entries, func(e *chainEntry) bool { return e.account == account })
	} else {
		c.entries = append(c.entries, newChainEntry(account, ""))
	}
}

func (c *agentChoice) draw(models *fyne.Container) {
	var accounts []string
	models.Objects = nil
	for _, entry := range c.entries {
		accounts = append(accounts, entry.account)
		models.Objects = append(models.Objects, kit.Labelled("Model for "+entry.account, entry.model))
	}
	kit.SetVisible(models, len(accounts) > 0)
	models.Refresh()
	if len(accounts) == 0 {
		c.order.SetText("With none chosen, your usual agent works. " +
			"Tap several, in order, for the next to take over at a limit.")
		return
	}
	c.order.SetText("In turn: " + strings.Join(accounts, ", ") + ". The next takes over at a limit or a failure.")
}

// chain returns the entries as a request names them. An empty chain is the helper's usual one.
func (c *agentChoice) chain() []string {
	var chain []string
	for _, entry := range c.entries {
		name := entry.account
		if model := strings.TrimSpace(entry.model.Text); model != "" {
			name += ":" + model
		}
		chain = append(chain, name)
	}
	return chain
}
