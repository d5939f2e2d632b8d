package login

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const systemPath = "/usr/local/bin:/usr/bin:/bin"

// Path returns the PATH on which a login finds its programs.
func Path() string {
	return parse(Environ())["PATH"]
}

// BarePath is the PATH of Bare, for a caller that cannot wait for the profile.
func BarePath() string {
	return withToolchains(systemPath)
}

// Find returns the place of a program on Path, or "".
func Find(program string) string {
	for _, dir := range filepath.SplitList(Path()) {
		path, err := exec.LookPath(filepath.Join(dir, program))
		if err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// withToolchains adds to the end of a PATH the places where programs are installed but that no profile may name.
func withToolchains(path string) string {
	dirs := filepath.SplitList(path)
	for _, dir := range slices.Concat(toolchainDirs(), machineDirs()) {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, ":")
}

func toolchainDirs() []string {
	home, _ := os.UserHomeDir()
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	mise := cmp.Or(os.Getenv("MISE_DATA_DIR"), filepath.Join(data, "mise"))
	cargo := cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo"))
	nvm := cmp.Or(os.Getenv("NVM_DIR"), filepath.Join(home, ".nvm"))
	nodes, _ := filepath.Glob(filepath.Join(nvm, "versions", "node", "*", "bin"))
	slices.Reverse(nodes)
	dirs := []string{filepath.Join(mise, "shims"), filepath.Join(home, ".local", "bin"), filepath.Join(cargo, "bin")}
	return append(dirs, nodes...)
}

// machineDirs returns this process's own PATH without any project's folders. A container
// names its compilers only there. Coming last, these never hide a program of the login's.
func machineDirs() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), belongsToProject)
}

func belongsToProject(dir string) bool {
	if !filepath.IsAbs(dir) || strings.Contains(dir, "/node_modules/") {
		return true
	}
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		root := os.Getenv(variable)
		if root != "" && strings.HasPrefix(dir+"/", filepath.Clean(root)+"/") {
			return true
		}
	}
	return false
}
