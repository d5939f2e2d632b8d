package doctor

import (
	"errors"
	"fmt"
	"path/filepath"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/config"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tomlfile"
	"archipelago-terminal/setup/payload"
)

// ConfigCheck names the finding about the settings files.
const ConfigCheck = "config"

func configFiles(dirs paths.Dirs) wire.Finding {
	_, configErr := config.Read(dirs.ConfigFile())
	_, agentsErr := agents.ReadConfig(dirs.AgentsFile())
	_, pinsErr := payload.ReadPins(dirs.PinsFile())
	finding := passed("The config files are valid, or absent.")
	for _, err := range []error{configErr, agentsErr, pinsErr} {
		finding = WithMistake(finding, err, "`archy helper status` says what to write.")
	}
	return finding
}

// WithMistake adds a settings file's error, if there is one, to the finding about those files.
// It leaves out the reason, which may quote the file, because findings go into bug reports.
func WithMistake(finding wire.Finding, err error, fix string) wire.Finding {
	mistake, isMistake := errors.AsType[*tomlfile.Mistake](err)
	if !isMistake {
		return finding
	}
	name := filepath.Base(mistake.Path)
	message := name + " cannot be read."
	if mistake.Line > 0 {
		message = fmt.Sprintf("%s has a mistake on line %d.", name, mistake.Line)
	}
	if finding.Level == wire.Warning {
		message = finding.Message + " " + message
		if finding.Fix != fix {
			fix = finding.Fix + " " + fix
		}
	}
	finding.Level, finding.Message, finding.Fix = wire.Warning, message, fix
	return finding
}
