package toolchain

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Path returns PATH with the toolchains after it, for a program that no shell's profile has prepared.
func Path() string {
	home, _ := os.UserHomeDir()
	data := cmp.Or(os.Getenv("MISE_DATA_DIR"), filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "mise"))
	nvm, _ := filepath.Glob(filepath.Join(cmp.Or(os.Getenv("NVM_DIR"), filepath.Join(home, ".nvm")), "versions", "node", "*", "bin"))
	slices.Reverse(nvm)
	return strings.Join(append([]string{os.Getenv("PATH"), filepath.Join(data, "shims"), filepath.Join(home, ".local", "bin")}, nvm...), ":")
}

// Find returns a program's place on Path, or "".
func Find(program string) string {
	for _, dir := range filepath.SplitList(Path()) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}
