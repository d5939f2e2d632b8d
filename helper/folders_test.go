package helper

import (
	"os"
	"path/filepath"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestFoldersAreListedAndMade(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	c, ctx := home.Client(), t.Context()
	for _, name := range []string{"Zoo", ".hidden", "-a $(b); 🏝️"} {
		made, err := c.MakeFolder(ctx, "~", name)
		check(t, err)
		same(t, made, wire.Folder{Path: home.Dir + "/" + name, Parent: home.Dir, Children: []string{}})
	}
	check(t, os.Symlink("Zoo", filepath.Join(home.Dir, "link")))
	check(t, os.Symlink("absent", filepath.Join(home.Dir, "broken")))
	refused := map[string]wire.Kind{
		"Zoo":  wire.Conflict,
		"":     wire.Invalid,
		"..":   wire.Invalid,
		"a/b":  wire.Invalid,
		"a\nb": wire.Invalid,
	}
	for name, want := range refused {
		_, err := c.MakeFolder(ctx, "~", name)
		same(t, wire.KindOf(err), want)
	}
	folder, err := c.Folder(ctx, "")
	check(t, err)
	children := []string{"-a $(b); 🏝️", "link", "Zoo"}
	same(t, folder, wire.Folder{Path: home.Dir, Parent: filepath.Dir(home.Dir), Children: children})
	_, err = c.Folder(ctx, "~/absent")
	same(t, wire.KindOf(err), wire.NotFound)
}

func TestTheNodeIsDescribedBeforeItHasAWorkspace(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	node, err := home.Client().Node(t.Context())
	check(t, err)
	hostname, _ := os.Hostname()
	same(t, []any{node.Name, node.Workspace, node.SessionLimit}, []any{hostname, home.Dir + "/Work", 8})
	same(t, *node.DiskTotal > *node.DiskFree && *node.MemoryTotal > *node.MemoryAvailable, true)
}
