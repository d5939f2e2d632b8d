package wire

import "time"

// ProjectFile marks a folder as an app, and says how to build and walk through it.
const ProjectFile = "archy-app.toml"

// NewApp asks for an app's repository. It needs an ID or a Name.
type NewApp struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Starter     string `json:"starter"` // "vue", the default, or "plain".
	Parent      string `json:"parent"`  // By default the default workspace.
}

// AppProject is an app that is being built on this machine.
type AppProject struct {
	Dir         string      `json:"dir"`
	ID          string      `json:"id"`
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Check       *AppCheck   `json:"check"`   // The last one; nil before the first.
	Preview     *AppPreview `json:"preview"` // Nil while none has been started.
}

// AppProjects is the apps, and what building one still lacks.
type AppProjects struct {
	Apps []AppProject `json:"apps"`
	// Missing has any of "node" and "chromium".
	Missing []string `json:"missing"`
}

// AppFinding is one thing to mend.
type AppFinding struct {
	Level   Level  `json:"level"` // Failure or Warning.
	Field   string `json:"field"`
	Line    int    `json:"line"` // In the manifest; 0 for a finding that has none.
	Message string `json:"message"`
	Fix     string `json:"fix"`
	Output  string `json:"output,omitempty"` // The end of what a failed command printed.
}

// AppStage is one part of a check. Its Level is empty while it runs.
type AppStage struct {
	Name   string `json:"name"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
}

// AppCheck is the result of `archy app check`, or as much of it as there is so far.
type AppCheck struct {
	Passed      bool         `json:"passed"` // Everything that was asked for ran, and nothing failed.
	Running     bool         `json:"running"`
	Only        string       `json:"only"`     // The one stage that was asked for, if any.
	Outdated    bool         `json:"outdated"` // The source has changed since.
	At          time.Time    `json:"at"`
	Stages      []AppStage   `json:"stages"`
	Findings    []AppFinding `json:"findings"`
	Screenshots []string     `json:"screenshots"` // Paths, each ending in SCREEN-WIDTH.png.
}

// PreviewState is how far a preview has come.
type PreviewState string

// The states of a preview.
const (
	PreviewBuilding PreviewState = "building"
	PreviewRunning  PreviewState = "running"
	PreviewFailed   PreviewState = "failed"
	PreviewStopped  PreviewState = "stopped"
)

// AppPreview is an app running in a session, on loopback.
type AppPreview struct {
	State   PreviewState `json:"state"`
	URL     string       `json:"url"`
	Port    int          `json:"port"`
	Session string       `json:"session"`
	Since   time.Time    `json:"since"`
	Problem string       `json:"problem"`
}

// ViewInput is one line of JSON from a viewer to the Chromium that shows it a preview.
type ViewInput struct {
	// Kind is "size" (X by Y, drawn at Scale), "tap" (at X, Y), "scroll" (there, by Distance),
	// "text", "key", "reload", "report", or "report-element" (at X, Y).
	Kind     string  `json:"kind"`
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Scale    float64 `json:"scale"`
	Distance float64 `json:"distance"`
	Text     string  `json:"text"` // For a key, its name in the DOM.
}

// ViewOutput is one line of JSON back. It has one of its fields.
type ViewOutput struct {
	JPEG    []byte      `json:"jpeg,omitempty"`
	Editing *bool       `json:"editing,omitempty"` // After a tap: whether the page now takes text.
	Problem string      `json:"problem,omitempty"`
	Report  *PageReport `json:"report,omitempty"`
}

// PageReport shows a preview to an agent.
type PageReport struct {
	JPEG []byte `json:"jpeg"`
	// Text is for a prompt: the address, the tapped element and the console's errors, quoted and cut short.
	Text string `json:"text"`
}

// Contribution asks for a worktree of Archipelago's own source, with the agent in it.
type Contribution struct {
	Topic    string `json:"topic"`
	Checkout string `json:"checkout"` // By default the last one used, or one in the default workspace.
	Clone    bool   `json:"clone"`    // Start a clone if there is no checkout.
	Cols     int    `json:"cols"`
	Rows     int    `json:"rows"`
}

// Contributing is a session that runs the agent, or else the clone. Once a clone is over, ask again without Clone.
type Contributing struct {
	Session Session `json:"session"`
	Cloning bool    `json:"cloning"`
	// Needs, in place of a session, is the step of setup that must come first, and Because says why.
	Needs   string `json:"needs"`
	Because string `json:"because"`
}

// Skills is the agent skills that this program carries, and where each agent finds them.
type Skills struct {
	Version     string      `json:"version"`
	Archipelago string      `json:"archipelago"` // The line of releases that they describe.
	Manifest    string      `json:"manifest"`    // The revision of the node's parser.
	Kit         string      `json:"kit"`
	Declined    bool        `json:"declined"` // The owner removed them, so nothing installs them unasked.
	Links       []SkillLink `json:"links"`
}

// SkillLink is one skill as one agent finds it.
type SkillLink struct {
	Skill   string `json:"skill"`
	Agent   string `json:"agent"`
	State   string `json:"state"` // "current", "missing", "mismatch", "modified" or "override".
	Version string `json:"version"`
	Path    string `json:"path"`
}
