package usage

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"archipelago-terminal/agents/prices"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
)

const secondsInDay = 24 * 60 * 60

// charge gathers the responses of a model that have one price.
type charge struct {
	day  int64 // Since 1970, in UTC.
	step int64
}

// charges are what one model has used.
type charges map[charge]store.Counts

func (c charges) add(bucket store.Bucket, used store.Counts) {
	key := charge{bucket.Start / secondsInDay, bucket.Step}
	used.Add(c[key], 1)
	c[key] = used
}

func (c charges) cost(model prices.Model) float64 {
	// A fixed order keeps the sum's last digits from changing between reports.
	keys := slices.SortedFunc(maps.Keys(c), func(a, b charge) int {
		return cmp.Or(cmp.Compare(a.day, b.day), cmp.Compare(a.step, b.step))
	})
	cost := 0.0
	for _, key := range keys {
		date := time.Unix(key.day*secondsInDay, 0).UTC().Format(time.DateOnly)
		price := model.On(date, key.step+1)
		cost += prices.Cost(*price, tokensOf(c[key]), c[key].CacheWriteHour)
	}
	return cost
}

// addPrices prices a report's models. It also lists the entered prices of models that were not used.
func addPrices(report *wire.Usage, used map[string]charges, book prices.Book) {
	models := slices.Clone(report.Models)
	for _, name := range slices.Sorted(maps.Keys(book.Entered)) {
		if used[name] == nil {
			models = append(models, wire.Share{Name: name})
		}
	}
	today := time.Now().UTC().Format(time.DateOnly)
	report.PriceTable, report.Prices = prices.Table(), []wire.ModelPrice{}
	total := 0.0
	for _, share := range models {
		model := book.Find(share.Name)
		entry := wire.ModelPrice{Model: share.Name, Source: model.Source, Price: model.On(today, 0)}
		if entry.Price == nil {
			report.UnpricedTokens += share.Total
		} else {
			entry.Cost = new(used[share.Name].cost(model))
			total += *entry.Cost
		}
		if entry.Price != nil && share.Total > 0 {
			report.EstimatedCost = &total
		}
		report.Prices = append(report.Prices, entry)
	}
}
