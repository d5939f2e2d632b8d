// Package prices says what tokens cost. Its table of list prices is taken from the
// genai-prices project by scripts/update-prices, and is never edited by hand.
package prices

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"time"

	"archipelago-terminal/api/wire"
)

//go:embed table.json
var tableFile []byte

// rate is a price that holds from a date, for a request with more than some tokens of input.
type rate struct {
	From  string // 2006-01-02, or "" for the first.
	Above int64
	wire.Price
}

type listing struct {
	wire.PriceTable
	Models []struct {
		Names string // A regular expression.
		Rates []rate // By date, and then by size.
	}
}

// table is parsed when a report first needs it, so that no command's start pays for it.
var table = sync.OnceValue(func() (parsed listing) {
	if err := json.Unmarshal(tableFile, &parsed); err != nil {
		panic("table.json: " + err.Error())
	}
	return parsed
})

var namePatterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, model := range table().Models {
		patterns = append(patterns, regexp.MustCompile(model.Names))
	}
	return patterns
})

// Table names the built-in table and its date.
func Table() wire.PriceTable { return table().PriceTable }

// Book is the owner's prices, by model, which come before the table's.
type Book struct {
	InFile, Entered map[string]wire.Price
}

// Model is the prices of one model.
type Model struct {
	Source wire.PriceSource
	rates  []rate
}

// Find returns a model's prices. It never gives one model the price of another with a like name.
func (b Book) Find(model string) Model {
	if price, found := ownPrice(b.InFile, model); found {
		return Model{wire.PriceInFile, []rate{{Price: price}}}
	}
	if price, found := ownPrice(b.Entered, model); found {
		return Model{wire.PriceEntered, []rate{{Price: price}}}
	}
	for i, pattern := range namePatterns() {
		if pattern.MatchString(strings.ToLower(model)) {
			return Model{wire.PriceInTable, table().Models[i].Rates}
		}
	}
	return Model{Source: wire.NoPrice}
}

// ownPrice finds a model with or without the date that may end its name.
func ownPrice(prices map[string]wire.Price, model string) (wire.Price, bool) {
	if price, found := prices[model]; found {
		return price, true
	}
	for _, layout := range []string{"-20060102", "-2006-01-02"} {
		cut := max(len(model)-len(layout), 0)
		if _, err := time.Parse(layout, model[cut:]); err == nil {
			price, found := prices[model[:cut]]
			return price, found
		}
	}
	return wire.Price{}, false
}

// On returns the price on a date, such as 2026-03-01, of a request that has at least
// some tokens of input. It is nil if the model has no price.
func (m Model) On(date string, input int64) *wire.Price {
	var price *wire.Price
	for i := range m.rates {
		if r := &m.rates[i]; r.From <= date && (r.Above == 0 || input > r.Above) {
			price = &r.Price
		}
	}
	return price
}

// Cost returns the US dollars that some tokens cost. cacheWriteHour is the part of t.CacheWrite kept for an hour.
func Cost(price wire.Price, t wire.Tokens, cacheWriteHour int64) float64 {
	input, output := *price.Input, *price.Output
	cost := func(tokens int64, figure *float64, otherwise float64) float64 {
		if figure == nil {
			return float64(tokens) * otherwise
		}
		return float64(tokens) * *figure
	}
	uncached := max(t.Input-t.CachedInput-t.CacheWrite, 0)
	millionths := float64(uncached)*input +
		float64(t.Output)*output +
		cost(t.CachedInput, price.CachedInput, input) +
		cost(t.CacheWrite-cacheWriteHour, price.CacheWrite, input) +
		cost(cacheWriteHour, price.CacheWriteHour, 2*input)
	return millionths / 1e6
}
