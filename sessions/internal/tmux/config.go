package tmux

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"archipelago-terminal/assets"
)

// What the configuration relies on.
const (
	// ScopeVariable holds the server's folder, in its environment and that of its panes.
	ScopeVariable = "ARCHY_SCOPE"
	// WorkspaceVariable holds the folder that panes start in. Read from there, no path is ever expanded as a format.
	WorkspaceVariable = "ARCHY_WORKSPACE"
	// ConfigFile is the configuration, in the server's folder.
	ConfigFile = "tmux.conf"
	// ExitFile appears in the server's folder when the last pane's program has exited.
	ExitFile = "exit"
)

// worstCellBytes is what tmux stores for a cell in true colour.
const worstCellBytes = 28

//go:embed tmux.conf
var fixedConfig string

//go:embed input.conf
var inputConfig string

// Config returns a configuration file that keeps lines of history,
// or as many as are sure to fit in maxBytes when they are cols wide.
func Config(lines, maxBytes, cols int) string {
	// tmux drops a tenth of a full history at once.
	limit := min(lines*112/100, maxBytes/(cols*worstCellBytes))
	terminal := "screen-256color"
	if HasTerminfo("tmux-256color") {
		terminal = "tmux-256color"
	}
	colors := assets.Tokens.Terminal
	return fixedConfig + inputConfig + fmt.Sprintf(`set -g history-limit %d
set -s default-terminal %s
set -g pane-border-style 'fg=%s'
set -g pane-active-border-style 'fg=%[4]s'
set -g mode-style 'bg=%[4]s,fg=%[5]s'
set -g message-style 'bg=%[4]s,fg=%[5]s'
`, limit, terminal, colors.ANSI[8], assets.Tokens.Color.Brand, assets.Tokens.Color.OnBrand)
}

// Upgrade gives a server that an earlier version started the settings of this one. Its history limit stays.
func (s Server) Upgrade() error {
	file := filepath.Join(s.Dir, ConfigFile)
	settings := fixedConfig + inputConfig
	started, err := os.ReadFile(file)
	if err != nil || strings.HasPrefix(string(started), settings) {
		return nil // Without its file, what the server has is unknown, and it is left alone.
	}
	if err := os.WriteFile(file, []byte(settings), 0o600); err != nil {
		return err
	}
	_, err = s.Run(Command{"source-file", ConfigFile})
	return err
}

// HasTerminfo reports whether the system describes a terminal of this name.
func HasTerminfo(name string) bool {
	if name == "" || strings.ContainsRune(name, '/') {
		return false
	}
	dirs := []string{
		os.Getenv("TERMINFO"), filepath.Join(os.Getenv("HOME"), ".terminfo"),
		"/etc/terminfo", "/lib/terminfo", "/usr/share/terminfo",
	}
	for _, dir := range append(dirs, filepath.SplitList(os.Getenv("TERMINFO_DIRS"))...) {
		if _, err := os.Stat(filepath.Join(dir, name[:1], name)); dir != "" && err == nil {
			return true
		}
	}
	return false
}

// ExitStatus reads ExitFile in dir. A signal gives 128 plus its number, as in a shell.
// The status is nil if the session was closed without one.
func ExitStatus(dir string) (status *int, exited bool) {
	text, err := os.ReadFile(filepath.Join(dir, ExitFile))
	code, signal, _ := strings.Cut(strings.TrimSpace(string(text)), ",")
	if n, err := strconv.Atoi(code); err == nil {
		return &n, true
	}
	if n, err := strconv.Atoi(signal); err == nil {
		return new(128 + n), true
	}
	return nil, err == nil
}
