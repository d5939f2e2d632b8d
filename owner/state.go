package owner

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"archipelago-terminal/api/wire"
)

// stateVersion rises only when an older program would misread the file.
const stateVersion = 1

// state is all that outlives the service. Who is unlocked is no part of it.
type state struct {
	Version    int      `json:"version"`
	Passphrase *hash    `json:"passphrase"`
	Failures   failures `json:"failures"`
	// NetworkFailures are those of browsers, which are counted apart from the screen's.
	NetworkFailures failures    `json:"network_failures"`
	Timers          wire.Timers `json:"timers"`
	Keyboard        string      `json:"keyboard"`
	ShowWaiting     bool        `json:"show_waiting"`
}

// load never replaces a file that it cannot read, which would lose the passphrase and the failures.
func load(file string) (state, error) {
	loaded := state{Timers: wire.Timers{LockMinutes: 10, BlankMinutes: 15}}
	text, err := os.ReadFile(file)
	if errors.Is(err, os.ErrNotExist) {
		loaded.Version = stateVersion
		return loaded, os.MkdirAll(filepath.Dir(file), 0o700)
	}
	if err != nil {
		return state{}, wire.Errorf(wire.Storage, "The lock's state cannot be read (%v). "+
			"Mend the file's permissions and try again.", err)
	}
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &loaded)
	const startAfresh = "move it aside and set the passphrase again with `archy owner set-passphrase`."
	switch {
	case loaded.Version > stateVersion:
		return state{}, wire.Errorf(wire.Storage, "%s was written by a newer Archipelago Terminal. "+
			"Upgrade again, or %s", file, startAfresh)
	case err != nil, loaded.Version < 1, loaded.Passphrase != nil && !loaded.Passphrase.usable():
		return state{}, wire.Errorf(wire.Storage, "%s is damaged. Restore it from a backup, or %s", file, startAfresh)
	}
	return loaded, nil
}

func (s state) write(file string) error {
	if err := s.replace(file); err != nil {
		return wire.Errorf(wire.Storage, "The lock's state could not be saved (%v). "+
			"Check the disk's free space and try again.", err)
	}
	return nil
}

func (s state) replace(file string) error {
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	folder := filepath.Dir(file)
	options := []renameio.Option{renameio.WithTempDir(folder), renameio.WithStaticPermissions(0o600)}
	if err := renameio.WriteFile(file, append(text, '\n'), 0o600, options...); err != nil {
		return err
	}
	return syncFolder(folder)
}

// syncFolder makes a rename survive a power cut.
func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}
