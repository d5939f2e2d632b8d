package system

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/machine"

	"archipelago-terminal/internal/pattern"
)

// Keyboards are the layouts that both the screen and the on-screen keyboard have.
var Keyboards = []string{"us", "de", "fr"}

var hostname = pattern.New(`^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$`)

func setHostname(r Request) (any, error) {
	name := strings.ToLower(r.Args[0])
	if !hostname().MatchString(name) {
		return nil, wire.Errorf(wire.Invalid, "%q cannot be a machine's name. "+
			"Use up to 63 letters, digits and inner hyphens.", r.Args[0])
	}
	if !r.Node {
		_, err := r.run("", "hostnamectl", "--no-ask-password", "hostname", name)
		return changed(err, "The machine is now called "+name+".")
	}
	var result struct {
		Problem string `json:"hostname_error"`
	}
	err := r.rpc("server.set-name", map[string]any{"name": name}, &result)
	if err == nil && result.Problem != "" {
		err = wire.Errorf(wire.Failed, "The dashboard has the new name, but the machine does not: %q. "+
			"Try again.", result.Problem)
	}
	return changed(err, "The node is now called "+name+", and has a new TLS certificate.")
}

func setTimezone(r Request) (any, error) {
	zone, err := machine.Zone(r.Args[0])
	if err != nil {
		return nil, err
	}
	_, err = r.run("", "timedatectl", "--no-ask-password", "set-timezone", zone)
	return changed(err, "The time zone is now "+zone+".")
}

// setKeyboard does not use localed, which Debian 13 makes read-only.
func setKeyboard(r Request) (any, error) {
	if !slices.Contains(Keyboards, r.Args[0]) {
		return nil, wire.Errorf(wire.Invalid, "There is no keyboard layout %q. "+
			"Choose one of: %s.", r.Args[0], strings.Join(Keyboards, ", "))
	}
	return changed(r.asRoot("keyboard-"+r.Args[0]), "The keyboard layout is now "+r.Args[0]+".")
}

func switchSSH(position string) func(Request) (any, error) {
	return func(r Request) (any, error) {
		if _, err := os.Stat("/usr/sbin/sshd"); err != nil {
			return nil, wire.Errorf(wire.Unavailable, "No SSH server is installed. "+
				"As an administrator: sudo apt install openssh-server")
		}
		return changed(r.asRoot("ssh-"+position), "SSH is now "+position+". Logins that are open stay open.")
	}
}

var oneKey sync.Mutex

func addKey(r Request) (any, error) {
	key, comment, options, rest, err := ssh.ParseAuthorizedKey([]byte(r.Args[0]))
	if err != nil || options != nil || len(bytes.TrimSpace(rest)) > 0 {
		return nil, wire.Errorf(wire.Invalid, "That is not one SSH public key. "+
			"Give the line of a .pub file, which starts like ssh-ed25519, and never the private key.")
	}
	if r.Operator == "" {
		return nil, wire.Errorf(wire.Conflict, "This machine has no operator to log in as. "+
			"As an administrator: sudo usermod -aG archy-operators NAME")
	}
	oneKey.Lock()
	defer oneKey.Unlock()
	file := filepath.Join(r.Handover, "ssh-key")
	defer os.Remove(file)
	line := strings.Join(strings.Fields(string(ssh.MarshalAuthorizedKey(key))+comment), " ")
	if err := os.WriteFile(file, []byte(r.Operator+"\n"+line+"\n"), 0o600); err != nil {
		return nil, err
	}
	return changed(r.asRoot("ssh-key"), "The key "+ssh.FingerprintSHA256(key)+" can now log in as "+r.Operator+".")
}

// units are the services whose logs may be read.
var units = map[string]string{
	"archipelago":    "archipelago",
	"nginx":          "nginx",
	"ssh":            "ssh",
	"NetworkManager": "NetworkManager",
	"archy":          "archy-*",
}

const logLines = 100

func serviceLogs(r Request) (any, error) {
	unit, known := units[r.Args[0]]
	if !known {
		return nil, wire.Errorf(wire.NotFound, "The log of %q is not offered. "+
			"Choose archipelago, nginx, ssh, NetworkManager or archy.", r.Args[0])
	}
	output, err := r.run("", "journalctl", "--quiet", "--no-pager", "--lines=100", "--unit="+unit)
	return append([]string{}, strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })...), err
}

// reboot goes through logind even on a node, whose own method wants the password each time.
func reboot(r Request) (any, error) {
	_, err := r.run("", "systemctl", "--no-ask-password", "--when=+3s", "reboot")
	return changed(err, "The machine is restarting.")
}

// shutDown goes through logind, since the node's backend has no method for it.
func shutDown(r Request) (any, error) {
	_, err := r.run("", "systemctl", "--no-ask-password", "--when=+3s", "poweroff")
	return changed(err, "The machine is shutting down.")
}
