// Package sshkey gives this account an SSH key of its own, and keeps its ssh-agent.
package sshkey

import (
	"cmp"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/crypto/ssh"

	"archipelago-terminal/api/wire"
)

// usualNames are the keys that ssh tries unasked. A new key takes the first.
var usualNames = []string{"id_ed25519", "id_ecdsa", "id_rsa"}

var making sync.Mutex

// Find returns the account's key, which is empty if it has none.
func Find() (wire.SSHKey, error) {
	folder, err := keyFolder()
	if err != nil {
		return wire.SSHKey{}, err
	}
	for _, name := range usualNames {
		path := filepath.Join(folder, name)
		if exists(path) || exists(path+".pub") {
			return read(path)
		}
	}
	return wire.SSHKey{}, nil
}

func keyFolder() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".ssh"), err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// read prefers the private half, since that is what a server will be shown.
func read(path string) (wire.SSHKey, error) {
	text, _ := os.ReadFile(path + ".pub") // Either half may be missing.
	public, comment, _, _, _ := ssh.ParseAuthorizedKey(text)
	if derived := publicHalf(path); derived != nil {
		public = derived
	}
	if public == nil {
		return wire.SSHKey{}, wire.Errorf(wire.Conflict, "%s is there, but cannot be read as an SSH key. "+
			"Mend it, or move it and its .pub file away to make a new one.", path)
	}
	line := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public)))
	if comment != "" && !strings.ContainsFunc(comment, unicode.IsControl) {
		line += " " + comment
	}
	return wire.SSHKey{PublicKey: line, Fingerprint: ssh.FingerprintSHA256(public), Path: path}, nil
}

// publicHalf returns nil if it cannot be had from the private key's file.
func publicHalf(path string) ssh.PublicKey {
	text, _ := os.ReadFile(path)
	signer, err := ssh.ParsePrivateKey(text)
	if err == nil {
		return signer.PublicKey()
	}
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok {
		return locked.PublicKey
	}
	return nil
}

// Make returns the account's key, and makes one only if it has none. A new key has no passphrase,
// since nobody is there to type one after a reboot.
func Make(account string) (wire.SSHKey, error) {
	making.Lock()
	defer making.Unlock()
	if key, err := Find(); err != nil || key.Path != "" {
		return key, err
	}
	folder, err := keyFolder()
	if err != nil {
		return wire.SSHKey{}, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return wire.SSHKey{}, err
	}
	hostname, _ := os.Hostname()
	private, public, err := generate(account + "@" + cmp.Or(hostname, "node"))
	if err != nil {
		return wire.SSHKey{}, err
	}
	path := filepath.Join(folder, usualNames[0])
	if err := create(path, private, 0o600); err != nil {
		return wire.SSHKey{}, err
	}
	if err := create(path+".pub", public, 0o644); err != nil {
		return wire.SSHKey{}, err
	}
	return read(path)
}

// generate returns the two files of a new key.
func generate(comment string) (private, public []byte, err error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, nil, err
	}
	block, err := ssh.MarshalPrivateKey(key, comment)
	if err != nil {
		return nil, nil, err
	}
	half, err := ssh.NewPublicKey(key.Public())
	if err != nil {
		return nil, nil, err
	}
	line := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(half))) + " " + comment + "\n"
	return pem.EncodeToMemory(block), []byte(line), nil
}

// create makes a file that appears whole, and never in the place of another.
func create(path string, contents []byte, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".new-key-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if _, err := file.Write(contents); err != nil {
		return err
	}
	if err := file.Chmod(mode); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return os.Link(file.Name(), path)
}
