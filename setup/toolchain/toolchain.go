// Package toolchain installs languages through mise. It records each in a file of its own in
// mise's conf.d, which the owner's and every project's settings outrank, and never removes a version.
package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"
)

// Mise is one account's.
type Mise struct {
	Path string // Empty if it is not installed.
	Home string
}

// Installed is a language that is ready to use.
type Installed struct {
	Provider string // As in wire.Toolchain.
	bin      string // Where its programs are, unless mise knows.
}

func (m Mise) configFile(profile string) string {
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home, ".config"))
	folder := cmp.Or(os.Getenv("MISE_CONFIG_DIR"), filepath.Join(config, "mise"))
	return filepath.Join(folder, "conf.d", "archy-"+profile+".toml")
}

// command runs mise outside any project, and without its calls home.
func (m Mise) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := child.Command(ctx, append([]string{m.Path}, args...)...)
	// Shims link to the mise on PATH, which for ours is the path that survives an upgrade.
	cmd.Dir, cmd.Env = "/", append(os.Environ(), "PATH="+os.Getenv("PATH")+":"+filepath.Dir(m.Path),
		"MISE_YES=1", "MISE_USE_VERSIONS_HOST=0", "MISE_DISABLE_UPDATE_WARNING=1", "NO_COLOR=1")
	return cmd
}

// Survey returns the profiles that are installed, by name. It uses no network.
func (m Mise) Survey(ctx context.Context, profiles []catalog.Toolchain) (map[string]Installed, error) {
	var tools map[string][]struct {
		Installed bool
		Source    struct{ Path string }
	}
	if m.Path != "" {
		cmd := m.command(ctx, "ls", "--global", "--json")
		cmd.Env = append(cmd.Env, "MISE_OFFLINE=1")
		output, err := child.Output(cmd)
		if err == nil {
			err = json.Unmarshal([]byte(output), &tools)
		}
		if err != nil {
			return nil, wire.Errorf(wire.Failed, "mise could not list its tools (%v). `mise doctor` says more.", err)
		}
	}
	found := map[string]Installed{}
	for _, profile := range profiles {
		first, _ := split(profile.Tools[0])
		for _, version := range slices.Concat(tools[first], tools[profile.Name]) {
			if ours := version.Source.Path == m.configFile(profile.Name); !ours {
				found[profile.Name] = Installed{Provider: "mise"}
			} else if version.Installed {
				found[profile.Name] = Installed{Provider: "archy"}
			}
		}
	}
	cargo := cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(m.Home, ".cargo"))
	nvm := cmp.Or(os.Getenv("NVM_DIR"), filepath.Join(m.Home, ".nvm"))
	for _, own := range []struct{ profile, provider, pattern string }{
		{"rust", "rustup", filepath.Join(cargo, "bin", "rustup")},
		{"node", "nvm", filepath.Join(nvm, "versions", "node", "*", "bin", "node")},
	} {
		if programs, _ := filepath.Glob(own.pattern); len(programs) > 0 && found[own.profile].Provider == "" {
			found[own.profile] = Installed{own.provider, filepath.Dir(programs[len(programs)-1])}
		}
	}
	return found, nil
}

func split(tool string) (name, version string) {
	at := strings.LastIndexByte(tool, '@')
	return tool[:at], tool[at+1:]
}

// Prove builds and runs the profile's sample, with what is installed or else with the pinned tools.
func (m Mise) Prove(ctx context.Context, profile catalog.Toolchain, with Installed) error {
	dir, err := os.MkdirTemp("", "archy-sample-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, profile.File), []byte(profile.Sample+"\n"), 0o600); err != nil {
		return err
	}
	var output []byte
	for _, argv := range profile.Commands {
		var cmd *exec.Cmd
		switch {
		case strings.Contains(argv[0], "/"):
			cmd = child.Command(ctx, argv...)
		case with.bin != "":
			cmd = child.Command(ctx, append([]string{filepath.Join(with.bin, argv[0])}, argv[1:]...)...)
		case with.Provider == "":
			cmd = m.command(ctx, slices.Concat([]string{"exec"}, profile.Tools, []string{"--"}, argv)...)
		default:
			cmd = m.command(ctx, append([]string{"exec", "--"}, argv...)...)
			cmd.Env = append(cmd.Env, "MISE_EXEC_AUTO_INSTALL=0")
		}
		cmd.Dir = dir
		output, err = cmd.CombinedOutput()
		if err != nil {
			break
		}
	}
	// mise ends a failure with advice, after the cause.
	said, _, _ := strings.Cut(string(output), "mise ERROR Version")
	said, _, _ = strings.Cut(said, "mise ERROR Run with")
	if last := child.LastLine(said); err != nil || last != "42" {
		return wire.Errorf(wire.Failed, "%s could not run a small program: %s. "+
			"Mend or remove that install, and try again.", profile.Title, cmp.Or(last, fmt.Sprint(err)))
	}
	return nil
}
