package typeface

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// fontconfigTimeout bounds the wait when fontconfig has to rebuild its cache.
const fontconfigTimeout = 5 * time.Second

// installed is a font that fontconfig knows, opened on first use.
type installed struct {
	families     []string
	bold, italic bool
	color        bool
	charset      []runeRange
	open         func() (*Face, error)
}

type runeRange struct{ first, last rune }

func (font *installed) has(r rune) bool {
	_, found := slices.BinarySearchFunc(font.charset, r, func(span runeRange, r rune) int {
		return int(min(max(r, span.first), span.last) - r)
	})
	return found
}

// match asks fontconfig, whose cache the system keeps warm and which knows the owner's preferences.
func match(args ...string) ([]installed, error) {
	const format = "--format=%{file}\t%{index}\t%{family}\t%{weight}\t%{slant}\t%{color}\t%{charset}\n"
	const semibold = 180
	ctx, cancel := context.WithTimeout(context.Background(), fontconfigTimeout)
	defer cancel()
	out, err := exec.CommandContext(ctx, "fc-match", append([]string{format}, args...)...).Output()
	if err != nil {
		return nil, fmt.Errorf("fontconfig's fc-match failed (%w)", err)
	}
	var fonts []installed
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(line, "\t")
		if len(fields) != 7 {
			continue
		}
		path := strings.Clone(fields[0])
		index, _ := strconv.Atoi(fields[1])
		weight, _ := strconv.Atoi(fields[3])
		// The high bits of an index name an instance of a variable font. Only the default
		// instance can be read, so such a font is not bold whatever its name.
		instance := index >> 16
		fonts = append(fonts, installed{
			families: strings.Split(strings.Clone(fields[2]), ","),
			bold:     weight >= semibold && instance == 0,
			italic:   fields[4] != "0",
			color:    fields[5] == "True",
			charset:  parseCharset(fields[6]),
			open:     sync.OnceValues(func() (*Face, error) { return Open(path, index&0xffff) }),
		})
	}
	return fonts, nil
}

// parseCharset reads hexadecimal ranges such as "20-7e a0".
func parseCharset(text string) []runeRange {
	var ranges []runeRange
	for field := range strings.FieldsSeq(text) {
		from, to, isRange := strings.Cut(field, "-")
		if !isRange {
			to = from
		}
		first, _ := strconv.ParseInt(from, 16, 32)
		last, _ := strconv.ParseInt(to, 16, 32)
		ranges = append(ranges, runeRange{rune(first), rune(last)})
	}
	return ranges
}

// Styled is a face and the style that it really has, which may be less than was asked for.
type Styled struct {
	*Face
	Bold, Italic bool
	Color        bool // Its glyphs come from Picture, not Outline.
}

func (font *installed) styled() (Styled, error) {
	face, err := font.open()
	return Styled{face, font.bold, font.italic, font.color}, err
}

var patternEscaper = strings.NewReplacer(`\`, `\\`, `-`, `\-`, `:`, `\:`, `,`, `\,`)

// Find returns the face of an installed family that is nearest to a style.
func Find(family string, bold, italic bool) (Styled, error) {
	pattern := patternEscaper.Replace(family)
	if bold {
		pattern += ":bold"
	}
	if italic {
		pattern += ":italic"
	}
	fonts, err := match("--", pattern)
	if err != nil {
		return Styled{}, err
	}
	// Fontconfig always offers something, and ignores case and spaces in names.
	named := func(name string) bool {
		return strings.EqualFold(strings.ReplaceAll(name, " ", ""), strings.ReplaceAll(family, " ", ""))
	}
	if len(fonts) == 0 || !named("monospace") && !slices.ContainsFunc(fonts[0].families, named) {
		return Styled{}, errors.New("no installed family has that name")
	}
	return fonts[0].styled()
}

var regularFallbacks, boldFallbacks = sorted("monospace"), sorted("monospace:bold")

func sorted(pattern string) func() []installed {
	return sync.OnceValue(func() []installed {
		fonts, _ := match("--sort", pattern) // Without fontconfig, what the font lacks shows as a box.
		return fonts
	})
}

// Fallbacks yields the installed faces that cover text, best first: colour fonts lead if
// color is set, and otherwise come last.
func Fallbacks(text string, bold, color bool) iter.Seq[Styled] {
	return func(yield func(Styled) bool) {
		list := regularFallbacks
		if bold {
			list = boldFallbacks
		}
		fonts := list()
		for _, wantColor := range [...]bool{color, !color} {
			for i := range fonts {
				font := &fonts[i]
				if font.color != wantColor || !covers(text, font.has) {
					continue
				}
				if face, err := font.styled(); err == nil && !yield(face) {
					return
				}
			}
		}
	}
}
