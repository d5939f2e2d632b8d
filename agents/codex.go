// Package agents is what we know of each coding agent's command line. Credentials stay with the agent.
package agents

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/internal/process/login"
	"archipelago-terminal/setup/payload"
)

// CodexName is the program's name.
const CodexName = "codex"

// Codex is the Codex that this account would run.
type Codex struct {
	Path string // Empty if none is installed.
	// LocalModel is a model of Ollama's to use in place of the configured provider.
	LocalModel string
}

// FindCodex returns the owner's own Codex, or else the pinned one.
func FindCodex(dirs paths.Dirs) Codex { return Codex{Path: payload.Find(dirs, CodexName)} }

// Command returns the command line for a session. It turns off Codex's offer to update, and its shared
// daemon, which would outlive the session, give every pane the first one's environment, and update itself.
func (c Codex) Command(args ...string) []string {
	argv := []string{c.Path, "-c", "check_for_update_on_startup=false"}
	// Codex refuses it twice, and beside --remote.
	if !slices.Contains(args, "--no-daemon") && !slices.Contains(args, "--remote") {
		argv = append(argv, "--no-daemon")
	}
	if c.LocalModel != "" {
		argv = append(argv, LocalFlags(c.LocalModel)...)
	}
	return append(argv, args...)
}

// LocalFlags have Codex use a model of Ollama's.
func LocalFlags(model string) []string {
	return []string{"--oss", "--local-provider=ollama", "--model=" + model}
}

func codexHome() string { return codexDescription.DefaultHome() }

// Status asks Codex for its version and sign-in. Unless it uses Ollama, that takes no network.
func (c Codex) Status(ctx context.Context) wire.Agent {
	status := wire.Agent{State: wire.AgentMissing, Path: c.Path}
	provider, needsSignIn := configuredProvider(filepath.Join(codexHome(), "config.toml"))
	status.Provider = provider
	if c.Path == "" {
		return status
	}

	var err error
	status.Version, err = c.askVersion(ctx)
	if err == nil {
		status.State, status.Detail, err = c.signIn(ctx)
	}
	if err == nil && c.LocalModel != "" {
		status.State = wire.AgentReady
		status.Detail = "Using " + c.LocalModel
		status.Provider = "Ollama at " + ollamaAddress().Host
		_, err = OllamaModel(ctx, c.LocalModel)
	} else if err == nil && !needsSignIn {
		status.State, status.Detail = wire.AgentReady, "Its provider needs no sign-in"
	}
	if err != nil {
		status.State, status.Detail = wire.AgentBroken, strings.TrimSuffix(err.Error(), ".")
	}
	return status
}

// versionPatience is how long Codex may take to print its version.
const versionPatience = 20 * time.Second

// Version returns this Codex's version, such as "0.177.3", or "" if it does not say.
func (c Codex) Version(ctx context.Context, dirs paths.Dirs) string {
	if pinned := payload.VersionOf(dirs, c.Path); pinned != "" {
		return pinned
	}
	ctx, cancel := context.WithTimeout(ctx, versionPatience)
	defer cancel()
	version, _ := c.askVersion(ctx) // The launch that follows shows why it cannot run.
	return version
}

// reportsReadiness says whether a version sends the status sequence that tells when a prompt may be typed.
func reportsReadiness(version string) bool {
	const firstMinor = 177
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	return err == nil && (major > 0 || minor >= firstMinor)
}

func (c Codex) askVersion(ctx context.Context) (string, error) {
	// Even this makes Codex write to its home.
	scratch, err := os.MkdirTemp("", "archy-codex-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	cmd := child.Command(ctx, c.Path, "--version")
	cmd.Env = append(login.Environ(), "CODEX_HOME="+scratch)
	output, err := child.Output(cmd)
	return strings.TrimPrefix(output, "codex-cli "), err
}

func (c Codex) signIn(ctx context.Context) (state wire.AgentState, detail string, _ error) {
	if _, err := os.Stat(codexHome()); errors.Is(err, fs.ErrNotExist) {
		return wire.AgentSignIn, "", nil
	}
	cmd := child.Command(ctx, c.Path, "login", "status")
	cmd.Env = login.Environ()
	output, err := cmd.CombinedOutput()
	said := string(output)
	switch {
	case err != nil && strings.Contains(said, "Not logged in"):
		return wire.AgentSignIn, "", nil
	case err != nil:
		if reason := child.LastLine(said); reason != "" {
			return wire.AgentBroken, "", errors.New(reason)
		}
		return wire.AgentBroken, "", err
	case strings.Contains(said, "API key"): // We do not repeat what Codex said, which shows part of the key.
		return wire.AgentReady, "Signed in with an API key, which the first request checks", nil
	case strings.Contains(said, "ChatGPT"):
		return wire.AgentReady, "Signed in with ChatGPT", nil
	}
	return wire.AgentReady, "Signed in", nil
}

// configuredProvider names who receives the work. Codex itself reports a file that cannot be read.
func configuredProvider(file string) (name string, needsSignIn bool) {
	var config struct {
		Provider  string `toml:"model_provider"`
		BaseURL   string `toml:"openai_base_url"`
		Providers map[string]struct {
			BaseURL string `toml:"base_url"`
			SignIn  bool   `toml:"requires_openai_auth"`
		} `toml:"model_providers"`
	}
	text, _ := os.ReadFile(file)
	if toml.Unmarshal([]byte(strings.TrimPrefix(string(text), "\uFEFF")), &config) != nil {
		return "The provider in Codex's config.toml", true
	}
	name = config.Provider
	base := config.Providers[name].BaseURL
	needsSignIn = config.Providers[name].SignIn
	if name == "" || name == "openai" {
		name = "OpenAI"
		base = config.BaseURL
		needsSignIn = true
	}
	if address, err := url.Parse(base); err == nil && address.Host != "" {
		name += " at " + address.Host
	}
	return name, needsSignIn
}
