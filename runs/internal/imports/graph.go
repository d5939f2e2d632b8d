// Package imports finds what a repository's source imports from itself, without building it.
package imports

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
)

// Graph holds what each node imports. A node is a Go package's folder with a final slash, or a file.
type Graph map[string][]string

// isForeign reports whether a folder holds source that is not the project's own.
func isForeign(folder string) bool {
	return folder == "node_modules" || folder == "vendor" || folder == "testdata"
}

// nodeOf returns the node that a file belongs to, or "" if it is not source that we read.
func nodeOf(file string) string {
	extension := path.Ext(file)
	switch {
	case slices.ContainsFunc(strings.Split(file, "/"), isForeign):
		return ""
	case extension == ".go":
		return path.Dir(file) + "/"
	case extension == ".py" || extension == ".rs" || slices.Contains(scriptExtensions, extension):
		return file
	}
	return ""
}

// Scan reads the imports of some files.
func Scan(files []string, read func(file string) []byte) Graph {
	s := newScanner(files, read)
	graph := Graph{}
	for _, file := range files {
		node := nodeOf(file)
		if node == "" {
			continue
		}
		found := append(graph[node], s.importsOf(file)...)
		found = slices.DeleteFunc(found, func(target string) bool { return target == "" || target == node })
		slices.Sort(found)
		graph[node] = slices.Compact(found)
	}
	return graph
}

// Around returns every node, the nearest to the plan and the change first. It marks those that are planned
// or changed, and adds any of them that does not exist yet.
func (g Graph) Around(planned, changed []string) []wire.SourceNode {
	nodes := map[string]*wire.SourceNode{}
	neighbours := map[string][]string{}
	node := func(name string) *wire.SourceNode {
		if nodes[name] == nil {
			nodes[name] = &wire.SourceNode{Path: name, Imports: append([]string{}, g[name]...), Hops: -1}
		}
		return nodes[name]
	}
	for name, targets := range g {
		holdsIt := func(folder string) bool { return strings.HasPrefix(name, folder+"/") }
		node(name).Planned = slices.ContainsFunc(planned, holdsIt)
		for _, target := range targets {
			neighbours[name] = append(neighbours[name], target)
			neighbours[target] = append(neighbours[target], name)
		}
	}
	for _, file := range planned {
		if name := nodeOf(file); name != "" {
			node(name).Planned = true
		}
	}
	for _, file := range changed {
		if name := nodeOf(file); name != "" {
			node(name).Changed = true
		}
	}
	var next []*wire.SourceNode
	for _, n := range nodes {
		if n.Planned || n.Changed {
			n.Hops = 0
			next = append(next, n)
		}
	}
	for ; len(next) > 0; next = next[1:] {
		for _, name := range neighbours[next[0].Path] {
			if n := node(name); n.Hops < 0 {
				n.Hops = next[0].Hops + 1
				next = append(next, n)
			}
		}
	}
	var all []wire.SourceNode
	for _, name := range slices.Sorted(maps.Keys(nodes)) {
		all = append(all, *nodes[name])
	}
	// As an unsigned number, the -1 of a node that nothing leads to comes last.
	slices.SortStableFunc(all, func(a, b wire.SourceNode) int { return cmp.Compare(uint(a.Hops), uint(b.Hops)) })
	return all
}
