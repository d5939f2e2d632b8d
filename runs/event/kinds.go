package event

// Started is the first event of every ledger.
type Started struct {
	Start      Start    `json:"start"`
	Hold       string   `json:"reason,omitempty"` // Why it begins held, as a draft does.
	Phases     []string `json:"phases,omitempty"` // Its policy, as in Allowed.
	Conditions []string `json:"conditions,omitempty"`
}

// Blocked says what a queued run now lacks.
type Blocked struct {
	Reason string `json:"reason"`
}

// Launched is an attempt that is about to start.
type Launched struct {
	Attempt Launch `json:"attempt"`
}

// Ended is an attempt that is over.
type Ended struct {
	Attempt Ending `json:"attempt"`
	Note    string `json:"reason,omitempty"` // For the next agent.
}

// Sealed ends a visit to a phase.
type Sealed struct {
	Checkpoint Checkpoint `json:"checkpoint"`
}

// Shown says that a checkpoint has been on a screen. Only the decision's digest is set.
type Shown struct {
	Decision Decision `json:"decision"`
}

// Decided is a ruling on a checkpoint.
type Decided struct {
	Decision Decision `json:"decision"`
}

// Allowed sets the policy, or with no phases revokes it.
type Allowed struct {
	Phases     []string `json:"phases,omitempty"`
	Conditions []string `json:"conditions,omitempty"`
}

// Drifted says that what a phase sealed has changed.
type Drifted struct {
	Phase  string `json:"phase"`
	Reason string `json:"reason"`
}

// Strayed says that something was written outside the scope.
type Strayed struct {
	Paths  []string `json:"paths"`
	Reason string   `json:"reason"`
}

// Halted asks the run to stop, which it does once nothing is live.
type Halted struct {
	Intent    Intent `json:"intent"`
	Reason    string `json:"reason"`
	Successor string `json:"successor,omitempty"`
	// InCheckout is set if the trouble is in the owner's checkout. Paths are then their files that are in the way.
	InCheckout bool     `json:"in_checkout,omitempty"`
	Paths      []string `json:"paths,omitempty"`
}

// Resumed lets a held run go on. Each field that is set changes its terms.
type Resumed struct {
	Message    string   `json:"reason,omitempty"`
	Agents     []string `json:"agents,omitempty"`
	Models     []string `json:"models,omitempty"`
	Paths      []string `json:"paths,omitempty"` // Added to the scope.
	Check      string   `json:"check,omitempty"`
	Prepare    *string  `json:"prepare,omitempty"`
	Unconfined bool     `json:"unconfined,omitempty"`
	Discarded  string   `json:"discarded,omitempty"` // The folder that holds the patch.
	Base       *Base    `json:"base,omitempty"`      // The commit of trunk that the owner has merged in by hand.
}

// Moved says where the repository now is.
type Moved struct {
	Workspace string `json:"workspace"`
}

// Restored follows a home that came back from a backup under another path. Unlike a move it keeps the
// approvals: the repository and the worktree are the very ones that were approved.
type Restored struct {
	Workspace string `json:"workspace"`
	Worktree  string `json:"worktree"`
}

// Rebased says what the work comes to on trunk. The worktree has yet to follow.
type Rebased struct {
	Rebase Rebase `json:"rebase"`
}

// Synced says that the worktree has caught up with a rebase.
type Synced struct {
	// Conflicts are further files with markers, where somebody had edited the worktree meanwhile.
	Conflicts []string `json:"conflicts,omitempty"`
	Kept      string   `json:"kept,omitempty"` // The patch of those edits.
}

// Outpaced says that trunk moved while the work was being checked.
type Outpaced struct{}

// Landed says that trunk has been seen to hold the work.
type Landed struct {
	Landing Landing `json:"landed"`
}

// Pruned says that the worktree has been removed.
type Pruned struct{}

// Reverted names the run that was started to take a landed one back.
type Reverted struct {
	By string `json:"by"`
}

func (Started) kind() string  { return "started" }
func (Blocked) kind() string  { return "blocked" }
func (Launched) kind() string { return "launched" }
func (Ended) kind() string    { return "ended" }
func (Sealed) kind() string   { return "sealed" }
func (Shown) kind() string    { return "shown" }
func (Decided) kind() string  { return "decided" }
func (Allowed) kind() string  { return "allowed" }
func (Drifted) kind() string  { return "drifted" }
func (Strayed) kind() string  { return "strayed" }
func (Halted) kind() string   { return "halted" }
func (Resumed) kind() string  { return "resumed" }
func (Moved) kind() string    { return "moved" }
func (Restored) kind() string { return "restored" }
func (Rebased) kind() string  { return "rebased" }
func (Synced) kind() string   { return "synced" }
func (Outpaced) kind() string { return "outpaced" }
func (Landed) kind() string   { return "landed" }
func (Pruned) kind() string   { return "pruned" }
func (Reverted) kind() string { return "reverted" }

// Intent is why a run halts.
type Intent string

// The intents. The first two let live attempts finish.
const (
	Question Intent = "question"
	Trouble  Intent = "trouble"
	Pause    Intent = "pause"
	HandOff  Intent = "handoff"
	Cancel   Intent = "cancel"
	Retire   Intent = "retire"
	Replace  Intent = "replace"
)

// Closes reports whether a run that halts for this reason is over.
func (i Intent) Closes() bool { return i == Cancel || i == Retire || i == Replace }
