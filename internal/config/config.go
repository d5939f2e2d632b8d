// Package config reads the owner's config.toml.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/paths"
)

const maxFileSize = 256 << 10

// Config is the file's settings, with defaults for those it leaves out.
type Config struct {
	Limits     Limits          `json:"limits"`
	Appearance wire.Appearance `json:"appearance"`
	Editor     []string        `json:"editor"` // The layouts' commands; nil means whichever is installed.
	Agent      []string        `json:"agent"`
}

// Limits bound what sessions use. Sizes are in MiB.
type Limits struct {
	Sessions        int `json:"sessions"`
	HistoryLines    int `json:"history_lines"`
	HistoryMemoryMB int `json:"history_memory_mb"`
	MemoryMB        int `json:"memory_mb"` // 0 means three quarters of the machine's memory.
	Tasks           int `json:"tasks"`
	TranscriptMB    int `json:"transcript_mb"`
	Attempts        int `json:"attempts"`
	AttemptMinutes  int `json:"attempt_minutes"`
}

// Default returns the configuration of an owner who has no file.
func Default() Config {
	return Config{Limits: Limits{Sessions: 8, HistoryLines: 10_000, HistoryMemoryMB: 128, Tasks: 4096, TranscriptMB: 64, Attempts: 2, AttemptMinutes: 90}}
}

// Load reads this account's file. With an error it returns Default, so that the caller can carry on.
func Load() (Config, error) { return Read(paths.Resolve("").ConfigFile()) }

// Read is Load for a given file, which need not exist.
func Read(path string) (Config, error) {
	config := Default()
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil
	}
	if err == nil {
		err = config.parse(text)
	}
	if err != nil {
		return Default(), wire.Errorf(wire.Invalid, "%s: %v. The defaults apply until the file is mended.", path, err)
	}
	return config, nil
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxFileSize+1), unicode.BOMOverride(transform.Nop)))
	if info, statErr := file.Stat(); statErr == nil && info.Size() > maxFileSize {
		return nil, fmt.Errorf("the file is over %d KiB", maxFileSize>>10)
	}
	return text, err
}

func (c *Config) parse(text []byte) error {
	var tables map[string]any
	if err := toml.Unmarshal(text, &tables); err != nil {
		return explainSyntax(string(text), err)
	}
	settings := c.settings()
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		values, isTable := tables[table].(map[string]any)
		if !isTable || settings[table] == nil {
			return fmt.Errorf("line %d: %s is not a section; %s", lineOf(text, table), table, whereItGoes(settings, table))
		}
		for _, key := range slices.Sorted(maps.Keys(values)) {
			name := table + "." + key
			set := settings[table][key]
			if set == nil {
				return fmt.Errorf("line %d: %s is not a setting; [%s] has %s", lineOf(text, name), name, table, keyList(settings[table]))
			}
			if err := set(values[key]); err != nil {
				return fmt.Errorf("line %d: %s: %w", lineOf(text, name), name, err)
			}
		}
	}
	return nil
}

// lookalikes come with text from web pages and word processors, and TOML's own message hides them.
var lookalikes = []struct{ characters, advice string }{
	{"\u00a0", "replace the no-break space with a plain one"},
	{"“”‘’", "replace the curly quotes with straight ones"},
	{"\r", "save the file with LF or CRLF line ends"},
}

func explainSyntax(text string, err error) error {
	reason := strings.TrimPrefix(err.Error(), "toml: ") + `; write each setting once, as size = 13 or family = "Inter"`
	syntax, located := errors.AsType[*toml.DecodeError](err)
	if !located {
		return errors.New(reason)
	}
	number, _ := syntax.Position()
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for _, lookalike := range lookalikes {
		if strings.ContainsAny(lines[min(number, len(lines))-1], lookalike.characters) {
			reason = lookalike.advice
		}
	}
	return fmt.Errorf("line %d: %s", number, reason)
}

func whereItGoes(settings map[string]section, key string) string {
	for table, keys := range settings {
		if keys[key] != nil {
			return "put it under [" + table + "]"
		}
	}
	return "the sections are " + keyList(settings)
}

func keyList[V any](m map[string]V) string { return strings.Join(slices.Sorted(maps.Keys(m)), ", ") }

// lineOf returns the line of a valid document that sets a dotted name, or the inline table that holds it.
func lineOf(text []byte, name string) int {
	var parser unstable.Parser
	parser.Reset(text)
	table, holder := "", 1
	for parser.NextExpression() {
		expression := parser.Expression()
		path, line := table, 0
		if expression.Kind != unstable.KeyValue {
			path = ""
		}
		for keys := expression.Key(); keys.Next(); {
			path += string(keys.Node().Data) + "."
			line = parser.Shape(keys.Node().Raw).Start.Line
		}
		if expression.Kind != unstable.KeyValue {
			table = path
		}
		if strings.HasPrefix(path, name+".") {
			return line
		}
		if strings.HasPrefix(name, path) {
			holder = line
		}
	}
	return holder
}
