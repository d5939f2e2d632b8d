package agents

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Credential is something in a text that has the form of a real key or password.
type Credential struct {
	Format  string // Such as "a GitHub token".
	Excerpt string // How it begins: enough to find it by, and too little to use.
}

// credentialFormat matches a public beginning and a secret rest, as its first two groups.
type credentialFormat struct {
	name    string
	pattern *regexp.Regexp
	isReal  func(secret string) bool // Nil if the pattern is proof enough.
}

var credentialFormats = []credentialFormat{
	{"a private key",
		regexp.MustCompile(`(-----BEGIN [A-Z ]*PRIVATE KEY-----)(?:\s|\\n|[\w-]+: .*\n)*([A-Za-z0-9+/]{20,})`), nil},
	{"an OpenAI or Anthropic key", regexp.MustCompile(`\b(sk-)([\w-]{16,})`), looksRandom},
	{"a Stripe key", regexp.MustCompile(`\b([rs]k_live_)([A-Za-z0-9]{16,})`), nil},
	{"a GitHub token", regexp.MustCompile(`\b(gh[pousr]_)([A-Za-z0-9]{20,})`), nil},
	{"a GitHub token", regexp.MustCompile(`\b(github_pat_)(\w{22,})`), looksRandom},
	{"a GitLab token", regexp.MustCompile(`\b(glpat-)([\w-]{20,})`), hasDigitOrCapital},
	{"a Slack token", regexp.MustCompile(`\b(xox[a-z]-)(\d[\w-]{16,})`), nil},
	{"an npm token", regexp.MustCompile(`\b(npm_)([A-Za-z0-9]{30,})`), nil},
	{"a Google key", regexp.MustCompile(`\b(AIza)([\w-]{30,})`), nil},
	{"an AWS key", regexp.MustCompile(`\b(AKIA|ASIA)([A-Z0-9]{16})\b`), isNoPlaceholder},
	{"a Nostr key", regexp.MustCompile(`\b(nsec1)([a-z0-9]{58})`), nil},
	{"a wallet's private key", regexp.MustCompile(`\b([xyz]prv)([A-Za-z0-9]{100,})`), nil},
	{"a signed web token", regexp.MustCompile(`\b(eyJ)([\w-]{8,}\.eyJ[\w-]+\.[\w-]{16,})`), nil},
	{"a bearer token", regexp.MustCompile(`(?i)\b(bearer\s+)([\w.~+/=-]{15,})`), looksRandom},
	{"a key with its name",
		regexp.MustCompile(`(?i)((?:api[_-]?key|secret|token|passw(?:or)?d)\w*=["']?)([\w.+/-]{15,})`), looksRandom},
	// A host with no dot in its name, or this machine's own address, is a test's database.
	{"an address with a password", regexp.MustCompile(`(://[^/\s:@]+:)([^/\s@$<{\[*]+)@[a-zA-Z][\w-]*\.\w`),
		isNoPlaceholder},
}

// FindCredential returns a credential that a text holds. Talk of keys, their names and placeholders are none.
func FindCredential(text string) (Credential, bool) {
	for _, format := range credentialFormats {
		for _, match := range format.pattern.FindAllStringSubmatch(text, -1) {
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

var placeholder = regexp.MustCompile(`(?i)^(pass|passwd|password|secret|token|x+|\.+)$|example$`)

func isNoPlaceholder(secret string) bool { return !placeholder.MatchString(secret) }
