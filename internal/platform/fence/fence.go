// Package fence reports on the firewall rules without which a node's sessions must not start.
// The package's script, kiosk/system/fence, loads them as root and leaves the outcome for anyone to read.
package fence

import (
	"os"
	"path/filepath"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
)

const stateFolder = "/run/archipelago-terminal"

// Check returns why no session may start. Without the package there are no rules, and it returns nil.
func Check() error {
	if !accounts.Shared() {
		return nil
	}
	return check(stateFolder)
}

// Failed reports whether loading the rules has been tried, and has failed. Early in a boot it has not been tried.
func Failed() bool {
	return accounts.Shared() && complaint(stateFolder) != ""
}

func check(folder string) error {
	if _, err := os.Stat(filepath.Join(folder, "fenced")); err == nil {
		return nil
	}
	reason := complaint(folder)
	if reason == "" {
		reason = "see `systemctl status archy-account`"
	}
	return wire.Errorf(wire.Unavailable,
		"No session can start, because the firewall rule that keeps sessions "+
			"out of the dashboard's browser is not loaded (%s). "+
			"Mend that, then run `sudo systemctl start archy-account`.", reason)
}

// complaint returns the first line of the failure. The rest of nft's message only quotes the rules.
func complaint(folder string) string {
	text, _ := os.ReadFile(filepath.Join(folder, "fence-failure")) // There is none after a success.
	line, _, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
	return line
}
