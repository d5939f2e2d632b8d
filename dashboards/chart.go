package dashboards

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/words"
	"archipelago-terminal/assets"
	"archipelago-terminal/gui/kit"
)

const (
	plotHeight = 170
	gridLines  = 3
)

var (
	// seriesColors differ in lightness as well as hue. All the smaller series share the last one.
	seriesColors = []assets.Color{
		kit.Colors.Accent,
		kit.Colors.Info,
		assets.Tokens.Terminal.ANSI[10],
		assets.Tokens.Terminal.ANSI[5],
		assets.Tokens.Terminal.ANSI[8],
	}
	axisStyle = kit.Caption.Fixed()
)

// chart is stacked bars with axes, and a legend that gives the chosen bar's values.
type chart struct {
	view, plot, legend *fyne.Container
	readout            *kit.Label
	series             []string
	columns            []words.Column
	chosen             string // A title, so that it stays chosen as the data grows.
}

func newChart() *chart {
	c := &chart{readout: kit.NewParagraph("", kit.Strong), legend: kit.Grid(8, 190)}
	c.plot = kit.Custom(c.layout)
	surface := kit.NewTile("Chart", kit.Quiet, kit.AtLeast(fyne.NewSize(0, plotHeight+40), c.plot), nil)
	surface.OnTapAt = func(at fyne.Position) {
		left, pitch := c.geometry(c.plot.Size())
		c.choose(int((at.X - left) / pitch))
	}
	step := func(name string, icon kit.Icon, by int) *kit.Button {
		return kit.NewIconButton(name, icon, func() { c.choose(c.index() + by) })
	}
	earlier := step("Earlier", kit.IconLeft, -1)
	later := step("Later", kit.IconRight, 1)
	header := kit.Row(4, kit.Grow(c.readout), earlier, later)
	c.view = kit.Column(8, header, c.legend, surface)
	return c
}

func (c *chart) show(series []string, columns []words.Column) {
	same := func(a, b words.Column) bool { return a.Title == b.Title && slices.Equal(a.Values, b.Values) }
	if !slices.Equal(series, c.series) || !slices.EqualFunc(columns, c.columns, same) {
		c.series, c.columns = series, columns
		c.draw()
	}
}

// index returns the chosen column, which at first is the last with any use.
func (c *chart) index() (last int) {
	for i, column := range c.columns {
		if column.Title == c.chosen {
			return i
		} else if column.Total() > 0 {
			last = i
		}
	}
	return last
}

func (c *chart) choose(i int) {
	c.chosen = c.columns[max(min(i, len(c.columns)-1), 0)].Title
	c.draw()
}

func (c *chart) draw() {
	chosen := c.columns[c.index()]
	c.readout.SetText(chosen.Title + ": " + words.Tokens(chosen.Total()) + " tokens")
	c.legend.Objects = nil
	for i, name := range c.series {
		c.legend.Objects = append(c.legend.Objects, key(seriesColors[i], name+"  "+words.Tokens(chosen.Values[i])))
	}
	c.legend.Refresh()
	c.plot.Refresh()
}

func key(color assets.Color, text string) fyne.CanvasObject {
	swatch := &canvas.Rectangle{FillColor: color, CornerRadius: 3}
	swatch.SetMinSize(fyne.NewSquareSize(12))
	return kit.Row(8, swatch, kit.Grow(kit.NewParagraph(text, kit.Tag.In(kit.Colors.Body))))
}

func (c *chart) geometry(size fyne.Size) (left, pitch float32) {
	const axis = 44
	return axis, (size.Width - axis - 4) / float32(max(len(c.columns), 1))
}

// layout makes the shapes anew, since their number depends on the width.
func (c *chart) layout(size fyne.Size) {
	c.plot.Objects = nil
	if c.columns == nil || size.Width <= 0 {
		return
	}
	put := func(object fyne.CanvasObject, x, y, width, height float32) {
		kit.Place(object, x, y, width, height)
		c.plot.Objects = append(c.plot.Objects, object)
	}
	const top, textHeight, nameWidth = 10, 18, 56
	left, pitch := c.geometry(size)
	tallest := slices.MaxFunc(c.columns, func(a, b words.Column) int { return int(a.Total() - b.Total()) })
	step := roundUp(float64(tallest.Total()) / gridLines)
	height := func(value int64) float32 {
		return float32(math.Round(plotHeight * float64(value) / (step * gridLines)))
	}
	put(canvas.NewRectangle(kit.Colors.Hover), left+pitch*float32(c.index()), top, pitch, plotHeight)
	for line := range int64(gridLines + 1) {
		y := top + plotHeight - height(line*int64(step))
		put(canvas.NewRectangle(kit.Colors.Divider), left, y, size.Width-left-4, 1)
		put(kit.NewLabel(words.Tokens(line*int64(step)), axisStyle), 4, y-textHeight/2, left-4, textHeight)
	}
	every := int(math.Ceil(nameWidth * 1.3 / float64(pitch)))
	gap := max(pitch/8, 0.5)
	for i, column := range c.columns {
		x := left + pitch*float32(i)
		below := int64(0)
		for s, value := range column.Values {
			if value > 0 {
				tall := max(height(below+value)-height(below), 1)
				put(canvas.NewRectangle(seriesColors[s]), x+gap, top+plotHeight-height(below)-tall, pitch-2*gap, tall)
			}
			below += value
		}
		if middle := x + pitch/2; i%every == 0 && middle+nameWidth/2 <= size.Width {
			name := kit.NewParagraph(column.Name, axisStyle).Centred()
			put(name, middle-nameWidth/2, top+plotHeight+textHeight/2, nameWidth, textHeight)
		}
	}
}

// roundUp returns the least round number that is not below n.
func roundUp(n float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(max(n, 1))))
	for _, multiple := range []float64{1, 2, 3, 5} {
		if multiple*unit >= n {
			return multiple * unit
		}
	}
	return 10 * unit
}
