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
	Layouts             []layout
	Digits, More, Strip row
	Symbols             []row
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
	layout    string
	page      page
	columns   int  // How many touch targets fit side by side.
	digits    bool // There is room for them above the letters.
	strip     bool
	stripRows int
	stripPage int
}

// standardColumns is the width of every row but some layouts' letters.
const standardColumns = 10

// rows returns the keys from top to bottom, without the strip.
func (s shape) rows() [][]string {
	l := data.Layouts[max(slices.IndexFunc(data.Layouts, func(l layout) bool { return l.ID == s.layout }), 0)]
	var rows [][]string
	turn := keyLetters
	switch s.page {
	case letters:
		turn = keySymbols
		if s.digits {
			rows = append(rows, data.Digits.keys())
		}
		rows = append(rows, s.fold(l.Letters, true)...)
	case symbols:
		rows = s.fold(append([]row{data.Digits}, data.Symbols...), false)
	case accents:
		rows = flow(slices.Concat(data.More.keys(), l.Accents.keys()), keyShift, min(s.columns, standardColumns))
	}
	return append(rows, []string{turn, "/", keySpace, ".", keyEnter, keyHide})
}

// fold keeps rows as they are where every key can be a full touch target. In a narrower window it
// lays the same keys out afresh, letters in the order of the alphabet, since half a QWERTY row helps nobody.
func (s shape) fold(written []row, alphabetical bool) (rows [][]string) {
	for _, r := range written {
		rows = append(rows, r.keys())
	}
	if !slices.ContainsFunc(rows, func(keys []string) bool { return len(keys) > s.columns }) {
		return rows
	}
	characters := slices.DeleteFunc(slices.Concat(rows...), func(key string) bool { return !isCharacter(key) })
	if alphabetical {
		slices.Sort(characters)
	}
	return flow(characters, rows[len(rows)-1][0], s.columns)
}

// flow fills as few rows as it can, evenly, with first and Backspace at the ends of the last.
func flow(characters []string, first string, columns int) [][]string {
	count := len(characters) + 2
	lines := (count + columns - 1) / columns
	columns = (count + lines - 1) / lines
	lastStart := (lines - 1) * columns
	characters = slices.Insert(characters, min(lastStart, len(characters)), first)
	characters = append(characters, keyBackspace)
	return slices.Collect(slices.Chunk(characters, columns))
}

// stripKeys returns the rows of the strip's present page, which ends with the key that turns it.
func (s shape) stripKeys() [][]string {
	if !s.strip {
		return nil
	}
	keys := data.Strip.keys()
	count := s.columns*s.stripRows - 1
	// The last page repeats earlier keys, so that every page is full and the keyboard keeps its
	// height.
	first := min(s.stripPage%((len(keys)+count-1)/count)*count, len(keys)-count)
	return slices.Collect(slices.Chunk(append(keys[first:first+count], keyMore), s.columns))
}

func isCharacter(key string) bool { return utf8.RuneCountInString(key) == 1 }
