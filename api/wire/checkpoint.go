package wire

import "time"

// Result is what a check found. Unknown is never a pass.
type Result string

// The results.
const (
	Met      Result = "pass"
	NotMet   Result = "fail"
	NotKnown Result = "unknown"
)

// Evidence is a file as it was sealed.
type Evidence struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"` // document, file, diff or log.
	Digest string `json:"digest"`
	Bytes  int    `json:"bytes"`
	Path   string `json:"path"` // Of its original in the worktree, if it has one.
}

// Checkpoint is the sealed end of a visit to a phase.
type Checkpoint struct {
	Digest     string     `json:"digest"`
	Phase      string     `json:"phase"`
	Visit      int        `json:"visit"`
	Source     string     `json:"source"` // The Git tree.
	Evidence   []Evidence `json:"evidence"`
	Submission Submission `json:"submission"`
	Checks     []Verdict  `json:"checks"`
	SealedAt   time.Time  `json:"sealed_at"`
	Shown      bool       `json:"shown"`
	Decision   *Decision  `json:"decision"`
	Stale      bool       `json:"stale"` // It, or something before it, has changed since.
}

// Verdict is one check of a checkpoint.
type Verdict struct {
	Name   string `json:"name"`
	Result Result `json:"result"`
	Detail string `json:"detail"`
}

// Ruling is what a decision says.
type Ruling string

// The rulings.
const (
	Approved         Ruling = "approved"
	ChangesRequested Ruling = "changes_requested"
	Rejected         Ruling = "rejected"
	Cancelled        Ruling = "cancelled"
)

// Decision binds to one checkpoint's digest.
type Decision struct {
	Digest    string `json:"digest"`
	Ruling    Ruling `json:"ruling"`
	Reason    string `json:"reason"`
	BackTo    string `json:"back_to"`   // An earlier phase, for changes that belong there.
	Automatic bool   `json:"automatic"` // By the policy, and not by a person.
}

// Submission is what an agent claims for a phase. Each phase needs some of the fields.
type Submission struct {
	Summary  string       `json:"summary,omitempty"`
	Criteria []Criterion  `json:"criteria,omitempty"`
	Tests    []Criterion  `json:"tests,omitempty"` // How each criterion will be shown.
	Tasks    []Task       `json:"tasks,omitempty"`
	Gaps     []string     `json:"gaps,omitempty"`
	Results  []Assessment `json:"results,omitempty"`
	Findings []Concern    `json:"findings,omitempty"`
}

// Criterion is something that must be true of the result.
type Criterion struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Task is a part of Build, with files of its own.
type Task struct {
	ID           string   `json:"id"`
	Title        string   `json:"title"`
	Needs        []string `json:"needs"`
	Paths        []string `json:"paths"`
	Criteria     []string `json:"criteria"`
	Verification string   `json:"verification"`
	State        string   `json:"state,omitempty"` // In a run: pending, working or done.
}

// Assessment is an agent's judgement of one criterion.
type Assessment struct {
	ID       string `json:"id"`
	Result   Result `json:"result"`
	Evidence string `json:"evidence"` // A file, from the worktree's top.
	Text     string `json:"text"`
}

// Concern is a reviewer's finding.
type Concern struct {
	ID       string `json:"id"`
	Severity string `json:"severity"` // low, medium, high or critical.
	Location string `json:"location"`
	Text     string `json:"text"`
}
