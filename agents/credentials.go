package agents

import (
	"slices"
	"strings"
	"unicode"

	"archipelago-terminal/internal/pattern"
)

// Credential is something in a text that has the form of a real key or password.
type Credential struct {
	Format  string // Such as "a GitHub token".
	Excerpt string // How it begins: enough to find it by, and too little to use.
}

// credentialFormat matches a public beginning and a secret rest, as its first two groups.
type credentialFormat struct {
	name    string
	pattern pattern.Pattern
	isReal  func(secret string) bool // Nil if the pattern is proof enough.
}

var credentialFormats = []credentialFormat{
	{"a private key",
		pattern.New(`(-----BEGIN [A-Z ]*PRIVATE KEY-----)(?:\s|\\n|[\w-]+: .*\n)*([A-Za-z0-9+/]{20,})`), nil},
	{"an OpenAI or Anthropic key", pattern.New(`\b(sk-)([\w-]{16,})`), looksRandom},
	{"a Stripe key", pattern.New(`\b([rs]k_live_)([A-Za-z0-9]{16,})`), nil},
	{"a GitHub token", pattern.New(`\b(gh[pousr]_)([A-Za-z0-9]{20,})`), nil},
	{"a GitHub token", pattern.New(`\b(github_pat_)(\w{22,})`), looksRandom},
	{"a GitLab token", pattern.New(`\b(glpat-)([\w-]{20,})`), hasDigitOrCapital},
	{"a Slack token", pattern.New(`\b(xox[a-z]-)(\d[\w-]{16,})`), nil},
	{"an npm token", pattern.New(`\b(npm_)([A-Za-z0-9]{30,})`), nil},
	{"a Google key", pattern.New(`\b(AIza)([\w-]{30,})`), nil},
	{"an AWS key", pattern.New(`\b(AKIA|ASIA)([A-Z0-9]{16})\b`), isNoPlaceholder},
	{"a Nostr key", pattern.New(`\b(nsec1)([a-z0-9]{58})`), nil},
	{"a wallet's private key", pattern.New(`\b([xyz]prv)([A-Za-z0-9]{100,})`), nil},
	{"a signed web token", pattern.New(`\b(eyJ)([\w-]{8,}\.eyJ[\w-]+\.[\w-]{16,})`), nil},
	{"a bearer token", pattern.New(`(?i)\b(bearer\s+)([\w.~+/=-]{15,})`), looksRandom},
	{"a key with its name",
		pattern.New(`(?i)((?:api[_-]?key|secret|token|passw(?:or)?d)\w*=["']?)([\w.+/-]{15,})`), looksRandom},
	// A host with no dot in its name, or this machine's own address, is a test's database.
	{"an address with a password", pattern.New(`(://[^/\s:@]+:)([^/\s@$<{\[*]+)@[a-zA-Z][\w-]*\.\w`),
		isNoPlaceholder},
}

// FindCredential returns a credential that a text holds. Talk of keys, their names and placeholders are none.
func FindCredential(text string) (Credential, bool) {
	for _, format := range credentialFormats {
		for _, match := range format.pattern().FindAllStringSubmatch(text, -1) {
			beginning, secret := match[1], match[2]
			if format.isReal == nil || format.isReal(secret) {
				shown := strings.ToValidUTF8(secret[:min(4, len(secret)/4)], "")
				return Credential{Format: format.name, Excerpt: beginning + shown + "…"}, true
			}
		}
	}
	return Credential{}, false
}

// looksRandom tells a generated value from words that are joined by dashes or underscores.
func looksRandom(secret string) bool {
	const longRun, fewDigits = 15, 2
	runs := strings.FieldsFunc(secret, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(runs, func(run string) bool {
		digits := 0
		for _, r := range run {
			if unicode.IsDigit(r) {
				digits++
			}
		}
		return len(run) >= longRun && digits >= fewDigits
	})
}

func hasDigitOrCapital(secret string) bool {
	return strings.ContainsFunc(secret, unicode.IsDigit) || strings.ContainsFunc(secret, unicode.IsUpper)
}

var placeholder = pattern.New(`(?i)^(pass|passwd|password|secret|token|x+|\.+)$|example$`)

func isNoPlaceholder(secret string) bool { return !placeholder().MatchString(secret) }
