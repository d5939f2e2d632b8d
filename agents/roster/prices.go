package roster

import (
	"strings"
	"unicode"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/prices"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

const (
	// pricesSetting holds the prices that the owner has entered, by model. We never write to agents.toml.
	pricesSetting = "model_prices"
	maxModelName  = 200
)

func (r *Roster) priceBook(config agents.Config) prices.Book {
	return prices.Book{InFile: config.Prices, Entered: readMap[wire.Price](r, pricesSetting)}
}

// SetPrice records the owner's price for a model, for all of its use, past and future.
func (r *Roster) SetPrice(actor sessions.Actor, model string, price wire.Price) error {
	if model == "" || len(model) > maxModelName || strings.ContainsFunc(model, unicode.IsControl) {
		return wire.Errorf(wire.Invalid,
			"Name the model as `archy price list` does, in at most %d bytes.", maxModelName)
	}
	if err := price.Check(); err != nil {
		return err
	}
	config, _ := r.config()
	if r.priceBook(config).Find(model).Source == wire.PriceInFile {
		return wire.Errorf(wire.Conflict, "The price of %q is in %s. Change it there.", model, r.Dirs.AgentsFile())
	}
	return putInMap(r, pricesSetting, model, price, actor.Entry("price-set", ""))
}

// RemovePrice forgets a price that the owner entered, so that the table's applies, or none.
func (r *Roster) RemovePrice(actor sessions.Actor, model string) error {
	if _, entered := readMap[wire.Price](r, pricesSetting)[model]; !entered {
		return wire.Errorf(wire.NotFound, "No price was entered for %q. `archy price list` shows them.", model)
	}
	remove := func(entered map[string]wire.Price) { delete(entered, model) }
	return changeMap(r, pricesSetting, remove, actor.Entry("price-remove", ""))
}
