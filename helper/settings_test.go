package helper

import (
	"math"
	"os"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/test/testrig"
)

func TestChoicesOutliveTheHelperAndOverrideTheFile(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	c, ctx := home.Client(), t.Context()
	choices := func() []any {
		settings, err := c.Settings(ctx)
		check(t, err)
		return []any{settings.SkipWelcome, settings.Appearance.FontSize}
	}
	same(t, choices(), []any{false, 0.0})
	check(t, os.WriteFile(paths.Resolve(home.ArchyHome).ConfigFile(), []byte("[font]\nsize = 12\n"), 0o600))
	check(t, c.SetSkipWelcome(ctx, true))
	check(t, c.SetFontSize(ctx, 15.5))
	for _, size := range []float64{1, 100, math.NaN()} {
		same(t, wire.KindOf(c.SetFontSize(ctx, size)), wire.Invalid)
	}
	check(t, c.Stop(ctx))
	same(t, choices(), []any{true, 15.5})
	check(t, c.SetFontSize(ctx, 0))
	same(t, choices(), []any{true, 12.0})
}
