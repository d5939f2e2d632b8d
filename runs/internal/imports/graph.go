// Package imports finds what a repository's source imports from itself, without building it.
package imports

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"archipelago-terminal/helper/wire"
)

// Graph holds what each node imports. A node is a Go package's folder with a final slash, or a file.
type Graph map[string][]string

// nodeOf returns the node that a file belongs to, or "" if it is not source that we read.
func nodeOf(file string) string {
	switch extension := path.Ext(file); {
	case slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return part == "node_modules" || part == "vendor" || part == "testdata" }):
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
	s, graph := newScanner(files, read), Graph{}
	for _, file := range files {
		if node := nodeOf(file); node != "" {
			found := slices.DeleteFunc(append(graph[node], s.importsOf(file)...), func(target string) bool { return target == "" || target == node })
			slices.Sort(found)
			graph[node] = slices.Compact(found)
		}
	}
	return graph
}

// Around marks the nodes that are planned or changed, with those that do not exist, and returns all, the nearest to them first.
func (g Graph) Around(planned, changed []string) []wire.SourceNode {
	nodes, neighbours := map[string]*wire.SourceNode{}, map[string][]string{}
	node := func(name string) *wire.SourceNode {
		if nodes[name] == nil {
			nodes[name] = &wire.SourceNode{Path: name, Imports: append([]string{}, g[name]...), Hops: -1}
		}
		return nodes[name]
	}
	for name, targets := range g {
		node(name).Planned = slices.ContainsFunc(planned, func(folder string) bool { return strings.HasPrefix(name, folder+"/") })
		for _, target := range targets {
			neighbours[name], neighbours[target] = append(neighbours[name], target), append(neighbours[target], name)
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
			n.Hops, next = 0, append(next, n)
		}
	}
	for ; len(next) > 0; next = next[1:] {
		for _, name := range neighbours[next[0].Path] {
			if n := node(name); n.Hops < 0 {
				n.Hops, next = next[0].Hops+1, append(next, n)
			}
		}
	}
	var all []wire.SourceNode
	for _, name := range slices.Sorted(maps.Keys(nodes)) {
		all = append(all, *nodes[name])
	}
	slices.SortStableFunc(all, func(a, b wire.SourceNode) int { return cmp.Compare(uint(a.Hops), uint(b.Hops)) })
	return all
}
