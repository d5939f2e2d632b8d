package wire

import "time"

// Routes are the ways that a run with a goal can take.
var Routes = []Option{
	{"task", "Task", "The agent makes the change in one go."},
	{"delivery", "Delivery", "The agent takes seven steps, from what to build to a last review, and you approve each."},
	{"product", "Product", "The agent only writes down what to build, for you to read."},
	{"design", "Design", "The agent only writes down how it would work, for you to read."},
	{"engineering", "Engineering", "The agent only reviews the code, and reports to you."},
}

// The routes that have no agent, and only land.
const (
	SessionRoute = "session" // A worktree that the owner has made.
	RevertRoute  = "revert"  // The reverse of a run that has landed.
)

// NewRun asks for a run.
type NewRun struct {
	RequestID  string   `json:"request_id"` // Repeating one returns the run that it made.
	Goal       string   `json:"goal"`
	Route      string   `json:"route"`
	Dir        string   `json:"dir"`
	Scope      []string `json:"scope"`      // From Dir; none is all of it.
	Check      string   `json:"check"`      // A command line for sh.
	Agents     []string `json:"agents"`     // Each is NAME or NAME:MODEL.
	Approve    []string `json:"approve"`    // The phases of the policy.
	Conditions []string `json:"conditions"` // The policy's commands.
	Draft      bool     `json:"draft"`      // It is held until it is resumed.
	// Prepare is a command line for sh. Nil asks for the project's usual one, and "" for none.
	Prepare    *string `json:"prepare,omitempty"`
	Unconfined bool    `json:"unconfined"`
}

// RunVerb is a kind of RunAction.
type RunVerb string

// What the owner can do to a run.
const (
	DecideRun    RunVerb = "decide"
	RunShown     RunVerb = "shown" // A checkpoint has been drawn.
	SetRunPolicy RunVerb = "policy"
	PauseRun     RunVerb = "pause"
	ResumeRun    RunVerb = "resume"
	HandOffRun   RunVerb = "handoff"
	CancelRun    RunVerb = "cancel"
	RetireRun    RunVerb = "retire"
	ReplaceRun   RunVerb = "replace"
	RelocateRun  RunVerb = "relocate"
	PruneRun     RunVerb = "prune"
	RevertRun    RunVerb = "revert"
)

// RunAction is something that the owner does to a run.
type RunAction struct {
	Action   RunVerb `json:"action"`
	Revision int     `json:"revision"` // If not 0, the action is refused on any other.
	Reason   string  `json:"reason"`   // For resume, a message to the next agent.

	Decision   Decision `json:"decision"`   // For decide, and its digest for shown.
	Phases     []string `json:"phases"`     // For policy.
	Conditions []string `json:"conditions"` // For policy.
	Route      string   `json:"route"`      // For replace.
	Dir        string   `json:"dir"`        // For relocate.
	// Discard has resume undo the writes outside the scope, and prune delete the ignored files that were left out.
	Discard bool `json:"discard"`

	// Each of these that is set changes the run's terms, at resume. The last three also serve revert.
	Agents     []string `json:"agents"`
	Scope      []string `json:"scope"` // Paths to add, as when it was started.
	Check      string   `json:"check"`
	Prepare    *string  `json:"prepare,omitempty"`
	Unconfined bool     `json:"unconfined"`
}

// Project is what the form for a run needs to know of a folder.
type Project struct {
	Dir        string   `json:"dir"`
	Repository bool     `json:"repository"`
	Committed  bool     `json:"committed"`
	Check      string   `json:"check"`   // A suggestion.
	Prepare    string   `json:"prepare"` // A suggestion.
	Entries    []string `json:"entries"` // Its files and, with a final slash, its folders.
}

// SourceGraph is what imports what, in a run's worktree.
type SourceGraph struct {
	Nodes     []SourceNode `json:"nodes"`
	ScannedAt time.Time    `json:"scanned_at"`
	Stale     bool         `json:"stale"`
	Total     int          `json:"total"` // The nodes of the whole graph.
}

// SourceNode is a Go package, or a file in another language.
type SourceNode struct {
	Path    string   `json:"path"`
	Imports []string `json:"imports"`
	Planned bool     `json:"planned"`
	Changed bool     `json:"changed"`
	Hops    int      `json:"hops"` // From the nearest that is planned or changed; -1 if none leads here.
}

// RunDiagnosis is a look at a run that changes nothing.
type RunDiagnosis struct {
	Events    int      `json:"events"`
	Files     int      `json:"files"`
	Bytes     uint64   `json:"bytes"` // Of its worktree and evidence.
	Complete  bool     `json:"complete"`
	Largest   []Sized  `json:"largest"`
	FreeBytes uint64   `json:"free_bytes"`
	Problems  []string `json:"problems"`
}

// Sized is a file and its size.
type Sized struct {
	Path  string `json:"path"`
	Bytes uint64 `json:"bytes"`
}
