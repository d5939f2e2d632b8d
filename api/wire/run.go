package wire

import (
	"slices"
	"time"
)

// RunState says who moves a run next.
type RunState string

// The states of a run.
const (
	RunQueued  RunState = "queued"  // The scheduler.
	RunWorking RunState = "working" // A process.
	RunReview  RunState = "review"  // Whoever decides.
	RunHeld    RunState = "held"    // The owner, for a reason.
	RunDone    RunState = "done"
	RunClosed  RunState = "closed" // Cancelled, retired or replaced.
)

// Open reports whether the run can still move.
func (s RunState) Open() bool { return s != RunDone && s != RunClosed }

// RunSummary is what a list shows of a run.
type RunSummary struct {
	ID        string    `json:"id"`
	Goal      string    `json:"goal"`
	Route     string    `json:"route"`
	Workspace string    `json:"workspace"` // The top of the repository's main checkout.
	State     RunState  `json:"state"`
	Phase     string    `json:"phase"`
	Reason    string    `json:"reason"` // Why it waits, is held or ended as it did.
	NeedsYou  bool      `json:"needs_you"`
	Track     []Station `json:"track"`
	Revision  int       `json:"revision"` // How many events its ledger has.
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Station is how one phase stands.
type Station struct {
	Phase string `json:"phase"`
	Title string `json:"title"`
	// State is pending, accepted, untested or stale, and for the present phase the run's own state.
	State  string `json:"state"`
	Visits int    `json:"visits"`
}

// RunList is the open runs, those that need the owner first, and then the newest finished ones.
type RunList struct {
	Runs     []RunSummary `json:"runs"`
	Finished int          `json:"finished"` // How many there are in all.
}

// Run is the replay of one ledger.
type Run struct {
	RunSummary
	Charter     Charter      `json:"charter"`
	Policy      Policy       `json:"policy"`
	Criteria    []Criterion  `json:"criteria"`
	Tasks       []Task       `json:"tasks"`
	Checkpoints []Checkpoint `json:"checkpoints"`
	Attempts    []Attempt    `json:"attempts"`
	Bounces     int          `json:"bounces"`
	Strays      []string     `json:"strays"` // The paths outside the scope that hold it.
	Landed      *Landed      `json:"landed"`
	Pruned      bool         `json:"pruned"`
	ReplacedBy  string       `json:"replaced_by"`
	RevertedBy  string       `json:"reverted_by"` // The run that was last started to take it back.
	// Checkout is set while the run is held for something in the owner's checkout, and not in the worktree.
	Checkout *CheckoutTrouble `json:"checkout"`
	Timeline []Moment         `json:"timeline"`
	Spending []Spending       `json:"spending"` // By phase, and last with no phase the run's.
}

// CheckoutTrouble is what only the owner can mend, in the run's workspace.
type CheckoutTrouble struct {
	Paths []string `json:"paths"` // Their uncommitted files that the change would overwrite, if any.
}

// MendIn returns the folder in which to open a terminal for the run.
func (r Run) MendIn() string {
	if r.Checkout != nil || r.Pruned {
		return r.Workspace
	}
	return r.Charter.Worktree
}

// Awaits reports whether a checkpoint is the one that the owner is to decide now.
func (r Run) Awaits(c Checkpoint) bool {
	return r.State == RunReview && c.Digest != "" && c.Phase == r.Phase && c.Decision == nil && !c.Stale
}

// DraftReason is why a run that was started as a draft is held.
const DraftReason = "It is a draft. Resume to start it."

// Asks reports whether the run is held for an agent's question.
func (r Run) Asks() bool {
	return r.State == RunHeld && len(r.Attempts) > 0 && r.Attempts[len(r.Attempts)-1].Outcome == Asked
}

// PastBuild reports whether a delivery has left the only phase that may change the source.
func (r Run) PastBuild() bool {
	build := slices.IndexFunc(r.Track, func(s Station) bool { return s.Phase == "build" })
	return build > 0 && r.Track[build].State == "accepted"
}

// LandsAfter reports whether approving a phase is the last decision before trunk moves.
func (r Run) LandsAfter(phase string) bool {
	return len(r.Track) > 1 && r.Track[len(r.Track)-2].Phase == phase
}

// Charter is what a run was started with.
type Charter struct {
	Folder   string   `json:"folder"` // Within the repository: where the check runs.
	Trunk    string   `json:"trunk"`
	Project  string   `json:"project"` // The repository's first commit, which a move keeps.
	Worktree string   `json:"worktree"`
	Borrowed bool     `json:"borrowed"` // The worktree is a session's, and is never pruned.
	Scope    []string `json:"scope"`    // Files and folders, from the repository's top.
	Check    string   `json:"check"`
	Agents   []string `json:"agents"`
	Replaces string   `json:"replaces"`
	Reverts  string   `json:"reverts"` // The landed run that it takes back.
	// Prepare installs what the project depends on, before the first agent and before each check.
	Prepare string `json:"prepare"`
	// Models has an entry for each of Agents. An empty one is that agent's usual model.
	Models     []string `json:"models"`
	Unconfined bool     `json:"unconfined"` // The owner lets it work outside the sandbox.
}

// Chain returns the agents as a request names them: each as NAME, or as NAME:MODEL.
func (c Charter) Chain() []string {
	chain := slices.Clone(c.Agents)
	for i, model := range c.Models {
		if model != "" {
			chain[i] += ":" + model
		}
	}
	return chain
}

// Policy is the owner's standing yes, for one run.
type Policy struct {
	Phases     []string `json:"phases"`
	Conditions []string `json:"conditions"` // The owner's own commands, which must pass too.
	Version    int      `json:"version"`
	Suspended  string   `json:"suspended"` // Why it no longer applies.
}

// Landed is the commit that trunk gained.
type Landed struct {
	Commit   string   `json:"commit"`
	Summary  string   `json:"summary"` // Files and lines.
	Untested bool     `json:"untested"`
	LeftOut  []string `json:"left_out"` // Files that were written in the worktree, but that Git ignores.
}

// Moment is one event, in words.
type Moment struct {
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

// Spending is the tokens of some attempts.
type Spending struct {
	Phase    string   `json:"phase"`
	Coverage Coverage `json:"coverage"`
	Tokens   *Tokens  `json:"tokens"` // Nil if unknown.
}

// Ending is how an attempt ended.
type Ending string

// The endings.
const (
	Completed    Ending = "completed"
	Asked        Ending = "asked"
	AtLimit      Ending = "limit"
	Incomplete   Ending = "incomplete"
	NoProgress   Ending = "no_progress"
	Stalled      Ending = "stalled"
	Unsuccessful Ending = "failed"
	AuthFailed   Ending = "auth_failed"
	LaunchFailed Ending = "launch_failed"
	Killed       Ending = "killed"
	Vanished     Ending = "lost"
)

// Attempt is one supervised process: an agent's, or with no account the check's.
type Attempt struct {
	Number       int        `json:"number"`
	Phase        string     `json:"phase"`
	Visit        int        `json:"visit"`
	Task         string     `json:"task"`
	Account      string     `json:"account"`
	Model        string     `json:"model"`     // Empty for the agent's usual one.
	Entry        int        `json:"entry"`     // In the chain of agents.
	Condition    string     `json:"condition"` // The policy's command that it tests, in place of the check.
	Paths        []string   `json:"paths"`     // What it may write.
	Session      string     `json:"session"`
	Source       string     `json:"source"` // The Git tree that it began with.
	BeganAt      time.Time  `json:"began_at"`
	EndedAt      *time.Time `json:"ended_at"`
	Outcome      Ending     `json:"outcome"` // Empty while it runs.
	Detail       string     `json:"detail"`  // Why it ended so, or for a completed agent its own summary.
	Conversation string     `json:"conversation"`
	HookCalls    int        `json:"hook_calls"` // How often the agent itself ran our gate.
	Denied       []string   `json:"denied"`
	Log          *Evidence  `json:"log"`
}

// RunVariable holds, in an attempt, the folder of its job.
const RunVariable = "ARCHY_ATTEMPT"

// ConfinedVariable is set inside a run's sandbox.
const ConfinedVariable = "ARCHY_CONFINED"
