package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"archipelago-terminal/agents/roster"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/shell"
)

const (
	// lastResetSetting names the backup that an undo would use.
	lastResetSetting = "setup_last_reset"
	backupIndex      = "reset.json"
)

// backup is what a reset took away. Copies of the owner's files lie beside it.
type backup struct {
	Settings  map[string]string `json:"settings"`
	Includers []string          `json:"includers"`
	Profile   bool              `json:"profile"`
}

// Reset previews, makes or undoes a reset.
func (e *Engine) Reset(actor sessions.Actor, mode wire.ResetMode) (wire.Reset, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if mode != wire.ResetPreview && len(e.active("")) > 0 {
		return wire.Reset{}, wire.Errorf(wire.Busy, "A step is running. Wait for it, or cancel it.")
	}
	defer e.Changed()
	switch taken := e.takeStock(); mode {
	case wire.ResetPreview:
		return wire.Reset{Changes: taken.describe("Remove", "from", "Forget")}, nil
	case wire.ResetApply:
		return e.reset(actor, taken)
	case wire.ResetUndo:
		return e.undoReset(actor)
	}
	return wire.Reset{}, wire.Errorf(wire.Invalid, "The mode must be preview, apply or undo.")
}

func (e *Engine) takeStock() backup {
	b := backup{Settings: map[string]string{}, Includers: e.profile().Includers(), Profile: e.profile().Written()}
	names := []string{sessions.EditorSetting, roster.AgentSetting, roster.LocalModelSetting}
	for _, s := range steps {
		names = append(names, recordSetting(s.id))
	}
	for _, name := range names {
		if value := e.setting(name); value != "" {
			b.Settings[name] = value
		}
	}
	return b
}

func (b backup) describe(fileVerb, preposition, settingVerb string) []string {
	changes := []string{}
	for _, file := range b.Includers {
		changes = append(changes, fmt.Sprintf("%s our one line %s %s", fileVerb, preposition, short(file)))
	}
	if b.Profile {
		changes = append(changes, fileVerb+" the shell profile and the tools' colours")
	}
	if len(b.Settings) > 0 {
		changes = append(changes, settingVerb+" the steps' progress, and the chosen editor and agent")
	}
	return changes
}

func (e *Engine) reset(actor sessions.Actor, taken backup) (wire.Reset, error) {
	result := wire.Reset{Changes: taken.describe("Removed", "from", "Forgot")}
	if len(result.Changes) == 0 {
		return result, nil // And the last backup stays the one to undo.
	}
	result.Backup = filepath.Join(e.Dirs.State, "backups", time.Now().UTC().Format("20060102-150405.000"))
	index, _ := json.MarshalIndent(taken, "", "  ") // It holds only strings.
	err := os.MkdirAll(result.Backup, 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(result.Backup, backupIndex), index, 0o600)
	}
	for _, file := range taken.Includers {
		text, readErr := os.ReadFile(file)
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(result.Backup, filepath.Base(file)), text, 0o600))
	}
	if err != nil {
		return result, err
	}
	changes := []store.Change{actor.Entry("setup-reset", ""), store.PutSetting(lastResetSetting, result.Backup)}
	for name := range taken.Settings {
		changes = append(changes, store.PutSetting(name, ""))
	}
	if err := e.Store.Apply(changes...); err != nil {
		return result, err
	}
	for _, file := range taken.Includers {
		err = errors.Join(err, shell.Exclude(file))
	}
	return result, errors.Join(err, os.RemoveAll(e.profile().Folder()), e.load())
}

// undoReset adds our line again and copies no file back, so edits made since are kept.
func (e *Engine) undoReset(actor sessions.Actor) (wire.Reset, error) {
	var taken backup
	folder := e.setting(lastResetSetting)
	index, err := os.ReadFile(filepath.Join(folder, backupIndex))
	if folder == "" || err != nil || json.Unmarshal(index, &taken) != nil {
		return wire.Reset{}, wire.Errorf(wire.NotFound, "There is no reset to undo, or its backup is gone. "+
			"`archy setup` starts afresh.")
	}
	changes := []store.Change{actor.Entry("setup-reset-undo", "")}
	for name, value := range taken.Settings {
		changes = append(changes, store.PutSetting(name, value))
	}
	err = e.Store.Apply(changes...)
	if err == nil && taken.Profile {
		err = e.profile().Write()
	}
	for _, file := range taken.Includers {
		err = errors.Join(err, e.profile().Include(file))
	}
	if err == nil {
		err = e.Store.Apply(store.PutSetting(lastResetSetting, ""))
	}
	return wire.Reset{Changes: taken.describe("Restored", "in", "Restored"), Backup: folder}, errors.Join(err, e.load())
}
