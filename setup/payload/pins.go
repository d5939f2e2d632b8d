package payload

import (
	"fmt"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tomlfile"
)

// LoadPins returns the shipped pins, with the owner's in their place. If the owner's file has a
// mistake and was never good, the error is tomlfile.Unusable, so that no unwanted version is installed.
func LoadPins(dirs paths.Dirs) (catalog.Pins, error) {
	file := tomlfile.File{Path: dirs.PinsFile(), Copies: dirs.LastGood(), NoDefaults: true}
	return tomlfile.Load(file, parsePins)
}

// ReadPins checks a file of pins, which need not exist, without putting it in force.
func ReadPins(path string) (catalog.Pins, error) { return tomlfile.Read(path, parsePins) }

func parsePins(text []byte) (catalog.Pins, error) {
	shipped, err := catalog.ShippedPins()
	if err != nil {
		return shipped, err
	}
	var own catalog.Pins
	if err := tomlfile.Decode(text, &own); err != nil {
		return shipped, err
	}
	for i, download := range own.Downloads {
		if err := download.Check(); err != nil {
			return shipped, tomlfile.At(fmt.Sprint("download.", i), "%v", err)
		}
	}
	for i, toolchain := range own.Toolchains {
		if err := toolchain.Check(); err != nil {
			return shipped, tomlfile.At(fmt.Sprint("toolchain.", i), "%v", err)
		}
	}
	return shipped.With(own), nil
}
