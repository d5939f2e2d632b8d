package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"archipelago-terminal/internal/process/proc"
)

// The values of status.Status.
const (
	idle    = "idle"
	waiting = "waiting" // A dialog is open.
)

// status is the file that Claude Code keeps for each of its processes, once it is past its first questions.
type status struct {
	Conversation string `json:"sessionId"`
	Name         string `json:"name"`
	NameSource   string `json:"nameSource"`
	Status       string `json:"status"`
	WaitingFor   string `json:"waitingFor"`
	Since        int64  `json:"statusUpdatedAt"` // In milliseconds. One dialog may follow another with no change.
	ProcessStart string `json:"procStart"`
}

func statusFolder(home string) string { return filepath.Join(home, "sessions") }

// readStatus reports false if a process has no file, or that is being written.
func readStatus(home string, process proc.ID) (status, bool) {
	var s status
	stored, _ := os.ReadFile(filepath.Join(statusFolder(home), strconv.Itoa(process.PID)+".json"))
	if err := json.Unmarshal(stored, &s); err != nil {
		return status{}, false
	}
	// A Claude Code that was killed leaves its file, and its pid may have been used again.
	if s.ProcessStart != "" && s.ProcessStart != strconv.FormatUint(process.Start, 10) {
		return status{}, false
	}
	return s, s.Status != ""
}

// findClaude returns the process that has a status: the one that was launched, or a launcher's child.
func findClaude(home string, launched proc.ID) (proc.ID, bool) {
	files, _ := os.ReadDir(statusFolder(home)) // It may not have been made yet.
	for _, file := range files {
		pid, _ := strconv.Atoi(strings.TrimSuffix(file.Name(), ".json"))
		process, alive := proc.Read(pid)
		if !alive || process.ID != launched && process.Parent != launched.PID {
			continue
		}
		if _, found := readStatus(home, process.ID); found {
			return process.ID, true
		}
	}
	return proc.ID{}, false
}
