package imports

import (
	"slices"
	"testing"
)

func FuzzScan(f *testing.F) {
	f.Add("module m\npackage p\nimport \"m/lib\"")
	f.Add("import a from './b.js'; require('@/b'); import('../web/src')")
	f.Add("from . import (b, c as d)\nfrom ..py.b import x\nimport py.b")
	f.Add("pub(crate) mod b;\nuse crate::{b::X, self}; use super::b; self::b")
	files := []string{
		"go.mod", "main.go", "lib/a.go", "web/package.json", "web/src/index.ts", "web/src/b.ts",
		"py/__init__.py", "py/b.py", "src/lib.rs", "src/b.rs",
	}
	f.Fuzz(func(t *testing.T, source string) {
		graph := Scan(files, func(string) []byte { return []byte(source) })
		for node, targets := range graph {
			isWrong := func(target string) bool {
				_, known := graph[target]
				return !known || target == node
			}
			if slices.ContainsFunc(targets, isWrong) {
				t.Errorf("%s imports %q, which are not all other nodes", node, targets)
			}
		}
	})
}
