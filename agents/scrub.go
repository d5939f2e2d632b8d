package agents

import "regexp"

// secrets match at the start of a word only, so that "task-management" is no key.
var secrets = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*-----|$)` +
	`|\b(sk-|sk_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|AIza|nsec1|[xyz]prv)[\w-]{8,}|\b(AKIA|ASIA)[A-Z0-9]{16}|\beyJ[\w-]{8,}\.[\w.-]+` +
	`|(?i:\bbearer\s+)[\w.~+/=-]{8,}|(?i:(api[_-]?key|secret|token|passw(or)?d|passphrase)\w*["']?\s*[=:]\s*)("[^"\n]*"|'[^'\n]*'|\S+)|://[^/\s:@]+:[^/\s@]+@`)

// Scrub removes what looks like a secret. It cannot know one that looks like any other word.
func Scrub(text string) string { return secrets.ReplaceAllLiteralString(text, "[removed]") }
