package runs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/internal/imports"
	"archipelago-terminal/runs/ledger"
)

// nearHops is how far from the change the usual view reaches.
const nearHops = 2

// receipt is a scan, and the tree that it was of.
type receipt struct {
	Tree      string
	ScannedAt time.Time
	Graph     imports.Graph
}

// Graph returns the source around a run's change. It scans when asked to or after a checkpoint, and otherwise says if the last scan is stale.
func (e *Engine) Graph(ref string, rescan, whole bool) (graph wire.SourceGraph, _ error) {
	r, err := e.load(ref)
	if err != nil {
		return graph, err
	}
	tree, err := r.look()
	if err != nil {
		return graph, err
	}
	var scan receipt
	file := filepath.Join(r.dir, "graph.json")
	text, _ := os.ReadFile(file)
	if json.Unmarshal(text, &scan) != nil || rescan || len(r.Checkpoints) > 0 && r.Checkpoints[len(r.Checkpoints)-1].SealedAt.After(scan.ScannedAt) {
		files, err := r.worktree().Files(tree)
		if err != nil {
			return graph, err
		}
		scan = receipt{tree, time.Now().UTC(), imports.Scan(files, func(name string) []byte {
			text, _ := attempt.ReadInside(r.Charter.Worktree, name) // One that cannot be read imports nothing.
			return text
		})}
		text, _ = json.Marshal(scan) // It is plain.
		if err := renameio.WriteFile(file, text, 0o600, renameio.WithTempDir(r.dir)); err != nil {
			return graph, err
		}
	}
	changed, err := r.worktree().Changed(r.Base.Tree, tree)
	planned := r.Charter.Scope
	if len(r.Tasks) > 0 || planned[0] == ledger.Everything { // All of a repository is no plan.
		planned = nil
	}
	for _, task := range r.Tasks {
		planned = append(planned, task.Paths...)
	}
	all := scan.Graph.Around(planned, changed)
	graph = wire.SourceGraph{Nodes: []wire.SourceNode{}, ScannedAt: scan.ScannedAt, Stale: scan.Tree != tree, Total: len(all)}
	for _, node := range all {
		if whole || node.Hops >= 0 && node.Hops <= nearHops {
			graph.Nodes = append(graph.Nodes, node)
		}
	}
	return graph, err
}
