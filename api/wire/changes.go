package wire

import "time"

// Subject is whose changes are meant: a session's or a run's. Each is an id, a unique prefix or a name.
type Subject struct {
	Session string `json:"session,omitempty"`
	Run     string `json:"run,omitempty"`
}

// ChangeRequest names a change. For a session the default is the last turn that changed a file, and
// for a run it is the work as it now stands.
type ChangeRequest struct {
	Subject
	Turn       int    `json:"turn,omitempty"`       // A session's turn, from 1.
	All        bool   `json:"all,omitempty"`        // A session's turns together, less what was undone.
	Checkpoint string `json:"checkpoint,omitempty"` // The digest of one of a run's checkpoints.
}

// Change is what an agent did to the files, and what the owner can do about it.
type Change struct {
	// ID names exactly these contents. Diffs, images and comments are asked for by it.
	ID      string        `json:"id"`
	Title   string        `json:"title"`   // Such as "Turn 3", "All turns" or "As it stands".
	Summary string        `json:"summary"` // Such as "3 files, +12 -4", or why there is nothing to show.
	Turn    int           `json:"turn"`    // The turn that is shown, or 0.
	Files   []ChangedFile `json:"files"`
	Added   int           `json:"added"`
	Removed int           `json:"removed"`
	Turns   []Turn        `json:"turns"`    // A session's turns that changed a file or are marked, oldest first.
	Warning string        `json:"warning"`  // Why this change may not be the whole truth.
	LeftOut []string      `json:"left_out"` // Sentences on what snapshots do not cover.
	Working bool          `json:"working"`  // The agent is at work, so more may follow.
	// NoUndo and NoCommit say why that action is not offered. They are "" if it is.
	NoUndo   string `json:"no_undo"`
	NoCommit string `json:"no_commit"`
	Redo     string `json:"redo"` // What Redo would bring back, such as "turn 3", or "" if nothing.
}

// Turn is one prompt's worth of an agent's work.
type Turn struct {
	Number    int       `json:"number"`
	Title     string    `json:"title"`   // Such as "Turn 3".
	Prompt    string    `json:"prompt"`  // The start of the prompt, on one line, if it is known.
	Summary   string    `json:"summary"` // Such as "3 files, +12 -4".
	Status    string    `json:"status"`  // "", "Working", "Undone", "Partly undone" or "Incomplete".
	Files     int       `json:"files"`
	StartedAt time.Time `json:"started_at"`
}

// FileKind is how a changed file can be shown.
type FileKind string

// The kinds of changed file.
const (
	TextChange   FileKind = "text"   // It has a diff. So has a link, whose text is its target.
	ImageChange  FileKind = "image"  // ChangedImage returns each side.
	BinaryChange FileKind = "binary" // Only its Detail can be shown.
)

// ChangedFile is one file of a change.
type ChangedFile struct {
	Path    string   `json:"path"`               // From the workspace. It is fit to draw, and names the file in calls.
	OldPath string   `json:"old_path,omitempty"` // Where it was, if it moved.
	Verb    string   `json:"verb"`               // "Added", "Edited", "Deleted" or "Moved".
	Kind    FileKind `json:"kind"`
	Added   int      `json:"added"`
	Removed int      `json:"removed"`
	Lines   int      `json:"lines"`            // How many DiffLines its diff has.
	Detail  string   `json:"detail,omitempty"` // Such as "Now executable" or "12 KB to 14 KB".
	Undone  bool     `json:"undone,omitempty"`
}

// MaxDiffPage bounds the lines of one page.
const MaxDiffPage = 1000

// DiffRequest asks for a page of one file's diff.
type DiffRequest struct {
	Subject
	Change string `json:"change"` // A Change's ID.
	Path   string `json:"path"`
	From   int    `json:"from"`  // The index of the first line, from 0. Any page costs the same.
	Limit  int    `json:"limit"` // By default 200.
	Plain  bool   `json:"plain"` // Without colours, which is quicker.
}

// DiffPage is some lines of one file's diff.
type DiffPage struct {
	From  int        `json:"from"`
	Total int        `json:"total"`
	Lines []DiffLine `json:"lines"`
}

