package keyboard

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"archipelago-terminal/gui/kit"
)

//go:embed layouts.json
var layoutsJSON []byte

// row is a list of keys separated by spaces. A key is a character, or one of the names in keys.go.
type row string

func (r row) keys() []string { return strings.Fields(string(r)) }

type layout struct {
	ID, Name string // The ID is also XKB's.
	Letters  []row
	Accents  row
}

var data = func() (d struct {
	Layouts                       []layout
	Digits, Brackets, More, Strip row
	Symbols                       []row
	Held                          map[string]row // What a long press offers, besides a letter's symbol.
},
) {
	if err := json.Unmarshal(layoutsJSON, &d); err != nil {
		panic(err)
	}
	return d
}()

// Layouts returns the layouts to choose from. The first is the default.
func Layouts() (options []kit.Option[string]) {
	for _, l := range data.Layouts {
		options = append(options, kit.Option[string]{Name: l.Name, Value: l.ID})
	}
	return options
}

// page is one of the sets of keys that the keyboard shows in turn.
type page int

const (
	letters page = iota
	symbols
	accents
)

// shape is all that decides which keys are where.
type shape struct {
	layout string
	page   page
	digits bool // There is room for them above the letters.
	prose  bool

	// The strip has a terminal's extra keys. Without one, it has no rows.
	stripColumns, stripRows int
	stripPage               int
}

// spec is a key's name, and the characters that a long press on it offers.
type spec struct {
	name string
	held []string
}

// rows returns the keys from top to bottom, without the strip. Every page has as many rows.
func (s shape) rows() [][]spec {
	l := data.Layouts[max(slices.IndexFunc(data.Layouts, func(l layout) bool { return l.ID == s.layout }), 0)]
	var rows [][]spec
	if s.digits {
		rows = append(rows, specs(data.Digits.keys()))
	}
	bottom := []string{keyLetters, "/", keySpace, "-", ".", keyEnter, keyHide}

	switch s.page {
	case letters:
		for i, written := range l.Letters {
			rows = append(rows, withSymbols(written, s.symbolRows()[i]))
		}
		bottom[0] = keySymbols
		if s.prose {
			bottom[1], bottom[3] = ",", "'"
		}
	case symbols:
		for _, written := range s.symbolRows() {
			rows = append(rows, specs(written.keys()))
		}
	case accents:
		const columns = 10
		rest := slices.Concat(data.More.keys(), l.Accents.keys())
		last := slices.Concat([]string{keyShift}, rest[columns:], []string{keyBackspace})
		rows = append(rows, specs(data.Brackets.keys()), specs(rest[:columns]), specs(last))
	}
	return append(rows, specs(bottom))
}

// symbolRows returns the symbols that take the place of the three rows of letters.
func (s shape) symbolRows() []row {
	top := data.Digits
	if s.digits {
		top = data.Brackets
	}
	return append([]row{top}, data.Symbols...)
}

func specs(names []string) (keys []spec) {
	for _, name := range names {
		keys = append(keys, spec{name, data.Held[name].keys()})
	}
	return keys
}

// withSymbols has each letter offer first the symbol that takes its place on the next page.
func withSymbols(letters, symbols row) []spec {
	keys := specs(letters.keys())
	for i, symbol := range symbols.keys() {
		if i < len(keys) && isCharacter(keys[i].name) && isCharacter(symbol) {
			keys[i].held = slices.Insert(keys[i].held, 0, symbol)
		}
	}
	return keys
}

// stripKeys returns the rows of the strip's present page, which ends with the key that turns it.
func (s shape) stripKeys() (rows [][]spec) {
	if s.stripRows == 0 {
		return nil
	}
	keys := data.Strip.keys()
	count := s.stripColumns*s.stripRows - 1
	pages := (len(keys) + count - 1) / count
	// The last page repeats earlier keys, so that every page is full.
	first := min(s.stripPage%pages*count, len(keys)-count)
	for names := range slices.Chunk(append(keys[first:first+count], keyMore), s.stripColumns) {
		rows = append(rows, specs(names))
	}
	return rows
}

func isCharacter(key string) bool { return utf8.RuneCountInString(key) == 1 }
