package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// checkoutDepth is how far below a system folder a project is looked for, as in /usr/share/nginx/html.
const checkoutDepth = 3

// system describes the folders that belong to the machine.
type system struct {
	shown   []string // Every confined program may read these,
	mixed   []string // and these, apart from the Git checkouts that people keep in them.
	sources []string // Parts of those which are meant for source code.
	secrets []string // Parts that a privileged account could read.
	// packages has a folder for each add-on package or project. Only those that provide a toolchain are shown.
	packages string
}

var machine = system{
	shown: []string{
		"/bin", "/sbin", "/lib", "/lib32", "/lib64", "/sys", "/nix/store",
		"/etc/resolv.conf", // It is often a link into /run.
	},
	mixed:    []string{"/usr", "/etc"},
	sources:  []string{"/usr/src", "/usr/local/src"},
	secrets:  []string{"/etc/archipelago", "/etc/ssh", "/etc/ssl/private"},
	packages: "/opt",
}

// showSystem adds the machine's own files, without the projects that lie among them.
func (v *view) showSystem() {
	for _, path := range slices.Concat(machine.mixed, machine.shown) {
		v.show(path, readOnly)
	}
	for _, folder := range machine.sources {
		v.hide(folder)
	}
	for _, folder := range machine.mixed {
		v.hide(filepath.Join(folder, ".git")) // The history of /etc, as etckeeper records it.
		v.hideCheckouts(folder, checkoutDepth)
	}
}

// hideCheckouts covers the Git checkouts that lie at most depth levels below a folder.
func (v *view) hideCheckouts(folder string, depth int) {
	entries, _ := os.ReadDir(folder) // A confined program could not list it either.
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		inner := filepath.Join(folder, entry.Name())
		if isCheckout(inner) {
			v.hide(inner)
		} else if depth > 1 {
			v.hideCheckouts(inner, depth-1)
		}
	}
}

func isCheckout(folder string) bool { return exists(filepath.Join(folder, ".git")) }

// showPackageOf adds the whole add-on package that a toolchain's file or folder belongs to, unless that is a
// checkout. The path must have no link in it.
func (v *view) showPackageOf(path string) {
	rest, found := strings.CutPrefix(path, machine.packages+"/")
	if !found {
		return
	}
	name, _, _ := strings.Cut(rest, "/")
	folder := filepath.Join(machine.packages, name)
	if v.shows(folder) || isCheckout(folder) || v.holdsPrivate(folder) {
		return
	}
	v.show(folder, readOnly)
	v.hideCheckouts(folder, checkoutDepth-1)
}
