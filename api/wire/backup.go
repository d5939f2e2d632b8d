package wire

import "time"

// BackupAction is a kind of work on a restic repository.
type BackupAction string

// The actions. Only the first and the last write anything.
const (
	CreateBackup   BackupAction = "create"
	ListBackups    BackupAction = "list"
	PreviewRestore BackupAction = "preview"
	RestoreBackup  BackupAction = "restore"
)

// Writes reports whether the action changes the repository or the home.
func (a BackupAction) Writes() bool { return a == CreateBackup || a == RestoreBackup }

// ErrNoPassphrase refuses a request without a passphrase, for a destination that has none saved.
var ErrNoPassphrase = &Error{
	Kind:    Invalid,
	Message: "That needs the backup's passphrase. Type it when asked, or set RESTIC_PASSWORD.",
}

// ErrNoBackup refuses a request without a destination, where none is saved.
var ErrNoBackup = &Error{Kind: NotFound, Message: "No backup is set up. Name a folder, or sftp:USER@HOST:PATH."}

// PassphraseAdvice is shown wherever a passphrase is chosen.
const PassphraseAdvice = "Write the passphrase down and keep it away from this machine: " +
	"without it, no backup can be restored. Do not use the dashboard's password, " +
	"because sessions can read this one."

// CheckNewPassphrase judges a passphrase that a person has chosen and typed twice.
func CheckNewPassphrase(first, again string) error {
	const shortest = 8
	if first != again {
		return Errorf(Invalid, "The two passphrases differ. Type them again.")
	}
	if len([]rune(first)) < shortest {
		return Errorf(Invalid, "The passphrase needs at least %d characters.", shortest)
	}
	return nil
}

// BackupRequest starts a job. An empty destination or passphrase means the saved one.
type BackupRequest struct {
	Action      BackupAction `json:"action"`
	Destination string       `json:"destination"`
	Passphrase  string       `json:"passphrase"`

	// For CreateBackup.
	Once    bool  `json:"once"`     // Do not make this the daily backup.
	SignIns *bool `json:"sign_ins"` // Nil keeps the saved choice for the saved destination.

	// For PreviewRestore and RestoreBackup.
	Snapshot     string `json:"snapshot"`  // Empty means the newest.
	Workspace    string `json:"workspace"` // A name or a path; empty means the whole home.
	ReplaceNewer bool   `json:"replace_newer"`
}

// BackupJob is the progress of a request, and then its result.
type BackupJob struct {
	ID      string       `json:"id"`
	Action  BackupAction `json:"action"`
	Running bool         `json:"running"`
	Stage   string       `json:"stage"`   // What it is doing, in words.
	Percent int          `json:"percent"` // Of that stage; 0 while unknown.
	Failure *Error       `json:"failure"`
	Message string       `json:"message"` // What it did, once it has succeeded.

	Snapshot  *Snapshot    `json:"snapshot"`  // Made by CreateBackup.
	Snapshots []Snapshot   `json:"snapshots"` // From ListBackups, newest first.
	Plan      *RestorePlan `json:"plan"`      // From PreviewRestore and RestoreBackup.
}

// Snapshot is one backup in a repository.
type Snapshot struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Host    string    `json:"host"`
	Home    string    `json:"home"`
	SignIns bool      `json:"sign_ins"`
}

// RestorePlan compares a snapshot with the files that are here.
type RestorePlan struct {
	Snapshot   Snapshot `json:"snapshot"`
	Workspace  string   `json:"workspace"`  // Empty for the whole home.
	Workspaces []string `json:"workspaces"` // All that the snapshot holds, as paths here.
	Missing    FileSet  `json:"missing"`    // Not here, and restored.
	Older      FileSet  `json:"older"`      // Older here, and replaced.
	Newer      FileSet  `json:"newer"`      // Newer here, and kept unless ReplaceNewer.
	InTheWay   FileSet  `json:"in_the_way"` // A file for a folder or the reverse, and always kept.
	Same       int      `json:"same"`
	Records    bool     `json:"records"` // Sessions, runs, usage and settings are added too.
	Lines      []string `json:"lines"`   // All of that in sentences.
}

// FileSet counts some files, and names the first hundred.
type FileSet struct {
	Count int      `json:"count"`
	Bytes uint64   `json:"bytes"`
	Paths []string `json:"paths"`
}

// Backup is how the daily backup stands.
type Backup struct {
	Destination string     `json:"destination"` // Empty until it is set up.
	SignIns     bool       `json:"sign_ins"`
	LastGood    *time.Time `json:"last_good"`
	Next        *time.Time `json:"next"`
	Problem     string     `json:"problem"` // Why the last backup needs the owner.
	Warning     string     `json:"warning"`
	Job         *BackupJob `json:"job"`        // The latest backup or restore.
	Disks       []string   `json:"disks"`      // Destinations on the removable disks that are mounted.
	PublicKey   string     `json:"public_key"` // For an SFTP server, once one has been tried.
}
