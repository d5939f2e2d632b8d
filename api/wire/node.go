package wire

// Node describes the machine and account that sessions run on. Nil means unknown.
type Node struct {
	Name            string   `json:"name"`
	Account         string   `json:"account"`
	Login           string   `json:"login"`     // The account that owners log in as: the operator on a node.
	SSH             bool     `json:"ssh"`       // Its server is listening.
	Installed       bool     `json:"installed"` // The package's accounts and services are in use.
	Backend         bool     `json:"backend"`   // It is an Archipelago node.
	Home            string   `json:"home"`
	Workspace       string   `json:"workspace"` // The default one; it may not exist yet.
	Addresses       []string `json:"addresses"` // Without loopback and link-local ones.
	DiskFree        *uint64  `json:"disk_free"` // Of the default workspace's file system.
	DiskTotal       *uint64  `json:"disk_total"`
	MemoryAvailable *uint64  `json:"memory_available"`
	MemoryTotal     *uint64  `json:"memory_total"`
	SessionLimit    int      `json:"session_limit"`
	Editor          string   `json:"editor"` // What the layouts would start; empty if none is installed.
	Agent           string   `json:"agent"`
}

// Folder is one directory as the folder picker shows it.
type Folder struct {
	Path      string   `json:"path"`
	Parent    string   `json:"parent"`    // Empty at the root.
	Children  []string `json:"children"`  // Names of its visible subdirectories, sorted.
	Truncated bool     `json:"truncated"` // It has more subdirectories than are listed.
}
