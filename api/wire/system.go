package wire

import "time"

// SystemInterface is the part of the owner service that sessions may call too.
const SystemInterface = "org.archipelago.Terminal1.System"

// MaxGrantMinutes is the longest that sessions can be allowed to change the system.
const MaxGrantMinutes = 8 * 60

// System describes the machine. Empty and nil mean unknown.
type System struct {
	Hostname     string   `json:"hostname"`
	Addresses    []string `json:"addresses"`
	Timezone     string   `json:"timezone"`
	ClockSynced  bool     `json:"clock_synced"`
	Keyboard     string   `json:"keyboard"`
	DNS          []string `json:"dns"`
	SSH          bool     `json:"ssh"`   // Something listens on port 22.
	Login        string   `json:"login"` // The account that owners log in as.
	OS           string   `json:"os"`
	Architecture string   `json:"architecture"`
	CPUs         int      `json:"cpus"`
	GPU          bool     `json:"gpu"`
	Installed    bool     `json:"installed"`
	Node         bool     `json:"node"`
	// AllowedUntil is set while sessions may change the system.
	AllowedUntil *time.Time `json:"allowed_until"`
}

// Changed is what an operation that changes something answers with.
type Changed struct {
	Message string `json:"message"`
}

// WiFi is a network in range.
type WiFi struct {
	SSID     string `json:"ssid"`
	Signal   int    `json:"signal"` // In percent.
	Security string `json:"security"`
}

// App is one of the node's apps.
type App struct {
	ID    string `json:"id"`
	State string `json:"state"`
	// Title and Health are empty where the node gives none. An app with no health check has no health.
	Title  string `json:"title"`
	Health string `json:"health"`
}

// Update is the state of the node's software.
type Update struct {
	Current     string `json:"current"`
	Available   string `json:"available"` // A newer version, if there is one.
	CanRollBack bool   `json:"can_roll_back"`
	Activity    string `json:"activity"` // How an update that was asked for is going, or how it ended.
}
