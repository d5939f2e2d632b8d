package guitest

import (
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

// Home is the owner's home in the samples.
const Home = "/home/ada"

// ownersText holds parts of the samples' names and paths, which may end in an ellipsis.
var ownersText = []string{"/", "blog", "notes", "relay upgrade", "A long name", "backup", "Tide table", "@"}

func ago(d time.Duration) time.Time { return time.Now().Add(-d) }

// Settings returns the default settings, at the text size of the test.
func Settings() wire.Settings {
	return wire.Settings{Comfort: wire.Comfort{TextPercent: textPercent}}
}

// Node returns a node with its backend.
func Node() wire.Node {
	return wire.Node{
		Name:            "harbour",
		Account:         "archy",
		Login:           "ada",
		SSH:             true,
		Installed:       true,
		Backend:         true,
		Home:            Home,
		Workspace:       Home + "/Work",
		Addresses:       []string{"192.0.2.10", "2001:db8:85a3:8d3:1319:8a2e:370:7348"},
		DiskFree:        new(uint64(200 << 30)),
		DiskTotal:       new(uint64(500 << 30)),
		MemoryAvailable: new(uint64(5 << 30)),
		MemoryTotal:     new(uint64(8 << 30)),
		SessionLimit:    16,
		Agent:           "Codex",
	}
}

// Sessions returns a session in each state. The most recent is "blog", and "notes" needs the owner.
func Sessions() []wire.Session {
	session := func(id, name string, state wire.State) wire.Session {
		workspace := Home + "/Work/" + id
		return wire.Session{ID: id, Name: name, State: state, Workspace: workspace, CreatedAt: ago(time.Hour)}
	}

	blog := session("blog", "blog", wire.Detached)
	blog.Command = "npm"
	blog.LastLine = "✓ 41 tests passed in 2.3 s, and the feed is valid RSS with twenty items in it"
	blog.Pinned = true
	blog.Busy = true
	blog.LastAttachedAt = new(ago(time.Minute))
	blog.CPUPercent = new(12.0)
	blog.MemoryBytes = new(uint64(180 << 20))

	notes := session("notes", "notes", wire.Running)
	notes.Busy = true
	notes.Recording = Home + "/transcripts/notes.log"
	notes.Agent = &wire.SessionAgent{
		Title:     "Codex",
		Account:   "codex",
		Running:   true,
		Attention: wire.NeedsYou,
		Detail:    "It asks to run the tests",
	}

	missing := session("long", "A long name that no phone has the room to show in one line", wire.Interrupted)
	missing.WorkspaceMissing = true

	failed := session("backup", "backup", wire.Ended)
	failed.ExitCode = new(3)
	failed.HasLastScreen = true

	return []wire.Session{blog, notes, session("relay", "relay upgrade", wire.Interrupted), missing, failed}
}

// Steps returns a setup step in each state but running.
func Steps() []wire.Step {
	return []wire.Step{
		{ID: "network", Title: "Network and access", Summary: "See how to reach this machine.", State: wire.StepDone},
		{ID: "git", Title: "Git identity", Summary: "Say whose name is on your commits.", State: wire.StepPending},
		{ID: "toolchains", Title: "Toolchains", State: wire.StepFailed, Detail: "The download was cut short."},
		{ID: "codex", Title: "Codex", Summary: "Install the agent and sign in.", State: wire.StepSkipped},
	}
}

// Form returns a setup form with every kind of field.
func Form() wire.Form {
	languages := []wire.Option{
		{Value: "node", Title: "Node.js", Detail: "For apps and their checks"},
		{Value: "python", Title: "Python with uv", Detail: "For scripts"},
	}
	return wire.Form{
		Step:   Steps()[1],
		Facts:  []wire.Fact{{Label: "Addresses", Value: "192.0.2.10"}},
		Note:   "Nothing leaves this machine.",
		QR:     "ssh://ada@192.0.2.10",
		Action: "Save",
		Fields: []wire.Field{
			{Name: "name", Label: "Your name", Kind: wire.TextField},
			{Name: "key", Label: "API key", Kind: wire.SecretField},
			{Name: "folder", Label: "Workspace", Kind: wire.FolderField, Value: Home + "/Work"},
			{Name: "first", Label: "Main language", Kind: wire.ChoiceField, Options: languages, Value: "node"},
			{Name: "all", Label: "Languages", Kind: wire.SeveralField, Options: languages},
		},
	}
}

// InstalledApps returns a node's apps: a healthy one, an unhealthy one, one with no check and a stopped one.
func InstalledApps() []wire.App {
	return []wire.App{
		{ID: "bitcoin", Title: "Bitcoin Knots", State: "running", Health: "healthy"},
		{ID: "electrs", Title: "Electrum server", State: "running", Health: "unhealthy"},
		{ID: "files", Title: "File Browser", State: "running"},
		{ID: "lnd", State: "stopped", Health: "healthy"},
	}
}

// App returns an app whose check has failed.
func App() wire.AppProject {
	finding := wire.AppFinding{
		Level:   wire.Failure,
		Message: "The page is wider than a phone.",
		Fix:     "Let the table scroll.",
	}
	return wire.AppProject{
		Dir:         Home + "/Work/tides",
		ID:          "tides",
		Name:        "Tide table",
		Description: "The next high tide, for skippers.",
		Check: &wire.AppCheck{
			At:          ago(time.Minute),
			Stages:      []wire.AppStage{{Name: "Build", Level: wire.Passed}, {Name: "Screens", Level: wire.Failure}},
			Findings:    []wire.AppFinding{finding},
			Screenshots: []string{"home-320.png", "harbours-320.png"},
		},
	}
}

// System returns the settings of a node.
func System() wire.System {
	return wire.System{
		Hostname:     "harbour",
		Addresses:    Node().Addresses,
		Timezone:     "America/Argentina/Buenos_Aires",
		DNS:          []string{"192.0.2.1"},
		Login:        "ada",
		OS:           "Debian GNU/Linux 13 (trixie)",
		Architecture: "amd64",
		CPUs:         4,
		Installed:    true,
		Node:         true,
	}
}

// Backup returns a daily backup to an SFTP server.
func Backup() wire.Backup {
	return wire.Backup{
		Destination: "sftp:ada@192.0.2.30:/backups/harbour",
		LastGood:    new(ago(3 * time.Hour)),
		Next:        new(ago(-21 * time.Hour)),
		PublicKey:   "ssh-ed25519 " + strings.Repeat("A", 68) + " harbour",
	}
}

// Gateway returns a running gateway, with a pairing code and one device.
func Gateway() wire.Gateway {
	device := wire.Device{ID: "1", Name: "Safari on iPad", Address: "192.0.2.20", SignedInAt: ago(time.Hour)}
	return wire.Gateway{
		Running:     true,
		Enabled:     true,
		URLs:        []string{"https://192.0.2.10:7443/"},
		Fingerprint: strings.Repeat("3A:", 31) + "1B",
		Generated:   true,
		Devices:     []wire.Device{device},
		Pairing:     &wire.Pairing{Code: "K7QM-2XPD", URL: "https://192.0.2.10:7443/#K7QM-2XPD"},
	}
}

// Usage returns a month's report, in which Codex has used 68 % of a limit.
func Usage() wire.Usage {
	tokens := wire.Tokens{Input: 900_000, CachedInput: 600_000, Output: 100_000, Total: 1_000_000}
	models := map[string]int64{"gpt-5": tokens.Total}
	window := wire.Window{Minutes: 300, Percent: 68, ResetsAt: ago(-time.Hour), ObservedAt: ago(time.Minute)}
	codex := wire.Account{
		ID:        "codex",
		Agent:     "codex",
		Title:     "Codex",
		Installed: true,
		Coverage:  wire.Measured,
		Totals:    &tokens,
		Windows:   []wire.Window{window},
	}
	claude := wire.Account{ID: "claude", Agent: "claude", Title: "Claude Code", Installed: true}
	claude.WallUntil = new(ago(-2 * time.Hour))

	return wire.Usage{
		Range:          "month",
		Verdict:        "Codex has used 68 % of its five hours.",
		Coverage:       wire.Measured,
		Totals:         tokens,
		UnpricedTokens: tokens.Total,
		Prices:         []wire.ModelPrice{{Model: "gpt-5", Source: wire.NoPrice}},
		Days:           []wire.Period{{Date: time.Now().Format(time.DateOnly), Tokens: tokens, Models: models}},
		Models:         []wire.Share{{Name: "gpt-5", Tokens: tokens}},
		Workspaces:     []wire.Share{{Name: Home + "/Work/blog", Tokens: tokens}},
		Sessions:       []wire.Share{{Name: "notes", Tokens: tokens}},
		Accounts:       []wire.Account{codex, claude},
	}
}
