package catalog

import (
	"bytes"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed pins.toml
var pinsFile []byte

// Pins are the versions that setup installs.
type Pins struct {
	Downloads  []Download  `toml:"download"`
	Toolchains []Toolchain `toml:"toolchain"`
}

// Download is a tool that comes as a gzipped tar, and is run as bin/Name.
type Download struct {
	Name, Version string
	Into          string           // The folder that the files go to, where the archive has no bin of its own.
	LeaveOut      string           `toml:"leave_out"`
	Builds        map[string]Build // By Go's name for the architecture.
}

// Build is a download for one architecture. It has either a URL or an npm package.
type Build struct {
	URL, NPM  string
	Hash      string // sha256-HEX, or sha512-BASE64 as npm writes it.
	Folder    string // The part of the archive to keep.
	Megabytes int    // 0 if unknown.
}

// Toolchain is a language's tools, and a program that proves them.
type Toolchain struct {
	Name, Title  string
	Tools        []string // As mise names them, each with its version.
	Megabytes    int      // On disk; 0 if unknown.
	File, Sample string
	Commands     [][]string // The last one prints 42.
}

var plainName = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z._+-]*$`)

// ShippedPins returns the pins that come with the product.
func ShippedPins() (Pins, error) { return shippedPins() }

var shippedPins = sync.OnceValues(func() (Pins, error) {
	var pins Pins
	err := toml.NewDecoder(bytes.NewReader(pinsFile)).DisallowUnknownFields().Decode(&pins)
	return pins, err
})

// With returns the pins, with each of own in place of the one that has its name.
func (p Pins) With(own Pins) Pins {
	return Pins{
		Downloads:  replace(p.Downloads, own.Downloads, func(d Download) string { return d.Name }),
		Toolchains: replace(p.Toolchains, own.Toolchains, func(t Toolchain) string { return t.Name }),
	}
}

// Check says what a download lacks.
func (d Download) Check() error {
	if !plainName.MatchString(d.Name) || !plainName.MatchString(d.Version) {
		return fmt.Errorf("the download %q needs a name and a version of letters, digits and dots", d.Name)
	}
	return nil
}

// Check says what a toolchain lacks.
func (t Toolchain) Check() error {
	unpinned := func(tool string) bool { return strings.LastIndex(tool, "@") < 1 }
	empty := func(argv []string) bool { return len(argv) == 0 }
	switch {
	case !plainName.MatchString(t.Name) || !plainName.MatchString(t.File) || t.Title == "":
		return fmt.Errorf("the toolchain %q needs a plain name and file, and a title", t.Name)
	case len(t.Tools) == 0 || slices.ContainsFunc(t.Tools, unpinned):
		return fmt.Errorf("the toolchain %q needs tools, each written TOOL@VERSION", t.Name)
	case len(t.Commands) == 0 || slices.ContainsFunc(t.Commands, empty):
		return fmt.Errorf("the toolchain %q needs commands", t.Name)
	}
	return nil
}

func replace[T any](all, own []T, name func(T) string) []T {
	all = slices.Clone(all)
	for _, entry := range own {
		if i := slices.IndexFunc(all, func(other T) bool { return name(other) == name(entry) }); i >= 0 {
			all[i] = entry
		} else {
			all = append(all, entry)
		}
	}
	return all
}

// Download returns the download of that name.
func (p Pins) Download(name string) (Download, bool) {
	if i := slices.IndexFunc(p.Downloads, func(d Download) bool { return d.Name == name }); i >= 0 {
		return p.Downloads[i], true
	}
	return Download{}, false
}
