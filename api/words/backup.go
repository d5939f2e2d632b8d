package words

import (
	"fmt"

	"archipelago-terminal/api/wire"
)

// BackupStage says what a running job is doing.
func BackupStage(job wire.BackupJob) string {
	if job.Percent == 0 {
		return job.Stage + "…"
	}
	return fmt.Sprintf("%s, %d %%", job.Stage, job.Percent)
}
