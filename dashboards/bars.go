package dashboards

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/assets"
	"archipelago-terminal/gui/kit"
)

const shownShares = 6

// bar draws one horizontal bar, in which each share is a fraction of the track's length.
// A notch above zero puts a mark at that fraction.
func bar(shares []float32, colors []assets.Color, notch float32) fyne.CanvasObject {
	const height, inset = 16, 4
	track := &canvas.Rectangle{FillColor: kit.Colors.Hover, CornerRadius: 2}
	mark := canvas.NewRectangle(kit.Colors.Title)
	mark.Hidden = notch == 0
	objects := []fyne.CanvasObject{track}
	for i := range shares {
		objects = append(objects, &canvas.Rectangle{FillColor: colors[i], CornerRadius: 2})
	}
	return kit.AtLeast(fyne.NewSize(0, height), kit.Custom(func(size fyne.Size) {
		kit.Place(track, 0, inset, size.Width, height-2*inset)
		kit.Place(mark, size.Width*notch, 0, 2, height)
		var x float32
		for i, share := range shares {
			// A measured zero is still drawn, so that it differs from having no reading.
			kit.Place(objects[i+1], x, inset, max(size.Width*min(share, 1), 2), height-2*inset)
			x += size.Width * share
		}
	}, append(objects, mark)...))
}

// ranking draws the largest shares as bars, scaled to the largest, each with its figure.
func ranking(shares []wire.Share, total int64, name func(string) *kit.Label) (rows []fyne.CanvasObject) {
	var largest int64
	shares = shares[:min(len(shares), shownShares)]
	for _, share := range shares {
		largest = max(largest, share.Total)
	}
	for _, share := range shares {
		percent := 100 * float64(share.Total) / float64(total)
		amount := fmt.Sprintf("%s  ·  %.0f %%", words.Tokens(share.Total), percent)
		heading := kit.Beside(8, 110, name(share.Name), kit.NewLabel(amount, kit.Caption))
		length := float32(share.Total) / float32(max(largest, 1))
		rows = append(rows, kit.Column(0, heading, bar([]float32{length}, seriesColors, 0)))
	}
	return rows
}

func cacheShare(t wire.Tokens) []fyne.CanvasObject {
	parts := []int64{t.CachedInput, t.CacheWrite, t.Input - t.CachedInput - t.CacheWrite}
	legend := kit.Grid(8, 190)
	colors := []assets.Color{seriesColors[2], seriesColors[1], seriesColors[0]}
	var shares []float32
	for i, name := range []string{"Read from the cache", "Written to it", "Uncached"} {
		shares = append(shares, float32(parts[i])/float32(max(t.Input, 1)))
		legend.Add(key(colors[i], fmt.Sprintf("%s  %.0f %%", name, 100*shares[i])))
	}
	return []fyne.CanvasObject{bar(shares, colors, 0), legend}
}

// allowance draws an account's windows, or says that there are none to draw.
func allowance(account wire.Account, now time.Time) fyne.CanvasObject {
	state := kit.NewBadge()
	body := kit.Column(12, kit.Tagged(8, kit.NewParagraph(account.Title, kit.CardTitle), state.View))
	switch fullest, _ := account.Fullest(); {
	case account.WallUntil != nil:
		state.Set("At its limit", kit.Danger)
		wait := words.Until(*account.WallUntil, now)
		clock := account.WallUntil.Local().Format("15:04 on Mon 2 Jan")
		body.Add(kit.NewParagraph("The limit lifts in "+wait+", at "+clock+".", kit.Control))
	case fullest.Percent >= wire.WarningPercent:
		state.Set("Nearly spent", kit.Warning)
	case account.SignedOut:
		state.Set("Signed out", kit.Neutral)
	case !account.Installed && len(account.Windows) == 0:
		state.Set("Not installed", kit.Neutral)
	default:
		state.Set("", kit.Neutral)
	}
	for _, w := range account.Windows {
		color := kit.Colors.Success
		if _, early := w.RunsOut(); w.Percent >= 100 {
			color = kit.Colors.Error
		} else if w.Percent >= wire.WarningPercent || early {
			color = kit.Colors.Accent
		}

		used := fmt.Sprintf("%.0f %% of the %s allowance used", w.Percent, words.WindowName(w))
		heading := kit.NewParagraph(used, kit.Control)
		gauge := bar([]float32{float32(w.Percent) / 100}, []assets.Color{color}, wire.WarningPercent/100.0)
		pace := kit.NewParagraph(words.Pace(w, now)+" Read "+words.Ago(w.ObservedAt, now)+".", kit.Caption)
		body.Add(kit.Column(2, heading, gauge, pace))
	}
	if len(account.Windows) == 0 {
		const note = "No reading yet. The vendor reports one with its next answer, if your plan has an allowance."
		body.Add(kit.NewParagraph(note, kit.Body))
	} else {
		note := fmt.Sprintf("The mark is at %d %%, where you are warned.", wire.WarningPercent)
		body.Add(kit.NewParagraph(note, kit.Caption))
	}
	if account.Totals == nil {
		body.Add(kit.NewParagraph("Its use is unknown.", kit.Caption))
	}
	return kit.Card(body)
}