// ImageRequest asks for one side of a changed image.
type ImageRequest struct {
	Subject
	Change string `json:"change"`
	Path   string `json:"path"`
	Before bool   `json:"before"`
}

// MaxCommentBytes bounds one comment, and MaxComments those that wait to be sent.
const (
	MaxCommentBytes = 16 << 10
	MaxComments     = 200
)

// NewComment asks for a comment on a line of a diff.
type NewComment struct {
	Subject
	Change string `json:"change"` // A Change's ID; by default the subject's default change.
	Path   string `json:"path"`
	// Line is the DiffLine's New, or with Removed its Old. For the file as a whole it is 0.
	Line    int    `json:"line"`
	Removed bool   `json:"removed"`
	Text    string `json:"text"`
}

// Comment is a remark of the owner's that has not been sent yet.
type Comment struct {
	ID      string `json:"id"`
	Change  string `json:"change"` // Where it was made. Line and Removed find its DiffLine there.
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Removed bool   `json:"removed"`
	Place   string `json:"place"` // Such as "main.go:12", by the line's number as the file is now.
	Quote   string `json:"quote"` // The line as it was.
	Text    string `json:"text"`
	Changed bool   `json:"changed"`
	Status  string `json:"status"` // "Its line has changed" if so, and otherwise "".
}

// SendComments asks that all comments go as one prompt, or as one Request changes on a run.
type SendComments struct {
	Subject
	Text       string `json:"text"`       // Words to go before the comments, if any.
	Checkpoint string `json:"checkpoint"` // For a run, the digest that is decided; by default the one that waits.
	BackTo     string `json:"back_to"`    // For a run, an earlier phase to do again.
}

// UndoRequest names what to reverse. The default is the last turn that changed a file and is not undone.
type UndoRequest struct {
	Session string `json:"session"`
	Turn    int    `json:"turn,omitempty"`
	Since   bool   `json:"since,omitempty"` // Every later turn too, which goes back to before Turn.
	All     bool   `json:"all,omitempty"`   // Every turn.
	Path    string `json:"path,omitempty"`  // Only this file.
	Redo    bool   `json:"redo,omitempty"`  // Reverse the last undo. Of the above, only Session counts.
	// Preview is the ID of the preview that the owner agreed to. If the files have changed since, nothing is done.
	Preview string `json:"preview,omitempty"`
}

// UndoPreview is what an undo or a redo would do, or has done.
type UndoPreview struct {
	ID       string     `json:"id"`
	Title    string     `json:"title"`   // Such as "Undo turn 3".
	Summary  string     `json:"summary"` // Such as "This changes 2 files."
	Files    []UndoFile `json:"files"`
	Overlaps []Overlap  `json:"overlaps"` // If there is any, it cannot be done, and nothing changes.
	Warning  string     `json:"warning"`
	LeftOut  []string   `json:"left_out"`
}

// UndoFile is what becomes of one file.
type UndoFile struct {
	Path   string `json:"path"`
	Verb   string `json:"verb"`             // "Restore", "Delete", "Change" or "Keep".
	Detail string `json:"detail,omitempty"` // Such as "Later edits stay".
}

// Overlap is a file in which the change cannot be reversed without harm to a later one.
type Overlap struct {
	Path   string     `json:"path"`
	Reason string     `json:"reason"`
	Lines  []DiffLine `json:"lines,omitempty"` // The start of what was done to it since.
}

// CommitRequest asks to commit a session's change.
type CommitRequest struct {
	ChangeRequest
	Message string `json:"message"`           // By default the suggested one.
	Preview string `json:"preview,omitempty"` // As in UndoRequest.
}

// CommitPreview is what a commit would hold, or holds.
type CommitPreview struct {
	ID      string        `json:"id"`
	Branch  string        `json:"branch"`
	Message string        `json:"message"` // A suggestion, for the owner to edit.
	Summary string        `json:"summary"` // Such as "3 files, +12 -4, on main."
	Files   []ChangedFile `json:"files"`
	Commit  string        `json:"commit"` // Its short id, once it is made.
}
