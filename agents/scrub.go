package agents

import (
	"archipelago-terminal/internal/pattern"
)

// keys match at the start of a word only, so that "task-management" is none.
const keys = `(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*-----|$)` +
	`|\b(sk-|[rs]k_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|nsec1|[xyz]prv)[\w-]{8,}|\bnpm_[A-Za-z0-9]{16,}` +
	`|\b(AKIA|ASIA)[A-Z0-9]{16}|\beyJ[\w-]{8,}\.[\w.-]+`

var secrets = pattern.New(keys +
	`|(?i:\bbearer\s+)[\w.~+/=-]{8,}` +
	`|(?i:(api[_-]?key|secret|token|passw(or)?d|passphrase)\w*["']?\s*[=:]\s*)("[^"\n]*"|'[^'\n]*'|\S+)` +
	`|://[^/\s:@]+:[^/\s@]+@`)

// Scrub removes what might be a secret, which is more than FindCredential finds. It cannot know one that
// looks like any other word.
func Scrub(text string) string { return secrets().ReplaceAllLiteralString(text, "[removed]") }
