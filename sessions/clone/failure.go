package clone

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
	"archipelago-terminal/internal/platform/sshkey"
)

// explain turns what Git printed, and what ssh asked, into a cause and a next step.
func (j *job) explain(messages []string, asked string) (wire.CloneState, error) {
	said := strings.ToLower(strings.Join(messages, "\n"))
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(said, phrase) })
	}
	host := j.address.host
	fail := func(kind wire.Kind, format string, args ...any) (wire.CloneState, error) {
		return wire.CloneState{}, wire.Errorf(kind, format, args...)
	}
	newHost := lastNewHost(asked)
	reason := j.reason(messages)

	switch {
	case newHost != nil && newHost.Fingerprint != j.trust:
		return wire.CloneState{NewHost: newHost}, j.errNewHost(newHost)
	case says("host identification has changed"):
		return fail(wire.Denied, "The key of %s is not the one that it had before, so nothing was fetched. "+
			"Somebody may be posing as it. If its owner confirms a new key, run `ssh-keygen -R %s` in a session, "+
			"and try again.", host, j.knownAs())
	case says("host key verification failed"):
		return fail(wire.Denied, "The host %s is new, and this account's SSH settings admit none unasked. "+
			"Check its key, add it to ~/.ssh/known_hosts, and try again.", host)
	case says("permission denied (") || strings.Contains(strings.ToLower(asked), "password:"):
		return wire.CloneState{NeedsKey: true}, errKeyRefused(host, asked)
	case j.address.user != nil && says("authentication failed", "error: 401", "error: 403"):
		return fail(wire.Denied, "The host %s refused the name or token in the address. "+
			"Check that the token is current, and may read this repository.", host)
	case says("could not read username", "could not read password", "authentication failed", "error: 403"):
		return fail(wire.Denied, "The host %s wants a sign-in: the repository is private, or the address is mistyped. "+
			"Use its SSH address, or one like https://NAME:TOKEN@%[1]s/….", host)
	case says("could not resolve host"):
		return fail(wire.Unavailable, "The name %s was not found. Check the address, and this machine's network.", host)
	case says("connection refused", "timed out", "network is unreachable", "no route to host", "failed to connect"):
		return fail(
			wire.Unavailable,
			"The host %s could not be reached (%s). Check the address and the network.",
			host,
			reason,
		)
	case says("ssh: not found", "cannot run ssh"):
		return fail(wire.Unavailable, "ssh is not installed. Install the package openssh-client.")
	case says("no space left", "quota exceeded"):
		return fail(wire.Storage, "The disk filled up. Delete what you no longer need, and try again.")
	case says("not found", "does not exist", "does not appear to be a git repository", "could not be found"):
		return fail(wire.NotFound, "There is no repository at %s, or this account may not see it. Check the address.",
			j.address.location)
	}
	return fail(wire.Failed, "The clone failed (%s). Check the address, and try again.", reason)
}

// reason returns the line that best says what went wrong. A server may have written it.
func (j *job) reason(messages []string) string {
	if len(messages) == 0 {
		return "Git gave no reason"
	}
	isFatal := func(line string) bool { return strings.HasPrefix(line, "fatal: ") }
	at := slices.IndexFunc(messages, isFatal)
	switch {
	case at < 0:
		at = len(messages) - 1
	case at > 0 && strings.Contains(messages[at], "Could not read from remote"):
		at-- // ssh spoke first.
	}
	line := strings.TrimPrefix(j.address.redact(messages[at]), "fatal: ")
	return fmt.Sprintf("%.300s", markup.Visible(strings.TrimRight(line, ".")))
}

// lastNewHost returns the last unknown host that ssh asked about, or nil. A jump host may come before it.
func lastNewHost(asked string) *wire.HostKey {
	question := regexp.MustCompile(
		`(?ms)^The authenticity of host '([!-~]+) .*?^([\w-]+) key fingerprint is:? (SHA256:[\w+/]+)`)
	matches := question.FindAllStringSubmatch(asked, -1)
	if matches == nil {
		return nil
	}
	last := matches[len(matches)-1]
	return &wire.HostKey{Host: last[1], Type: last[2], Fingerprint: last[3]}
}

func (j *job) errNewHost(key *wire.HostKey) error {
	if j.trust != "" {
		return wire.Errorf(
			wire.Conflict,
			"%s has a key other than the one that you trusted. Its %s fingerprint is %s. "+
				"Trust it only if that is the one that the host publishes.",
			key.Host,
			key.Type,
			key.Fingerprint,
		)
	}
	return wire.Errorf(wire.Conflict, "This machine has not met %s before. Its %s fingerprint is %s. "+
		"Trust it if that is the one that the host publishes.", key.Host, key.Type, key.Fingerprint)
}

// knownAs is the host's name in known_hosts, quoted for a shell.
func (j *job) knownAs() string {
	if j.address.port == "" || j.address.port == "22" {
		return j.address.host
	}
	return fmt.Sprintf("'[%s]:%s'", j.address.host, j.address.port)
}

func errKeyRefused(host, asked string) error {
	if strings.Contains(asked, "Enter passphrase") {
		return wire.Errorf(wire.Denied, "This account's SSH key has a passphrase. "+
			"Run `ssh-add` in a session to unlock it, and try again.")
	}
	if key, _ := sshkey.Find(); key.Path == "" {
		return wire.Errorf(wire.Denied, "The host %s wants an SSH key, and this account has none. "+
			"Make one, add it to your account there, and try again.", host)
	}
	return wire.Errorf(wire.Denied, "The host %s refused this account's SSH key. "+
		"Add the key to your account there, or to the repository as a deploy key, and try again.", host)
}
