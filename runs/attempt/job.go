// Package attempt is what runs inside an attempt's own scope: the supervisor, the gate and the agent's
// channel. They share a folder with the engine and need no helper, so an attempt outlives it.
package attempt

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/runs/sandbox"
)

// The files of an attempt's folder.
const (
	jobFile    = "job.json"
	claimFile  = "claimed"
	gateFile   = "gate.log"
	resultFile = "result.json"
	agentLog   = "agent.log"
	// conversationFile has the id of the agent's conversation, from the moment that the agent gives it.
	conversationFile = "conversation"
)

// The files of an agent's own folder in the worktree.
const (
	ContractFile   = "CONTRACT.md"
	ProgressFile   = "PROGRESS.md"
	SubmissionFile = "submission.json"
	DoneFile       = "DONE"
	QuestionFile   = "QUESTION"
)

// GateCommand is the hook that agents are given.
const GateCommand = `"$ARCHY_PROGRAM" hook gate`

// Job is all that an attempt needs. A supervisor may be of a later version than the helper that wrote it.
type Job struct {
	Title    string
	Agent    string // Empty for the check.
	Argv     []string
	Env      []string
	Dir      string
	Prompt   string // For standard input.
	Patience time.Duration

	Prepare      string // A shell command that comes first, in PrepareDir.
	PrepareDir   string
	PreparedFile string // For an agent, it holds the prepare command that has succeeded in the worktree.

	Sandbox *sandbox.Policy     // Nil in an unconfined run.
	Login   agents.PrivateLogin // What a confined agent gets of its login,
	LogName string              // the folder there that keeps its logs,
	Scripts []string            // and the files that its command line names.

	Worktree string
	Folder   string   // The agent's own, from the worktree's top.
	Paths    []string // The source that it may write.
	Document string   // The file that it owes, if any.
	Terms    ledger.Terms
}

// Result is what a supervisor saw.
type Result struct {
	agents.Report
	LaunchError string `json:"launch_error"`
	Interrupted bool   `json:"interrupted"`
	Stalled     bool   `json:"stalled"`
	Unprepared  bool   `json:"unprepared"` // The prepare command failed, and the status and output are its own.
	ExitCode    int    `json:"exit_code"`
	Output      string `json:"output"` // The end of a check's, without secrets.
}

// LogPath is where an agent of agents.toml may write diagnostics.
func LogPath(dir string) string { return filepath.Join(dir, agentLog) }

// Write makes an attempt's folder afresh.
func (j Job) Write(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return writeJSON(filepath.Join(dir, jobFile), j)
}

// ReadJob reads the job in a folder.
func ReadJob(dir string) (job Job, err error) {
	err = readJSON(filepath.Join(dir, jobFile), &job)
	return job, err
}

// ReadResult returns what a supervisor left, or nil if it never finished.
func ReadResult(dir string) (result *Result) {
	if readJSON(filepath.Join(dir, resultFile), &result) != nil {
		return nil
	}
	return result
}

// ReadConversation returns the id of a live attempt's conversation, or "".
func ReadConversation(dir string) string {
	id, _ := os.ReadFile(filepath.Join(dir, conversationFile))
	return string(id)
}

// own returns the job of the attempt that this process is part of.
func own() (job Job, dir string, err error) {
	dir = os.Getenv(wire.RunVariable)
	if dir == "" {
		const refusal = "This is for an agent at work in a run, and none started this shell."
		return job, dir, wire.Errorf(wire.Conflict, refusal)
	}
	job, err = ReadJob(dir)
	return job, dir, err
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, text, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

func readJSON(path string, value any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}
