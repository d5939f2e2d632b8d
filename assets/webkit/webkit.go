// Package webkit is the UI kit for web pages: plain CSS, Vue components and a gallery, on the window's own tokens.
package webkit

import (
	"embed"
	"fmt"
	"reflect"
	"strings"

	"archipelago-terminal/assets"
	"archipelago-terminal/assets/fonts"
	"archipelago-terminal/internal/files/tree"

	"archipelago-terminal/internal/pattern"
)

//go:embed files
var sources embed.FS

// Files returns the whole kit. Its file VERSION is a digest of the rest.
func Files() tree.Tree {
	kit := tree.Embedded(sources, "files")
	kit["tokens.css"], kit["logo.svg"] = []byte(tokensCSS()), assets.Logo
	kit.Graft("fonts", tree.Embedded(fonts.Licences, "."))
	kit.Graft("fonts", tree.Tree{
		"Inter-Regular.ttf": fonts.Body, "Inter-Medium.ttf": fonts.BodyMedium, "Inter-SemiBold.ttf": fonts.BodySemiBold,
		"Montserrat-Bold.ttf": fonts.Display, "JetBrainsMono-Regular.ttf": fonts.Mono,
	})
	kit["VERSION"] = []byte(kit.Digest() + "\n")
	return kit
}

// Version names this kit.
func Version() string { return strings.TrimSpace(string(Files()["VERSION"])) }

// Palette returns every colour that a page may use, at any opacity.
func Palette() (palette []assets.Color) {
	each(assets.Tokens.Color, func(_ string, c assets.Color) { palette = append(palette, c) })
	terminal := assets.Tokens.Terminal
	return append(append(palette, terminal.Background, terminal.Foreground), terminal.ANSI[:]...)
}

var wordStart = pattern.New(`([a-z])([A-Z])`)

// each visits the tokens of one type in a group, by their names in CSS.
func each[T any](group any, visit func(name string, token T)) {
	for field, value := range reflect.ValueOf(group).Fields() {
		if token, ok := value.Interface().(T); ok {
			visit(strings.ToLower(wordStart().ReplaceAllString(field.Name, "$1-$2")), token)
		}
	}
}

func tokensCSS() string {
	const rem, grid, steps = 16, 4, 8
	css := "/* Generated from Archipelago Terminal's design tokens. */\n:root {\n"
	put := func(name string, value any, unit string) {
		css += fmt.Sprintf("  --archy-%s: %v%s;\n", name, value, unit)
	}
	t := assets.Tokens
	each(t.Color, func(name string, c assets.Color) { put(name, c, "") })
	each(t.Text, func(name string, size float32) { put("text-"+name, size/rem, "rem") })
	each(t.Radius, func(name string, radius float32) { put("radius-"+name, radius, "px") })
	each(t.Size, func(name string, size float32) { put("size-"+name, size, "px") })
	for step := 1; step <= steps; step++ {
		put(fmt.Sprint("space-", step), step*grid, "px")
	}
	each(t.Terminal, func(name string, c assets.Color) { put("terminal-"+name, c, "") })
	for i, c := range t.Terminal.ANSI {
		put(fmt.Sprint("ansi-", i), c, "")
	}
	return css + "}\n"
}
