package prices

import (
	"slices"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
)

func TestTheTableIsDatedAndEveryRateCanBeApplied(t *testing.T) {
	if _, err := time.Parse(time.DateOnly, Table().Date); err != nil || len(namePatterns()) < 50 {
		t.Errorf("the table has %d models, and its date is %q", len(namePatterns()), Table().Date)
	}
	for _, model := range table().Models {
		for _, r := range model.Rates {
			if !r.Usable() {
				t.Errorf("%s has a price that is not whole", model.Names)
			}
			if r.Above != 0 && !slices.Contains(store.PriceSteps, r.Above) {
				t.Errorf("%s costs more above %d tokens; add that to store.PriceSteps", model.Names, r.Above)
			}
		}
	}
}

func TestAModelGetsItsOwnPriceOrNone(t *testing.T) {
	own := func(input float64) wire.Price { return wire.Price{Input: &input, Output: &input} }
	book := Book{
		InFile:  map[string]wire.Price{"gpt-5": own(7)},
		Entered: map[string]wire.Price{"gpt-5": own(8), "tide": own(9)},
	}
	for _, c := range []struct {
		model, date string
		input       int64
		want        float64 // The price of input, or 0 for none.
	}{
		{"claude-sonnet-4-5-20250929", "2026-01-01", 200_000, 3},
		{"claude-sonnet-4-5-20250929", "2026-01-01", 200_001, 6},
		{"claude-opus-4-6", "2026-03-12", 300_000, 10},
		{"claude-opus-4-6", "2026-03-13", 300_000, 5},
		{"gpt-5", "2026-01-01", 0, 7},
		{"tide-2026-01-31", "2026-01-01", 0, 9},
		{"tide-20260131", "2026-01-01", 0, 9},
		{"tide-mini", "2026-01-01", 0, 0},
		{"claude-opus-5-99", "2026-01-01", 0, 0},
		{"gpt-6.99-astra", "2026-01-01", 0, 0},
		{"gpt-oss:20b", "2026-01-01", 0, 0},
	} {
		got := 0.0
		if price := book.Find(c.model).On(c.date, c.input); price != nil {
			got = *price.Input
		}
		if got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
