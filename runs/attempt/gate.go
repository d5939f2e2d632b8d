package attempt

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"archipelago-terminal/agents"
	"archipelago-terminal/runs/ledger"
)

// maxDenials is how many refused paths an attempt's record keeps.
const maxDenials = 20

// Gate answers an agent's hook with a denial, or with nothing to allow the tool.
// Agents run the tool when a hook fails, so it denies whatever it cannot judge.
func Gate(input []byte) []byte {
	job, dir, err := own()
	cwd, paths, understood := agents.Writes(input)
	if err != nil || !understood {
		return agents.Denial("The run's gate could not judge this call, so it is refused.")
	}
	var denied []string
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = cwd + "/" + path // Join would drop a link that comes before "..".
		}
		inWorktree, _ := filepath.Rel(Real(job.Worktree), Real(path))
		if !filepath.IsLocal(inWorktree) || !job.allows(inWorktree) {
			denied = append(denied, inWorktree)
		}
	}
	logCall(dir, denied)
	if denied == nil {
		return nil
	}
	allowed := strings.Join(append(slices.Clone(job.Paths), job.Folder), ", ")
	const reason = "%s is outside this run's scope. You may write only: %s. If the goal needs more, ask."
	return agents.Denial(fmt.Sprintf(reason, ledger.Listed(denied), allowed))
}

// logCall adds a line for one call of the gate. The gate's answer stands even if that fails.
func logCall(dir string, denied []string) {
	log, err := os.OpenFile(filepath.Join(dir, gateFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer log.Close()
	record := "\n"
	for _, path := range denied {
		record = strconv.Quote(path) + "\t" + record
	}
	_, _ = log.WriteString(record)
}

func (j Job) allows(path string) bool {
	if ledger.Within(path, []string{j.Folder}) {
		return true
	}
	return ledger.Within(path, j.Paths) && !ledger.Within(path, []string{ledger.ControlFolder, ".git"})
}

// Real follows the links in as much of a path as exists.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	if parent == "" {
		return path
	}
	return filepath.Join(Real(parent), name)
}

// Gated returns how often an attempt's agent ran the gate, and what was refused.
func Gated(dir string) (calls int, denied []string) {
	log, _ := os.ReadFile(filepath.Join(dir, gateFile))
	for line := range strings.Lines(string(log)) {
		calls++
		for field := range strings.SplitSeq(line, "\t") {
			path, err := strconv.Unquote(field)
			if err == nil && len(denied) < maxDenials && !slices.Contains(denied, path) {
				denied = append(denied, path)
			}
		}
	}
	return calls, denied
}
