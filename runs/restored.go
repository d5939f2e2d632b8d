package runs

import (
	"log"

	"archipelago-terminal/internal/store"
	"archipelago-terminal/runs/event"
)

// MoveRestored tells each run in a restored database where its folders are in this home. That is
// a new event, because a checkpoint's digest covers the path that the run had when it was sealed.
func MoveRestored(restored *store.Store, move func(path string) string) error {
	rows, err := restored.Runs(-1)
	if err != nil {
		return err
	}
	e := newEngine(Options{Store: restored, Changed: func() {}})
	for _, row := range rows {
		r, err := e.load(row.ID)
		if err != nil {
			log.Printf("restoring the run %s as it is: %v", row.ID, err)
			continue
		}
		moved := event.Restored{Workspace: move(r.Workspace), Worktree: move(r.Charter.Worktree)}
		if err := e.record(r, moved); err != nil {
			return err
		}
	}
	return nil
}
