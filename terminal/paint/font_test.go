package paint

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/assets/fonts"
)

func fontFile(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "my font.ttf")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCellSizes(t *testing.T) {
	cells := map[float64][2]int{0: {8, 18}, 13: {8, 18}, 16.25: {10, 22}, 19.5: {12, 26}, 26: {16, 35}}
	for pixels, want := range cells {
		if w, h := painterAt(t, pixels).font.CellSize(); [2]int{w, h} != want {
			t.Errorf("%g px: %dx%d, want %v", pixels, w, h, want)
		}
	}
}

func TestTheLimitsOfSizePaint(t *testing.T) {
	for _, pixels := range []float64{minPixels, maxPixels} {
		p := painterAt(t, pixels)
		for _, text := range []string{"g", "\x1b[3mW", "漢", "😀", "╬", "⣿", "\ue0b5", "\x1b[4:3m ", "\x1b[4:2m "} {
			if inkOf(p, text, 2).Empty() {
				t.Errorf("%g px: %q has no ink", pixels, text)
			}
		}
	}
}

func TestUnusableFontGivesTheDefaultAndAReason(t *testing.T) {
	needFont(t, ":")
	want := paintText(painterAt(t, 13), "abc", 3)
	for _, c := range []struct {
		options FontOptions
		reason  string
	}{
		{FontOptions{Family: "No Such Family"}, "no installed family has that name; give a family that `fc-list"},
		{FontOptions{Family: "--version"}, "no installed family"},
		{FontOptions{Family: filepath.Join(t.TempDir(), "gone.ttf")}, "no such file"},
		{FontOptions{Family: t.TempDir()}, "is not a file"},
		{FontOptions{Family: fontFile(t, nil)}, "not a TrueType or OpenType font"},
		{FontOptions{Family: fontFile(t, fonts.Mono[:2000])}, "not a TrueType or OpenType font"},
		{FontOptions{Family: fontFile(t, fonts.Body)}, "not monospaced"},
		{FontOptions{Pixels: -1}, "from 4 to 400"},
		{FontOptions{Pixels: 1e9}, "from 4 to 400"},
		{FontOptions{Pixels: math.NaN()}, "from 4 to 400"},
	} {
		font, err := NewFont(c.options)
		if err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%+v: got %v, want %q", c.options, err, c.reason)
		}
		if !slices.Equal(paintText(NewPainter(font), "abc", 3).Pix, want.Pix) {
			t.Errorf("%+v: not the default font", c.options)
		}
	}
}

func TestChosenFontIsUsedInFourStyles(t *testing.T) {
	check := func(t *testing.T, family string) {
		font, err := NewFont(FontOptions{Family: family})
		if err != nil {
			t.Fatal(err)
		}
		p := NewPainter(font)
		if slices.Equal(paintText(p, "agH", 3).Pix, paintText(painterAt(t, 13), "agH", 3).Pix) {
			t.Error("it looks like the default font")
		}
		distinct(t, p, "agH", "\x1b[1magH", "\x1b[3magH", "\x1b[1;3magH")
	}
	t.Run("file", func(t *testing.T) { check(t, fontFile(t, fonts.MonoBold)) })
	t.Run("family", func(t *testing.T) {
		needFont(t, "DejaVu Sans Mono")
		check(t, "dejavu sans mono")
	})
}
