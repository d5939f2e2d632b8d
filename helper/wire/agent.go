package wire

// AgentState says whether Codex can work.
type AgentState string

// The states of Codex.
const (
	AgentMissing AgentState = "not_installed"
	AgentSignIn  AgentState = "sign_in_required"
	AgentReady   AgentState = "ready"
	AgentBroken  AgentState = "error"
)

// Words returns the state as the owner reads it.
func (s AgentState) Words() string {
	return map[AgentState]string{AgentMissing: "Not installed", AgentSignIn: "Sign-in required", AgentReady: "Ready", AgentBroken: "Error"}[s]
}

// Agent is what Codex says of itself.
type Agent struct {
	State    AgentState `json:"state"`
	Detail   string     `json:"detail"`
	Version  string     `json:"version"`
	Path     string     `json:"path"`
	Provider string     `json:"provider"` // Who receives prompts and the files that it reads.
}

// NewAgent asks for a session that runs a coding agent. Every field is optional.
type NewAgent struct {
	RequestID string `json:"request_id"`
	Agent     string `json:"agent"` // A program's name; by default the chosen one.
	Dir       string `json:"dir"`
	Prompt    string `json:"prompt"`
	Cols      int    `json:"cols"`
	Rows      int    `json:"rows"`
}
