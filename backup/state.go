package backup

import (
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/api/wire"
)

// state is what outlives the helper. It is a file of its own, so that no copy of the database
// holds the passphrase.
type state struct {
	// Series marks this installation's snapshots. It never thins out another's, so a new, empty
	// home cannot push out the backups from before a factory reset.
	Series  string `json:"series"`
	Daily   *daily `json:"daily"`
	Problem string `json:"problem"`

	Job            *wire.BackupJob `json:"job"`
	JobDestination string          `json:"job_destination"`
	// RecordsWaiting means that Job is a restore whose records the next helper is to add.
	RecordsWaiting bool `json:"records_waiting"`
}

// daily is the backup that is set up.
type daily struct {
	Destination string    `json:"destination"`
	Passphrase  string    `json:"passphrase"`
	SignIns     bool      `json:"sign_ins"`
	LastGood    time.Time `json:"last_good"`
	Next        time.Time `json:"next"`
	Thinned     time.Time `json:"thinned"`
	Warning     string    `json:"warning"`
}

func (k *Keeper) stateFile() string { return filepath.Join(k.folder(), "state.json") }

func (k *Keeper) load() {
	text, err := os.ReadFile(k.stateFile())
	if err == nil {
		err = json.Unmarshal(text, &k.state)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		log.Printf("reading %s: %v", k.stateFile(), err)
		k.state = state{Problem: "The backup's settings cannot be read, so no backup is being made. Set it up again."}
	}
}

func (k *Keeper) save() error {
	text, err := json.Marshal(k.state)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(k.folder(), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(k.stateFile(), text, 0o600, renameio.WithTempDir(k.folder()))
}
