package agents

import (
	"strings"
	"testing"
)

func TestRealCredentialsAreFoundAndNamedWithoutBeingRepeated(t *testing.T) {
	const random = "aB3dE5gH7jK9mN1pQ2rS4tU6vW8xY0zA1b2C"
	for text, excerpt := range map[string]string{
		"use\nsk-proj-" + random:                      "sk-proj…",
		"sk-ant-api03-" + random + "-x_y":             "sk-ant-…",
		"NODE_AUTH=npm_" + random:                     "npm_aB3d…",
		"(ghp_" + random + ")":                        "ghp_aB3d…",
		"Authorization: Bearer " + random:             "Bearer aB3d…",
		"STRIPE_API_KEY=" + random + " make":          "API_KEY=aB3d…",
		"AKIA" + "Q2RS4TU6VW8XY0ZA":                   "AKIAQ2RS…",
		"https://me:hunter22@git.example.org/x":       "://me:hu…",
		"-----BEGIN EC PRIVATE KEY-----\n" + random:   "-----BEGIN EC PRIVATE KEY-----aB3d…",
		"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOjF9." + random: "eyJhbGc…",
	} {
		found, holds := FindCredential(text)
		if !holds || found.Excerpt != excerpt || found.Format == "" {
			t.Errorf("%q: got %+v, want %q", text, found, excerpt)
		}
		for _, harmless := range []string{found.Excerpt, Scrub(text)} {
			if _, holds := FindCredential(harmless); holds || strings.Contains(harmless, random) {
				t.Errorf("%q still holds a credential", harmless)
			}
		}
	}
}

func TestTalkOfCredentialsIsNone(t *testing.T) {
	for _, text := range []string{
		"Read the version from npm_package_version", "npm_config_registry", "task-management",
		"the sk-learn-preprocessing-pipeline",
		"Fix the token: it expires", "TOKEN=$CI_TOKEN make", "SECRET_KEY=testing pytest",
		"add ?token=refresh to the link",
		"set password=required", "add bearer authentication", "Bearer oauth2-authentication-flow",
		"ghp_your_token_here",
		"DATABASE_URL=postgres://postgres:postgres@localhost/test npm test", "redis://user:pw@127.0.0.1:6379",
		"https://user:password@example.org", "https://me:${TOKEN}@example.org", "AKIAIOSFODNN7EXAMPLE",
		"reject a file that begins -----BEGIN RSA PRIVATE KEY----- with an error", "decode nsec1 and xprv keys",
	} {
		if found, holds := FindCredential(text); holds {
			t.Errorf("%q was taken for %s", text, found.Format)
		}
	}
}
