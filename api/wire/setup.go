package wire

import (
	"cmp"
	"slices"
)

// StepState is how far a step of setup has come.
type StepState string

// The states of a step.
const (
	StepPending StepState = "pending"
	StepRunning StepState = "running"
	StepDone    StepState = "done" // Its result was verified.
	StepFailed  StepState = "failed"
	StepSkipped StepState = "skipped"
)

// Step is one step of setup.
type Step struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Summary string    `json:"summary"`
	State   StepState `json:"state"`
	Detail  string    `json:"detail"` // What was verified, or why it failed and what to do.
	// Lapsed marks a pending step that was done once. The owner may have undone it, so it runs again only if asked.
	Lapsed bool `json:"lapsed"`
	// Awaiting marks a pending step that has been answered, and is done once something has been seen to work.
	Awaiting bool      `json:"awaiting"`
	Progress *Progress `json:"progress"`
	Session  string    `json:"session"` // The session that it started.
}

// Open reports whether the step still wants the owner's attention.
func (s Step) Open() bool { return s.State != StepDone && s.State != StepSkipped && !s.Awaiting }

// Progress is what a running step is doing.
type Progress struct {
	What   string `json:"what"`
	Source string `json:"source"`
	Done   int64  `json:"done"`  // Bytes.
	Total  int64  `json:"total"` // 0 if unknown.
	// Link and Code are for a sign-in that waits for the owner.
	Link string `json:"link"`
	Code string `json:"code"`
}

// Form is a step with what it shows and asks. The window and the console both draw it.
type Form struct {
	Step
	Facts  []Fact  `json:"facts"`
	Note   string  `json:"note"`
	QR     string  `json:"qr"` // Text for a phone's camera.
	Fields []Field `json:"fields"`
	Action string  `json:"action"` // The name of the button that runs it.
}

// Fact is something found on this machine.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// FieldKind is how an answer is given.
type FieldKind string

// The kinds of field.
const (
	TextField    FieldKind = "text"
	SecretField  FieldKind = "secret" // Passed on, and never stored.
	FolderField  FieldKind = "folder"
	ChoiceField  FieldKind = "choice"
	SeveralField FieldKind = "several" // Options' values, joined by commas.
)

// Field is one question.
type Field struct {
	Name     string    `json:"name"`
	Label    string    `json:"label"`
	Kind     FieldKind `json:"kind"`
	Value    string    `json:"value"` // What holds now, and so the answer if none is given.
	Options  []Option  `json:"options"`
	Required bool      `json:"required"`
	// Settled marks a question that this machine has no need of. An answer is accepted, and ignored.
	Settled bool `json:"settled,omitzero"`
	// When, if set, is another field and the answer to it that makes this one apply.
	When [2]string `json:"when,omitzero"`
	// Operation names the system operation that a new answer needs first, since the helper has no privilege.
	Operation string `json:"operation"`
}

// Option is one answer to a choice.
type Option struct {
	Value  string `json:"value"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
}

// Answers are by field name.
type Answers map[string]string

// Applies reports whether the other answers call for this field.
func (f Field) Applies(answers Answers) bool {
	return !f.Settled && (f.When[0] == "" || answers[f.When[0]] == f.When[1])
}

// Suggested is what a form starts with: the present value, or else a choice's first option.
func (f Field) Suggested() string {
	if f.Kind == ChoiceField && len(f.Options) > 0 {
		return cmp.Or(f.Value, f.Options[0].Value)
	}
	return f.Value
}

// NeedsAnswer reports whether the step cannot run on what is already there.
func (f Form) NeedsAnswer() bool {
	return slices.ContainsFunc(f.Fields, func(field Field) bool {
		return field.Required && field.Value == "" && field.Applies(nil)
	})
}

// ResetMode is what a reset of setup is to do.
type ResetMode string

// The modes of a reset.
const (
	ResetPreview ResetMode = "preview"
	ResetApply   ResetMode = "apply"
	ResetUndo    ResetMode = "undo"
)

// Reset lists what a reset, or its undoing, changes.
type Reset struct {
	Changes []string `json:"changes"`
	Backup  string   `json:"backup"` // The folder; empty in a preview.
}

// Toolchain is a profile of the pinned catalog, as it stands on this machine.
type Toolchain struct {
	Name      string   `json:"name"`
	Title     string   `json:"title"`
	Tools     []string `json:"tools"`
	Megabytes int      `json:"megabytes,omitzero"`
	// Provider is "archy", or the owner's own "mise", "rustup" or "nvm", or empty if it is not installed.
	Provider string `json:"provider"`
}

// Level is how much a finding matters.
type Level string

// The levels.
const (
	Passed     Level = "ok"
	Warning    Level = "warn"
	Failure    Level = "fail"
	NotChecked Level = "skipped"
)

// Finding is the result of one of the doctor's checks.
type Finding struct {
	Check   string `json:"check"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}
