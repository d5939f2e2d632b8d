package words

import (
	"fmt"
	"slices"
	"time"

	"archipelago-terminal/api/wire"
)

// mostColumns is what a phone can show. A longer history is drawn several days to a bar.
const mostColumns = 45

// MostSeries is how many colours a chart has. The last is for all other models.
const MostSeries = 5

// Column is one stacked bar of the usage chart.
type Column struct {
	Name   string  `json:"name"`   // For the axis.
	Title  string  `json:"title"`  // For the readout.
	Values []int64 `json:"values"` // By series.
}

// Total adds the column's values.
func (c Column) Total() (sum int64) {
	for _, value := range c.Values {
		sum += value
	}
	return sum
}

// Series adds a report's models to those already drawn, so that each keeps its colour from one range to the next.
func Series(usage wire.Usage, drawn []string) []string {
	series := slices.Clone(drawn)
	for _, model := range usage.Models {
		if room := MostSeries - len(series); room > 1 && !slices.Contains(series, model.Name) {
			series = append(series, model.Name)
		} else if room == 1 && !slices.Contains(series, model.Name) {
			series = append(series, "other models")
		}
	}
	return series
}

// Columns lays a report's periods on an unbroken axis that ends today.
func Columns(usage wire.Usage, series []string, now time.Time) (columns []Column) {
	add := func(into Column, period wire.Period) {
		for model, tokens := range period.Models {
			into.Values[(slices.Index(series, model)+len(series))%len(series)] += tokens
		}
	}
	if usage.Range == "day" {
		for hour := range 24 {
			name := fmt.Sprintf("%02d:00", hour)
			columns = append(columns, Column{name, "Today from " + name, make([]int64, len(series))})
		}
		for _, period := range usage.Hours {
			at, _ := time.Parse("2006-01-02T15", period.Date)
			add(columns[at.Hour()], period)
		}
		return columns
	}
	// Dates are reckoned in UTC, where every day is as long as the next.
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	age := func(period wire.Period) int {
		day, _ := time.Parse(time.DateOnly, period.Date)
		return max(int(today.Sub(day).Hours()/24), 0)
	}
	days := map[string]int{"week": 7, "month": 30}[usage.Range]
	if len(usage.Days) > 0 {
		days = max(days, age(usage.Days[0])+1, 7)
	}
	width := max((days+mostColumns-1)/mostColumns, 1)
	for back := (max(days, 1) - 1) / width; back >= 0; back-- {
		first := today.AddDate(0, 0, -back*width-width+1)
		title := first.Format("Mon 2 Jan")
		if width > 1 {
			title = fmt.Sprintf("%d days from %s", width, first.Format("2 Jan 2006"))
		}
		columns = append(columns, Column{first.Format("2 Jan"), title, make([]int64, len(series))})
	}
	for _, period := range usage.Days {
		add(columns[len(columns)-1-age(period)/width], period)
	}
	return columns
}
