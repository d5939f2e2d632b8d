package runs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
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

// Graph returns the source around a run's change. It scans when asked to or after a checkpoint, and
// otherwise says if the last scan is stale.
func (e *Engine) Graph(ref string, rescan, whole bool) (graph wire.SourceGraph, _ error) {
	r, err := e.read(ref)
	if err != nil {
		return graph, err
	}
	var all []wire.SourceNode
	err = r.look(func(repository git.Repository, tree string) error {
		scan, err := r.scan(repository, tree, rescan)
		if err != nil {
			return err
		}
		changed, err := repository.Changed(r.Base.Tree, tree)
		all = scan.Graph.Around(r.planned(), changed)
		graph = wire.SourceGraph{
			Nodes: []wire.SourceNode{}, ScannedAt: scan.ScannedAt, Stale: scan.Tree != tree,
			Total: len(all),
		}
		return err
	})
	for _, node := range all {
		if whole || node.Hops >= 0 && node.Hops <= nearHops {
			graph.Nodes = append(graph.Nodes, node)
		}
	}
	return graph, err
}

// scan returns the last scan, or a new one if that is wanted or a checkpoint has come since.
func (r *run) scan(repository git.Repository, tree string, rescan bool) (receipt, error) {
	var last receipt
	file := filepath.Join(r.dir, "graph.json")
	text, _ := os.ReadFile(file) // There may be none.
	readable := json.Unmarshal(text, &last) == nil
	sealedSince := len(r.Checkpoints) > 0 && r.Checkpoints[len(r.Checkpoints)-1].SealedAt.After(last.ScannedAt)
	if readable && !rescan && !sealedSince {
		return last, nil
	}
	files, err := repository.Files(tree)
	if err != nil {
		return last, err
	}
	graph := imports.Scan(files, func(name string) []byte {
		text, _ := attempt.ReadInside(r.Charter.Worktree, name) // One that cannot be read imports nothing.
		return text
	})
	scan := receipt{Tree: tree, ScannedAt: time.Now().UTC(), Graph: graph}
	text, _ = json.Marshal(scan) // It is plain.
	return scan, writeFile(file, text, 0o600)
}

// planned returns the paths that the run means to write. All of a repository is no plan.
func (r *run) planned() []string {
	if len(r.Tasks) == 0 && r.Charter.Scope[0] != ledger.Everything {
		return r.Charter.Scope
	}
	var paths []string
	for _, task := range r.Tasks {
		paths = append(paths, task.Paths...)
	}
	return paths
}
