package tomlfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"archipelago-terminal/api/wire"
)

// Fallback is what applies in place of a file that has a mistake.
type Fallback int

// The fallbacks.
const (
	Nothing Fallback = iota
	Defaults
	LastGood
)

// Mistake is why a file does not apply.
type Mistake struct {
	Path     string
	Line     int    // It is 0 if the whole file is at fault.
	Reason   string // It may quote the file.
	Fallback Fallback

	key string // The dotted name from which Line is found.
}

// At is a parser's error for the setting with a dotted name. The tables of
// an array are numbered from 0, so the second [[agent]]'s name is agent.1.name.
func At(key, format string, args ...any) error {
	return &Mistake{key: key, Reason: fmt.Sprintf(format, args...)}
}

func (m *Mistake) Error() string {
	place := m.Path
	if m.Line > 0 {
		place += ": line " + strconv.Itoa(m.Line)
	}
	next := "Mend the file, and try again."
	switch m.Fallback {
	case Defaults:
		next = "The defaults apply until the file is mended."
	case LastGood:
		next = "Its last good values apply until the file is mended."
	}
	return fmt.Sprintf("%s: %s. %s", place, strings.TrimSuffix(m.Reason, "."), next)
}

// Unwrap makes a mistake bad input to the bus and the command line.
func (m *Mistake) Unwrap() error { return wire.Errorf(wire.Invalid, "%s", m.Error()) }

// Unusable reports whether an error of Load left the caller with no values to carry on with.
func Unusable(err error) bool {
	mistake, isMistake := errors.AsType[*Mistake](err)
	return isMistake && mistake.Fallback == Nothing
}

// describe places a parser's error in its file.
func describe(path string, text []byte, err error) *Mistake {
	mistake, isMistake := errors.AsType[*Mistake](err)
	if !isMistake {
		mistake = &Mistake{Reason: err.Error()}
	}
	mistake.Path = path
	if mistake.key != "" {
		mistake.Line = lineOf(text, mistake.key)
	}
	return mistake
}

// lineOf returns the line of a valid document that sets a dotted name,
// or else the line of the nearest table that would hold it.
func lineOf(text []byte, name string) int {
	var parser unstable.Parser
	parser.Reset(text)
	name += "."
	table, holderLine := "", 1
	arrayLengths := map[string]int{}
	for parser.NextExpression() {
		expression := parser.Expression()
		path, line := "", 0
		for keys := expression.Key(); keys.Next(); {
			path += string(keys.Node().Data) + "."
			line = parser.Shape(keys.Node().Raw).Start.Line
		}
		switch expression.Kind {
		case unstable.KeyValue:
			path = table + path
		case unstable.ArrayTable:
			table = path + strconv.Itoa(arrayLengths[path]) + "."
			arrayLengths[path]++
			path = table
		default:
			table = path
		}
		if strings.HasPrefix(path, name) {
			return line
		}
		if strings.HasPrefix(name, path) {
			holderLine = line
		}
	}
	return holderLine
}
