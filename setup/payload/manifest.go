package payload

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"aead.dev/minisign"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
)

const (
	manifestName  = "manifest.json"
	signatureName = manifestName + ".minisig"
)

type manifest struct {
	Name    string            `json:"name"`
	Version string            `json:"version"`
	Files   map[string]string `json:"files"` // SHA-256, by path.
}

func writeManifest(tree string, pin catalog.Download) error {
	files, err := hashTree(tree)
	if err != nil {
		return err
	}
	text, _ := json.MarshalIndent(manifest{pin.Name, pin.Version, files}, "", "  ") // It holds only strings.
	return os.WriteFile(filepath.Join(tree, manifestName), append(text, '\n'), 0o644)
}

func hashTree(tree string) (map[string]string, error) {
	hashes, files := map[string]string{}, os.DirFS(tree)
	return hashes, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == manifestName || name == signatureName {
			return err
		}
		file, err := files.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		digest := sha256.New()
		_, err = io.Copy(digest, file)
		hashes[name] = hex.EncodeToString(digest.Sum(nil))
		return err
	})
}

// Verify checks the current version against its manifest. Given a minisign public key's file,
// the manifest must bear its signature.
func (t Tool) Verify(keyFile string) error {
	if keyFile == "" {
		return verify(t.path(t.Current), nil)
	}
	key, err := minisign.PublicKeyFromFile(keyFile)
	if err != nil {
		return wire.Errorf(wire.Invalid, "%s is not a minisign public key (%v). "+
			"Give the .pub file of whoever signed the payload.", keyFile, err)
	}
	return verify(t.path(t.Current), &key)
}

func verify(tree string, key *minisign.PublicKey) error {
	const mend = "Install it again, or go back with `archy payload restore`."
	var listed manifest
	text, err := os.ReadFile(filepath.Join(tree, manifestName))
	if err != nil || json.Unmarshal(text, &listed) != nil {
		return wire.Errorf(wire.Failed, "%s has no readable manifest. %s", tree, mend)
	}
	signature, _ := os.ReadFile(filepath.Join(tree, signatureName))
	if key != nil && !minisign.Verify(*key, text, signature) {
		return wire.Errorf(wire.Failed, "The manifest of %s is not signed with that key. %s", tree, mend)
	}
	found, err := hashTree(tree)
	if err != nil {
		return err
	}
	for _, name := range append(slices.Sorted(maps.Keys(listed.Files)), slices.Sorted(maps.Keys(found))...) {
		if found[name] != listed.Files[name] {
			return wire.Errorf(wire.Failed, "%s differs from its manifest. %s", filepath.Join(tree, name), mend)
		}
	}
	return nil
}
