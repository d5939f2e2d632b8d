package agents

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestScrubbingOutputRemovesWhatScrubDoes(t *testing.T) {
	pieces := strings.Fields(`sk- sk_live_ rk_live_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- npm_ AIza
nsec1 xprv AKIA ASIA eyJ Bearer API_KEY apikey api-key Secret token passwd password passphrase
https://me:word@host = : " . é İ`)
	pieces = append(pieces, "-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----")
	filler := []string{"\n", "\n", "\n\n", " ", "ABCDEFGH12345678", "ABCDEFGH12345678", "ok\n", "=", "."}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range 30 {
			from := filler
			if random.IntN(6) == 0 {
				from = pieces
			}
			text.WriteString(from[random.IntN(len(from))])
		}
		if got, want := ScrubOutput(text.String()), Scrub(text.String()); got != want {
			t.Fatalf("%q became %q, want %q", &text, got, want)
		}
	}
}
