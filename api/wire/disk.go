package wire

// DiskLevel is how much room the home's disk has.
type DiskLevel string

// The levels. A machine that is no node has no reserve, so its disk is always fine.
const (
	DiskUnknown   DiskLevel = "unknown"
	DiskFine      DiskLevel = "fine"
	DiskLow       DiskLevel = "low"
	DiskInReserve DiskLevel = "reserve"
)

// Disk describes the disk that holds the home. Sizes are in bytes, and nil means unknown.
type Disk struct {
	Free    *uint64         `json:"free"`
	Total   *uint64         `json:"total"`
	Reserve uint64          `json:"reserve"`
	Level   DiskLevel       `json:"level"`
	Paused  []PausedSession `json:"paused"`
	Message string          `json:"message"` // Empty while all is well.
}

// PausedSession is a session, or a run's attempt, that wrote into the reserve.
type PausedSession struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}
