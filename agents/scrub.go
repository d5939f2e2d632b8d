package agents

import "regexp"

// keys match at the start of a word only, so that "task-management" is none.
const keys = `(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*-----|$)` +
	`|\b(sk-|sk_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|AIza|nsec1|[xyz]prv)[\w-]{8,}|\b(AKIA|ASIA)[A-Z0-9]{16}|\beyJ[\w-]{8,}\.[\w.-]+`

// certain is the part of secrets that prose about tokens and passwords does not match.
var certain = regexp.MustCompile(keys + `|(?i:\bbearer\s+)[a-zA-Z._-]*\d[\w.~+/=-]{7,}|(?i:api[_-]?key|secret|token|passw(or)?d)=["']?\w[\w./+-]{5,}|://[^/\s:@]+:[^/\s@$]+@`)

// HoldsSecret reports whether text has something in it that can only be a secret. What Scrub returns never has.
func HoldsSecret(text string) bool { return certain.MatchString(text) }

var secrets = regexp.MustCompile(keys +
	`|(?i:\bbearer\s+)[\w.~+/=-]{8,}|(?i:(api[_-]?key|secret|token|passw(or)?d|passphrase)\w*["']?\s*[=:]\s*)("[^"\n]*"|'[^'\n]*'|\S+)|://[^/\s:@]+:[^/\s@]+@`)

// Scrub removes what looks like a secret. It cannot know one that looks like any other word.
func Scrub(text string) string { return secrets.ReplaceAllLiteralString(text, "[removed]") }
