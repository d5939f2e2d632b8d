package paths

import (
	"fmt"
	"os"
	"path/filepath"
)

// Web is where the browser gateway's files are. Only the account of the lock may read its folder.
type Web struct{ Folder, Settings string }

// Web returns the package's places if shared, and otherwise this account's.
func (d Dirs) Web(shared bool) Web {
	if shared {
		return Web{"/var/lib/archy-owner/web", "/etc/archipelago-terminal/web.toml"}
	}
	return Web{filepath.Join(d.State, "owner", "web"), filepath.Join(d.Config, "web.toml")}
}

// Devices holds the signed-in browsers.
func (w Web) Devices() string { return filepath.Join(w.Folder, "devices.json") }

// LastGood holds a copy of the settings as they last were without a mistake.
func (w Web) LastGood() string { return filepath.Join(w.Folder, "last-good") }

// Control calls use with the path of the control socket, which is short however deep the folder is.
func (w Web) Control(use func(socket string) error) error {
	folder, err := os.Open(w.Folder)
	if err != nil {
		return err
	}
	defer folder.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/control", folder.Fd()))
}
