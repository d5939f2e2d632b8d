// Package config reads the owner's config.toml.
package config

import (
	"maps"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tomlfile"
)

// Config is the file's settings, with defaults for those it leaves out.
type Config struct {
	Limits     Limits          `json:"limits"`
	Appearance wire.Appearance `json:"appearance"`
	Editor     []string        `json:"editor"` // The layouts' commands; nil means whichever is installed.
	Agent      []string        `json:"agent"`
	Runs       Runs            `json:"runs"`
}

// Runs is what the owner lets every confined run reach, beside what it always can.
type Runs struct {
	Readable  []string `json:"readable"`
	Writable  []string `json:"writable"`
	Variables []string `json:"variables"`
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
	return Config{Limits: Limits{
		Sessions: 8, HistoryLines: 10_000, HistoryMemoryMB: 128, Tasks: 4096,
		TranscriptMB: 64, Attempts: 2, AttemptMinutes: 90,
	}}
}

// Load returns the settings that are in force. While the file has a mistake they are
// its last good ones, or else the defaults, so the caller can carry on despite the error.
func Load(dirs paths.Dirs) (Config, error) {
	return tomlfile.Load(tomlfile.File{Path: dirs.ConfigFile(), Copies: dirs.LastGood()}, parse)
}

// Read checks a file, which need not exist, without putting it in force.
func Read(path string) (Config, error) { return tomlfile.Read(path, parse) }

func parse(text []byte) (Config, error) {
	config := Default()
	var tables map[string]any
	if err := tomlfile.Decode(text, &tables); err != nil {
		return config, err
	}
	settings := config.settings()
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		values, isTable := tables[table].(map[string]any)
		if !isTable || settings[table] == nil {
			return config, tomlfile.At(table, "%s is not a section; %s", table, whereItGoes(settings, table))
		}
		if err := settings[table].apply(table, values); err != nil {
			return config, err
		}
	}
	return config, nil
}

func (s section) apply(table string, values map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name := table + "." + key
		set := s[key]
		if set == nil {
			return tomlfile.At(name, "%s is not a setting; [%s] has %s", name, table, keyList(s))
		}
		if err := set(values[key]); err != nil {
			return tomlfile.At(name, "%s: %v", name, err)
		}
	}
	return nil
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
