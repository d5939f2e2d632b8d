package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// toolchainHomes are where version managers keep what their shims and links lead to.
// None of them is a place for credentials, which is why ~/.cargo is not among them.
var toolchainHomes = []struct{ variable, inHome, inData string }{
	{variable: "MISE_DATA_DIR", inData: "mise"},
	{variable: "RUSTUP_HOME", inHome: ".rustup"},
	{variable: "NVM_DIR", inHome: ".nvm"},
	{variable: "FNM_DIR", inData: "fnm"},
	{variable: "VOLTA_HOME", inHome: ".volta"},
	{variable: "PYENV_ROOT", inHome: ".pyenv"},
	{variable: "RBENV_ROOT", inHome: ".rbenv"},
	{variable: "ASDF_DATA_DIR", inHome: ".asdf"},
	{variable: "SDKMAN_DIR", inHome: ".sdkman"},
	{variable: "UV_PYTHON_INSTALL_DIR", inData: "uv/python"},
	{variable: "UV_TOOL_DIR", inData: "uv/tools"},
	{variable: "GOROOT"},
	{variable: "JAVA_HOME"},
	{variable: "DOTNET_ROOT"},
	{variable: "HOMEBREW_PREFIX"},
}

// certificates name the authorities that a network may need.
var certificates = []string{
	"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO",
}

// installationMarks are found beside the bin folder of an installation that needs all its files:
// a conda environment, a Python one, Go, a JDK and Codex.
var installationMarks = []string{"conda-meta", "pyvenv.cfg", "pkg/tool", "jmods", "codex-package.json"}

// showToolchains adds the programs on PATH, and what they need in order to run.
func (v *view) showToolchains(home string) {
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	for _, toolchain := range toolchainHomes {
		folder := os.Getenv(toolchain.variable)
		if folder == "" && toolchain.inHome != "" {
			folder = filepath.Join(home, toolchain.inHome)
		} else if folder == "" && toolchain.inData != "" {
			folder = filepath.Join(data, toolchain.inData)
		}
		v.showToolFolder(folder)
	}
	for _, variable := range certificates {
		v.showToolFolder(os.Getenv(variable))
	}
	for _, variable := range []string{"LD_LIBRARY_PATH", "PKG_CONFIG_PATH"} {
		for _, folder := range filepath.SplitList(os.Getenv(variable)) {
			v.showPackageOf(v.resolve(folder))
		}
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(folder) || v.holdsPrivate(folder) {
			continue
		}
		folder = v.resolve(folder)
		v.showPackageOf(folder)
		v.show(folder, readOnly)
		v.showInstallation(folder)
		for _, program := range linksIn(folder) {
			v.showProgram(program)
		}
	}
}

func (v *view) showToolFolder(folder string) {
	if folder != "" && !v.holdsPrivate(folder) {
		v.show(folder, readOnly)
	}
}

// showProgram adds a program, and the installation that it is part of.
func (v *view) showProgram(path string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return
	}
	path = v.resolve(path)
	v.showPackageOf(path)
	if !v.shows(path) {
		v.showInstallation(filepath.Dir(path))
		v.show(path, readOnly)
	}
}

// showInstallation adds what goes with a folder of programs. The folder above one called bin may be anything,
// such as a project, so it is shown whole only if it is plainly an installation.
func (v *view) showInstallation(programs string) {
	prefix := filepath.Dir(programs)
	if filepath.Base(programs) != "bin" || v.shows(prefix) {
		return
	}
	if slices.ContainsFunc(installationMarks, func(mark string) bool { return exists(filepath.Join(prefix, mark)) }) {
		v.showToolFolder(prefix)
	} else if !exists(filepath.Join(prefix, ".git")) {
		for _, name := range []string{"lib", "libexec", "include"} {
			v.showToolFolder(filepath.Join(prefix, name))
		}
	}
}
