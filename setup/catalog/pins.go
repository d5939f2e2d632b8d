package catalog

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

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

// ReadPins returns the shipped pins, with those of the owner's file, which need not exist, in their place.
func ReadPins(ownersFile string) (Pins, error) {
	shipped, err := parsePins(pinsFile)
	if err != nil {
		return shipped, err
	}
	text, err := os.ReadFile(ownersFile)
	if errors.Is(err, fs.ErrNotExist) {
		return shipped, nil
	}
	var own Pins
	if err == nil {
		own, err = parsePins(bytes.TrimPrefix(text, []byte("\uFEFF")))
	}
	if err != nil {
		return shipped, fmt.Errorf("%s: %w; mend or remove the file", ownersFile, err)
	}
	return Pins{
		replace(shipped.Downloads, own.Downloads, func(d Download) string { return d.Name }),
		replace(shipped.Toolchains, own.Toolchains, func(t Toolchain) string { return t.Name }),
	}, nil
}

func parsePins(text []byte) (pins Pins, err error) {
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&pins)
	if syntax, located := errors.AsType[*toml.DecodeError](err); located {
		line, _ := syntax.Position()
		return pins, fmt.Errorf("line %d: %w", line, syntax)
	}
	for _, d := range pins.Downloads {
		if !plainName.MatchString(d.Name) || !plainName.MatchString(d.Version) {
			return pins, fmt.Errorf("the download %q needs a name and a version of letters, digits and dots", d.Name)
		}
	}
	for _, t := range pins.Toolchains {
		unpinned := len(t.Tools) == 0 || slices.ContainsFunc(t.Tools, func(tool string) bool { return strings.LastIndex(tool, "@") < 1 })
		idle := len(t.Commands) == 0 || slices.ContainsFunc(t.Commands, func(argv []string) bool { return len(argv) == 0 })
		if !plainName.MatchString(t.Name) || !plainName.MatchString(t.File) || t.Title == "" || unpinned || idle {
			return pins, fmt.Errorf("the toolchain %q needs a plain name and file, a title, tools written TOOL@VERSION, and commands", t.Name)
		}
	}
	return pins, err
}

func replace[T any](all, own []T, name func(T) string) []T {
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
