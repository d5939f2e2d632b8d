package event

// Start is all that a run begins with.
type Start struct {
	ID        string  `json:"id"`
	Goal      string  `json:"goal"`
	Route     string  `json:"route"`
	Workspace string  `json:"workspace"`
	Charter   Charter `json:"charter"`
	Phases    []Phase `json:"phases"`
	Base      Base    `json:"base"`
	Note      string  `json:"note,omitempty"`
	// Seed is the tree that its worktree begins with, if that is not the base's.
	Seed string `json:"seed,omitempty"`
	// Adopted is set if its worktree was checked out with the owner's Git settings.
	Adopted bool `json:"adopted,omitempty"`
}

// Charter is a run's terms.
type Charter struct {
	Folder     string   `json:"folder"`
	Trunk      string   `json:"trunk"`
	Project    string   `json:"project"`
	Worktree   string   `json:"worktree"`
	Borrowed   bool     `json:"borrowed"`
	Scope      []string `json:"scope"`
	Check      string   `json:"check"`
	Prepare    string   `json:"prepare"`
	Agents     []string `json:"agents"`
	Models     []string `json:"models"`
	Unconfined bool     `json:"unconfined"`
	Replaces   string   `json:"replaces"`
	Reverts    string   `json:"reverts"`
}

// Phase is one step of a route.
type Phase struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Kind    string `json:"kind"`
	Gated   bool   `json:"gated,omitempty"`   // It ends in a decision.
	Writes  bool   `json:"writes,omitempty"`  // It may change source.
	Checked bool   `json:"checked,omitempty"` // The check command must pass before it ends.
	// Needs are the fields of its submission. A phase that has any also writes a document.
	Needs []string `json:"needs,omitempty"`
	Brief string   `json:"brief,omitempty"`
}

// Base is the commit of trunk that the work stands on.
type Base struct {
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
}

// Launch is how an attempt begins. With no account it runs the check, or else a condition.
type Launch struct {
	Phase     string `json:"phase,omitempty"`
	Task      string `json:"task,omitempty"`
	Account   string `json:"account,omitempty"`
	Model     string `json:"model,omitempty"`
	Entry     int    `json:"entry"` // In the chain.
	Condition string `json:"condition,omitempty"`
	Session   string `json:"session"`
	Source    string `json:"source"` // The tree that it begins with.
	// InWorktree marks a check that ran among the agent's own files, and so proves nothing of a tree.
	InWorktree bool `json:"in_worktree,omitempty"`
}

// Ending is how an attempt ended.
type Ending struct {
	Number       int       `json:"number"`
	Outcome      string    `json:"outcome"`
	Detail       string    `json:"detail,omitempty"`
	Conversation string    `json:"conversation,omitempty"`
	HookCalls    int       `json:"hook_calls,omitempty"`
	Denied       []string  `json:"denied,omitempty"`
	Log          *Evidence `json:"log,omitempty"`
}

// Evidence is a file as it was sealed.
type Evidence struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Digest string `json:"digest"`
	Bytes  int    `json:"bytes"`
	Path   string `json:"path"`
}

// Checkpoint is what a visit to a phase left.
type Checkpoint struct {
	Phase      string     `json:"phase,omitempty"`
	Source     string     `json:"source"`
	Evidence   []Evidence `json:"evidence"`
	Submission Submission `json:"submission"`
}

// Submission is what an agent claimed for a phase.
type Submission struct {
	Summary  string       `json:"summary,omitempty"`
	Criteria []Criterion  `json:"criteria,omitempty"`
	Tests    []Criterion  `json:"tests,omitempty"`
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

// Task is a part of Build.
type Task struct {
	ID           string   `json:"id"`
	Title        string   `json:"title"`
	Needs        []string `json:"needs"`
	Paths        []string `json:"paths"`
	Criteria     []string `json:"criteria"`
	Verification string   `json:"verification"`
}

// Assessment is an agent's judgement of one criterion.
type Assessment struct {
	ID       string `json:"id"`
	Result   string `json:"result"`
	Evidence string `json:"evidence"`
	Text     string `json:"text"`
}

// Concern is a reviewer's finding.
type Concern struct {
	ID       string `json:"id"`
	Severity string `json:"severity"`
	Location string `json:"location"`
	Text     string `json:"text"`
}

// Decision binds to one checkpoint's digest.
type Decision struct {
	Digest    string `json:"digest"`
	Ruling    string `json:"ruling,omitempty"`
	Reason    string `json:"reason,omitempty"`
	BackTo    string `json:"back_to,omitempty"`
	Automatic bool   `json:"automatic,omitempty"`
}

// Rebase is the work carried onto trunk. With conflicts, Tree holds their markers and Commit is trunk's.
type Rebase struct {
	Onto      Base     `json:"onto"`
	Before    string   `json:"before"` // The tree that was carried.
	Commit    string   `json:"commit"`
	Tree      string   `json:"tree"`
	Conflicts []string `json:"conflicts,omitempty"`
	// SetAside are the conflicts that have no markers. Tree has those paths as trunk has.
	SetAside []string `json:"set_aside,omitempty"`
	Kept     string   `json:"kept,omitempty"` // The patch of the work as it was, if anything was set aside.
	// BounceAtOnce is set if a conflict sent the run back before the worktree had followed.
	BounceAtOnce bool `json:"bounce_at_once,omitempty"`
}

// Landing is what trunk gained.
type Landing struct {
	Summary string `json:"summary"`
	// LeftOut are the files that were written in the worktree, but that Git ignores.
	LeftOut []string `json:"left_out,omitempty"`
	// SetAside are the files in which a conflict ended with trunk's side alone.
	SetAside []string `json:"set_aside,omitempty"`
}
