package backup

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"strings"

	"archipelago-terminal/api/words"
	"archipelago-terminal/apps/devdb"
)

// exportDatabases copies the data of development databases to where the backup takes it from.
// It returns a sentence for each that could not be copied, and how to remove the copies.
func (k *Keeper) exportDatabases(ctx context.Context) (faults []string, remove func()) {
	room := uint64(math.MaxUint64)
	if disk := k.Disk(); disk.Free != nil {
		room = *disk.Free - min(disk.Reserve, *disk.Free)
	}
	var copies []string
	for _, export := range devdb.ExportAll(ctx, k.Dirs, room) {
		if export.Err == nil {
			copies = append(copies, export.File)
			continue
		}
		project := words.LogLine(words.Path(export.Project, home()))
		faults = append(faults, fmt.Sprintf("The backup lacks the %s database of %s: %s. Mend that, and back up again.",
			export.Recipe, project, strings.TrimSuffix(export.Err.Error(), ".")))
	}
	return faults, func() {
		for _, file := range copies {
			if err := os.Remove(file); err != nil {
				log.Printf("backup: %v", err)
			}
		}
	}
}
