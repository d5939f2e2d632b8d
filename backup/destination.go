package backup

import (
	"context"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"

	"archipelago-terminal/internal/pattern"
)

// diskFolder is the repository's name on a removable disk.
const diskFolder = "archy-backup"

// destination is where a repository is: a folder, or a folder on an SFTP server.
type destination struct {
	name             string // As the owner reads it, and as it is saved.
	path             string
	user, host, port string // The host is empty for a folder of this machine.
}

var (
	// These admit nothing that ssh could take for an option, or restic for a separator.
	userPattern = pattern.New(`^(\w[\w.@-]*)?$`)
	hostPattern = pattern.New(`^[\w:][\w.:-]*$`)
	scpPattern  = pattern.New(`^sftp:(?:([^:/]*)@)?([^:/@]+):(.+)$`)
)

func parseDestination(text string) (destination, error) {
	text = strings.TrimSpace(text)
	if text == "~" || strings.HasPrefix(text, "~/") {
		text = home() + text[1:]
	}
	invalid := wire.Errorf(wire.Invalid,
		"%q is not a destination. Give a folder's full path, sftp:USER@HOST:PATH, or sftp://USER@HOST:PORT/PATH.", text)
	if strings.ContainsFunc(text, unicode.IsControl) {
		return destination{}, invalid
	}
	if filepath.IsAbs(text) {
		return destination{name: filepath.Clean(text), path: filepath.Clean(text)}, nil
	}
	d := destination{name: strings.TrimRight(text, "/")}
	if address, err := url.Parse(text); err == nil && address.Scheme == "sftp" && address.Host != "" {
		if _, given := address.User.Password(); given {
			return destination{}, wire.Errorf(wire.Invalid,
				"SFTP signs in with a key. Take the password out of the address.")
		}
		// As in restic, one slash leads from the login's folder and two from the root.
		d.path = strings.TrimPrefix(address.Path, "/")
		d.user, d.host, d.port = address.User.Username(), address.Hostname(), address.Port()
	} else if parts := scpPattern().FindStringSubmatch(text); parts != nil {
		d.user, d.host, d.path = parts[1], parts[2], parts[3]
	}
	if d.path == "" || !userPattern().MatchString(d.user) || !hostPattern().MatchString(d.host) {
		return destination{}, invalid
	}
	d.path = path.Clean(strings.TrimPrefix(d.path, "~/"))
	return d, nil
}

func (d destination) remote() bool { return d.host != "" }

// flags name the repository to restic.
func (d destination) flags() []string {
	if !d.remote() {
		return []string{"--repo", d.path}
	}
	return []string{"--repo", "sftp:server:" + d.path, "--option", "sftp.command=" + strings.Join(d.ssh(), " ")}
}

// ssh returns the command that reaches the server. ssh expands the variables itself, so no path
// passes through restic's splitting of these words.
func (d destination) ssh() []string {
	ssh := []string{
		"ssh", "-oBatchMode=yes", "-oConnectTimeout=20", "-oServerAliveInterval=15",
		"-oStrictHostKeyChecking=accept-new", "-oUserKnownHostsFile=${ARCHY_BACKUP}/known_hosts",
		"-oIdentityFile=${ARCHY_BACKUP}/key", "-oIdentityFile=${HOME}/.ssh/id_ed25519",
		"-oIdentityFile=${HOME}/.ssh/id_rsa",
	}
	if d.user != "" {
		ssh = append(ssh, "-l", d.user)
	}
	if d.port != "" {
		ssh = append(ssh, "-p", d.port)
	}
	return append(ssh, "-s", d.host, "sftp")
}

// checkNew says why no new repository may be made in a folder of this machine.
func (d destination) checkNew() error {
	if _, err := os.Stat(filepath.Dir(d.path)); err != nil {
		return wire.Errorf(wire.NotFound,
			"The folder %s does not exist. Plug in or mount its disk, or choose another.", filepath.Dir(d.path))
	}
	// An init that was interrupted leaves restic's own folders.
	harmless := []string{"lost+found", "data", "index", "keys", "locks", "snapshots"}
	entries, _ := os.ReadDir(d.path) // restic reports a folder that it cannot use.
	for _, entry := range entries {
		if !slices.Contains(harmless, entry.Name()) {
			return wire.Errorf(wire.Conflict,
				"%s holds other files. Choose a new folder, such as %s.", d.path, filepath.Join(d.path, diskFolder))
		}
	}
	return nil
}

// makeKey gives the backup an SSH key of its own, unless it has one.
func makeKey(ctx context.Context, folder string) error {
	if publicKey(folder) != "" {
		return nil
	}
	key := filepath.Join(folder, "key")
	_ = os.Remove(key) // Without its public half no server has heard of it.
	keygen := child.Command(ctx, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "archy-backup", "-f", key)
	if _, err := child.Output(keygen); err != nil {
		return wire.Errorf(wire.Unavailable,
			"No SSH key could be made (%v). SFTP needs the package openssh-client.", err)
	}
	return nil
}

func publicKey(folder string) string {
	text, _ := os.ReadFile(filepath.Join(folder, "key.pub"))
	return strings.TrimSpace(string(text))
}

var removableMount = pattern.New(`(?m)^/dev/\S+ ((?:/run)?/media/\S+|/mnt(?:/\S+)?) `)

// removableDisks offers a destination on each such disk that this account can write to.
func removableDisks() []string {
	mounts, _ := os.ReadFile("/proc/self/mounts")
	found := []string{}
	for _, match := range removableMount().FindAllStringSubmatch(string(mounts), -1) {
		top := strings.ReplaceAll(match[1], `\040`, " ")
		folder := filepath.Join(top, diskFolder)
		writable := unix.Access(top, unix.W_OK) == nil || unix.Access(folder, unix.W_OK) == nil
		if writable && !slices.Contains(found, folder) {
			found = append(found, folder)
		}
	}
	return found
}
