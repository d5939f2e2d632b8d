package sandbox

import (
	"path/filepath"
	"slices"
	"testing"
)

// AddSystem has the folders usr, usr/src and opt under root count as the machine's, until the test ends.
func AddSystem(t *testing.T, root string) {
	before := machine
	t.Cleanup(func() { machine = before })
	machine.mixed = append(slices.Clone(machine.mixed), filepath.Join(root, "usr"))
	machine.sources = append(slices.Clone(machine.sources), filepath.Join(root, "usr", "src"))
	machine.packages = filepath.Join(root, "opt")
}
