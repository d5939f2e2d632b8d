package wire

import (
	"strconv"
	"strings"
)

// MaxPrice is far above any model's price, and keeps a cost within what JSON can carry.
const MaxPrice = 100_000

// Price is in US dollars for a million tokens. Input and Output are required. CacheWriteHour
// is twice Input if it is left out, and the other cache prices are then Input.
type Price struct {
	Input          *float64 `json:"input"`
	Output         *float64 `json:"output"`
	CachedInput    *float64 `json:"cached_input" toml:"cached_input"`
	CacheWrite     *float64 `json:"cache_write" toml:"cache_write"`
	CacheWriteHour *float64 `json:"cache_write_1h" toml:"cache_write_1h"`
}

// PricePart is one figure of a Price, for a form, a flag or a table.
type PricePart struct {
	Name, Label string
	Value       **float64
}

// Parts returns the figures of p, the required ones first.
func (p *Price) Parts() []PricePart {
	return []PricePart{
		{"input", "Input", &p.Input},
		{"output", "Output", &p.Output},
		{"cached-input", "Read from the cache", &p.CachedInput},
		{"cache-write", "Written to the cache", &p.CacheWrite},
		{"cache-write-1h", "Written to the cache for an hour", &p.CacheWriteHour},
	}
}

// Text writes the figure as it is typed, or "" if it is left out.
func (p PricePart) Text() string {
	if *p.Value == nil {
		return ""
	}
	return strconv.FormatFloat(**p.Value, 'f', -1, 64)
}

// Usable refuses a price that would count something as free by leaving it out, or that is out of range.
func (p Price) Usable() bool {
	for _, part := range p.Parts() {
		figure := *part.Value
		inRange := figure == nil || *figure >= 0 && *figure <= MaxPrice
		if !inRange {
			return false
		}
	}
	return p.Input != nil && p.Output != nil
}

// ParsePrice reads figures as a person types them, by the names of their parts. A blank one is left out.
func ParsePrice(typed map[string]string) (Price, error) {
	var price Price
	for _, part := range price.Parts() {
		text := strings.TrimSpace(typed[part.Name])
		if text == "" {
			continue
		}
		figure, err := strconv.ParseFloat(strings.Trim(text, "$ "), 64)
		if err != nil {
			return price, Errorf(Invalid, "%q is not a price. Write dollars with a point, like 2.50.", text)
		}
		*part.Value = &figure
	}
	return price, price.Check()
}

// Check says what is wrong with a price that is not usable.
func (p Price) Check() error {
	if !p.Usable() {
		return Errorf(Invalid, "A price needs input and output, and each figure must be from 0 to %d.", MaxPrice)
	}
	return nil
}

// PriceSource is where a model's price comes from.
type PriceSource string

// The sources, from the one that is used first.
const (
	PriceInFile  PriceSource = "agents.toml"
	PriceEntered PriceSource = "entered"
	PriceInTable PriceSource = "table"
	NoPrice      PriceSource = "none"
)

// ModelPrice is a model's price today, for a request of ordinary size.
type ModelPrice struct {
	Model  string      `json:"model"`
	Source PriceSource `json:"source"`
	Price  *Price      `json:"price"` // Nil if it has none.
	Cost   *float64    `json:"cost"`  // Of its use in the report's range, in US dollars. Nil if it has no price.
}

// PriceTable names the table of list prices that comes with the product.
type PriceTable struct {
	Source string `json:"source"`
	Date   string `json:"date"` // 2006-01-02.
}
