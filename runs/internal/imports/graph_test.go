package imports

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestImportsAreFoundInEachLanguage(t *testing.T) {
	files := map[string]string{
		"go.mod": "module example.org/m\r\n",
		"main.go": "package main\nimport (\n\"fmt\"\nx " +
			"\"example.org/m/store\"\n\"example.org/more/store\"\n)",
		"store/a.go":       "pack",
		"web/package.json": "",
		"web/src/main.ts": "import a from './a.js'\nimport {\n b } from \"@/parts\"\nconst c = " +
			"require('../c'); import('vue')",
		"web/src/a.ts":            "export * from './App.vue'",
		"web/src/App.vue":         "",
		"web/src/parts/index.ts":  "",
		"web/c.cjs":               "",
		"web/node_modules/x/i.js": "",
		"app/__init__.py":         "",
		"app/cli.py":              "import os, app.db as db\r\nfrom . import (\n views,\n)\nfrom .db import open",
		"app/db.py":               "from app import VERSION",
		"app/views.py":            "",
		"src/lib.rs":              "pub mod net;\nmod util;",
		"src/net/mod.rs":          "mod tcp;\nuse crate::{util::clamp, Thing};",
		"src/net/tcp.rs":          "use super::super_fast;\nuse crate::util::clamp;",
		"src/util.rs":             "",
	}
	got := Scan(slices.Collect(maps.Keys(files)), func(name string) []byte { return []byte(files[name]) })
	want := Graph{
		"./":                     {"store/"},
		"store/":                 nil,
		"web/src/main.ts":        {"web/c.cjs", "web/src/a.ts", "web/src/parts/index.ts"},
		"web/src/a.ts":           {"web/src/App.vue"},
		"web/src/App.vue":        nil,
		"web/src/parts/index.ts": nil,
		"web/c.cjs":              nil,
		"app/__init__.py":        nil,
		"app/cli.py":             {"app/db.py", "app/views.py"},
		"app/db.py":              {"app/__init__.py"},
		"app/views.py":           nil,
		"src/lib.rs":             {"src/net/mod.rs", "src/util.rs"},
		"src/net/mod.rs":         {"src/net/tcp.rs", "src/util.rs"},
		"src/net/tcp.rs":         {"src/util.rs"},
		"src/util.rs":            nil,
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestHopsCountBothWaysFromThePlanAndTheChange(t *testing.T) {
	graph := Graph{"a.py": {"b.py"}, "b.py": nil, "c.py": {"b.py"}, "d.py": {"c.py"}, "alone.py": nil}
	var got []string
	for _, n := range graph.Around([]string{"new.py"}, []string{"a.py", "README.md"}) {
		got = append(got, fmt.Sprint(n.Path, " ", n.Hops, n.Planned, n.Changed))
	}
	want := []string{
		"a.py 0 false true", "new.py 0 true false", "b.py 1 false false",
		"c.py 2 false false", "d.py 3 false false", "alone.py -1 false false",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
