// Package login builds the environment of a fresh login, for every shell, agent, check and commit that
// the helper starts. The helper itself may have been started from any shell, with that shell's keys,
// virtual environment and Git identity, so nothing is passed on from it unless it is named here.
//
// Bare is what a login shell starts with. Read adds the account's own profile, for a program that no
// shell comes before. Environ is the result, for any program that we start.
package login

import (
	"cmp"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"archipelago-terminal/internal/files/paths"
)

// DefaultUmask is a login's until the profile sets another.
const DefaultUmask = 0o022

// inherited are the variables that describe the account and the machine, rather than one shell's work.
var inherited = []string{
	"HOME", "USER", "LOGNAME", "SHELL", "TZ", "TMPDIR", "LANG", "LANGUAGE",
	"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME",
	"XDG_CONFIG_DIRS", "XDG_DATA_DIRS", "XDG_RUNTIME_DIR",
	"DBUS_SESSION_BUS_ADDRESS", "SSH_AUTH_SOCK", "TERMINFO", "TERMINFO_DIRS",
	// How this machine reaches the network, and whose certificates it trusts.
	"http_proxy", "https_proxy", "all_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE",
	"GIT_SSL_CAINFO", "PIP_CERT",
	// Where the agents and the toolchains keep their files. The helper and its sessions must agree on these.
	"CODEX_HOME", "CLAUDE_CONFIG_DIR", "MISE_DATA_DIR", "MISE_CONFIG_DIR", "NVM_DIR", "CARGO_HOME", "RUSTUP_HOME",
	// Sessions run archy too, which may have been built with the race detector.
	"GORACE",
}

// ofOneSession are our own variables that describe whichever session or run started the helper.
var ofOneSession = []string{
	"ARCHY_SESSION", "ARCHY_WORKSPACE", "ARCHY_SCOPE", "ARCHY_PROGRAM", "ARCHY_ATTEMPT", "ARCHY_DAEMON",
}

// systemFiles hold the variables that the system gives to every login.
var systemFiles = []string{"/etc/environment", "/etc/default/locale"}

// Bare returns the environment that a login shell starts with, before it reads the profile.
func Bare() []string {
	env := variables{"PATH": systemPath}
	for _, file := range systemFiles {
		env.readFile(file)
	}
	for name, value := range parse(os.Environ()) {
		if isInherited(name, value) {
			env[name] = value
		}
	}
	env.fillAccount()
	env.keepInstalledLocales()
	env["PATH"] = withToolchains(env["PATH"])
	return env.list()
}

// Environ returns the environment for a program that we start on the owner's behalf.
func Environ() []string {
	inSession := os.Getenv("ARCHY_SESSION") != "" && os.Getenv("ARCHY_DAEMON") == ""
	if !inSession {
		return Current().Env
	}
	// The profile has been read, and the owner may have changed the result since.
	env := parse(os.Environ())
	env["PATH"] = withToolchains(env["PATH"])
	return env.list()
}

func isInherited(name, value string) bool {
	if strings.HasPrefix(name, "ARCHY_") {
		return !slices.Contains(ofOneSession, name)
	}
	// An agent that runs as a named login may start the helper. That login must not become the default.
	if strings.HasPrefix(value, paths.Resolve("").Accounts()+"/") {
		return false
	}
	return strings.HasPrefix(name, "LC_") || slices.Contains(inherited, name)
}

// fillAccount supplies what a container or a bare service leaves out.
func (env variables) fillAccount() {
	if account, err := user.Current(); err == nil {
		env["HOME"] = cmp.Or(env["HOME"], account.HomeDir)
		env["USER"] = cmp.Or(env["USER"], account.Username)
		env["LOGNAME"] = cmp.Or(env["LOGNAME"], account.Username)
	}
	if env["SHELL"] == "" {
		env["SHELL"] = accountShell()
	}
}

// accountShell reads the password file, since os/user does not give the shell.
func accountShell() string {
	const uidField, shellField = 2, 6
	table, _ := os.ReadFile("/etc/passwd")
	for line := range strings.Lines(string(table)) {
		fields := strings.Split(strings.TrimSpace(line), ":")
		if len(fields) > shellField && fields[uidField] == strconv.Itoa(os.Getuid()) {
			return cmp.Or(fields[shellField], "/bin/sh")
		}
	}
	return "/bin/sh"
}
