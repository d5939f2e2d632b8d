package clone

import (
	"cmp"
	"net/url"
	"path"
	"strings"
	"unicode"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

const (
	maxAddress = 4096
	minToken   = 20
)

// address is where a repository is, apart from the credentials that came with it.
type address struct {
	location string // Safe to show, to store and to pass as an argument.
	host     string // "" for a folder.
	port     string // Of an ssh:// address, if it has one.
	origin   string // For the web only: the scheme, host and port that may be given the credentials.
	user     *url.Userinfo
}

// parseAddress reads an address as people paste it. Its errors quote nothing, since any part may be a secret.
func parseAddress(text string) (address, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	text = strings.TrimSpace(strings.TrimPrefix(text, "git clone "))
	hidden := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Cf, r) }
	if len(text) > maxAddress || strings.ContainsFunc(text, hidden) {
		return address{}, errAddress()
	}
	if strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~/") {
		return address{location: sessions.ExpandHome(text)}, nil
	}
	// Git reads NAME::ADDRESS as a program to run.
	firstPart, _, _ := strings.Cut(text, "[")
	if strings.HasPrefix(text, "-") || strings.Contains(firstPart, "::") || strings.ContainsRune(text, ' ') {
		return address{}, errAddress()
	}
	if strings.Contains(text, "://") {
		return parseURL(text)
	}

	login, repository, isSSH := strings.Cut(text, ":")
	host, _, hasPath := strings.Cut(text, "/")
	switch {
	case isSSH && !strings.Contains(login, "/") && !strings.Contains(repository, "@") && repository != "":
		return address{location: text, host: login[strings.LastIndex(login, "@")+1:]}, nil
	case hasPath && strings.Contains(strings.Trim(host, "."), "."):
		return parseURL("https://" + text)
	}
	return address{}, errAddress()
}

func parseURL(text string) (address, error) {
	parsed, err := url.Parse(text)
	if err != nil {
		return address{}, errAddress()
	}
	// A password with a bare / or # ends the host early, and would pass for part of the path.
	mayHavePassword := parsed.User != nil || strings.Contains(parsed.Host, ":")
	if mayHavePassword && strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") {
		return address{}, errAddress()
	}
	if parsed.Scheme != "http" && parsed.Scheme != "https" {
		if _, hasPassword := parsed.User.Password(); hasPassword {
			return address{}, wire.Errorf(wire.Invalid, "Only an https address can hold a password. "+
				"Leave it out, and give the server this account's SSH key.")
		}
		return address{location: text, host: parsed.Hostname(), port: parsed.Port()}, nil
	}

	a := address{host: parsed.Hostname(), origin: parsed.Scheme + "://" + parsed.Host, user: parsed.User}
	password, _ := a.user.Password()
	if a.host == "" || strings.ContainsFunc(a.user.Username()+password, unicode.IsControl) {
		return address{}, errAddress()
	}
	// A browser's address often ends in a query or a fragment, which may hold a token too.
	a.location = a.origin + parsed.EscapedPath()
	return a, nil
}

func errAddress() error {
	return wire.Errorf(wire.Invalid, "That is not a repository's address. "+
		"Use one like https://example.org/me/blog.git or git@example.org:me/blog.git.")
}

// folderName is the name that Git would give the clone.
func (a address) folderName() string {
	trimmed := strings.TrimSuffix(strings.TrimRight(a.location, "/"), ".git")
	name := path.Base(strings.ReplaceAll(trimmed, ":", "/"))
	return cmp.Or(strings.TrimLeft(name, "./"), "repository")
}

// secret returns the password or token that came with the address, or "".
func (a address) secret() string {
	password, _ := a.user.Password()
	// Some forges take a token in the place of the name. It is longer than names are.
	if name := a.user.Username(); len(name) >= minToken && len(name) > len(password) {
		return name
	}
	return password
}

// redact removes the address's secret from what Git or a server said.
func (a address) redact(text string) string {
	secret := a.secret()
	if secret == "" {
		return text
	}
	return strings.NewReplacer(secret, "…", url.QueryEscape(secret), "…", url.PathEscape(secret), "…").Replace(text)
}
