package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/config"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/setup/payload"
	"archipelago-terminal/web"
)

func (a *app) configCommand() *cobra.Command {
	check := &cobra.Command{Use: "check [FILE]", Args: cobra.MaximumNArgs(1)}
	check.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return a.checkOwnFiles()
		}
		file := args[0]
		if isAbsent(file) {
			return wire.Errorf(wire.NotFound, "The file %q does not exist.", file)
		}
		values, err := readSettingsFile(file)
		if err != nil {
			return wire.Errorf(wire.Failed, "%v", err)
		}
		return a.print(values, plain(file)+" is valid.")
	}
	return group("config", "Work with the config files", check)
}

// checkOwnFiles checks every settings file of this account. Its JSON is config.toml's values.
func (a *app) checkOwnFiles() error {
	dirs := paths.Resolve("")
	var verdicts, mistakes []string
	if isAbsent(dirs.ConfigFile()) {
		verdicts = append(verdicts, plain(dirs.ConfigFile())+" does not exist, so the defaults apply.")
	}
	for _, file := range []string{dirs.ConfigFile(), dirs.AgentsFile(), dirs.PinsFile(), webFiles().Settings} {
		if _, err := readSettingsFile(file); err != nil {
			mistakes = append(mistakes, err.Error())
		} else if !isAbsent(file) {
			verdicts = append(verdicts, plain(file)+" is valid.")
		}
	}
	if mistakes != nil {
		return wire.Errorf(wire.Failed, "%s", strings.Join(mistakes, " "))
	}
	settings, err := config.Read(dirs.ConfigFile())
	if err != nil {
		return err
	}
	return a.print(settings, strings.Join(verdicts, "\n"))
}

// readSettingsFile tells a file's kind by its name. Any other name is taken for a config.toml.
func readSettingsFile(file string) (values any, err error) {
	switch filepath.Base(file) {
	case "agents.toml":
		_, err = agents.ReadConfig(file)
	case "pins.toml":
		_, err = payload.ReadPins(file)
	case "web.toml":
		_, err = web.ReadSettings(file)
	default:
		return config.Read(file)
	}
	return map[string]bool{"valid": true}, err
}

func isAbsent(file string) bool {
	_, err := os.Stat(file)
	return errors.Is(err, fs.ErrNotExist)
}

// warnOfMistakes prints what the helper says of its settings files, if one has a mistake.
func (a *app) warnOfMistakes(ctx context.Context) {
	if settings, _ := a.client.Settings(ctx); settings.ConfigProblem != "" {
		fmt.Fprintln(os.Stderr, "archy:", settings.ConfigProblem)
	}
}
