package runs

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/config"
	"archipelago-terminal/internal/files/tree"
	"archipelago-terminal/runs/sandbox"
	"archipelago-terminal/setup/payload"
)

// A repository has one cache for each kind of user. No agent can then tamper with what a check builds from,
// and nothing that a confined program wrote is ever run unconfined.
const (
	agentsCache     = "agents"
	checksCache     = "checks"
	unconfinedCache = "unconfined"
)

// cacheLife is how long pruning leaves a cache that no job has used.
const cacheLife = 30 * 24 * time.Hour

// probe refuses a run that would have to be confined where that cannot work.
func probe(unconfined bool) error {
	if unconfined {
		return nil
	}
	if err := sandbox.Probe(context.Background()); err != nil {
		return wire.Errorf(wire.Unavailable, "A run cannot be confined on this machine: %v. Mend that, or pass "+
			"--unconfined to let its agents and checks reach all of this account's files and sign-ins.", err)
	}
	return nil
}

// policy returns what a run's programs may reach from a checkout.
func (e *Engine) policy(r *run, checkout, cacheName string) (*sandbox.Policy, error) {
	cache, err := e.cache(r, cacheName)
	if err != nil {
		return nil, err
	}
	repository, err := r.repository().CommonDir()
	if err != nil {
		return nil, err
	}
	loaded, _ := config.Load(e.Dirs) // While the file is broken, its last good values apply.
	return &sandbox.Policy{
		Worktree:   checkout,
		Repository: repository,
		Cache:      cache,
		Readable:   append([]string{string(payload.System), string(payload.Own(e.Dirs))}, loaded.Runs.Readable...),
		Writable:   loaded.Runs.Writable,
		Hidden: []string{
			e.Dirs.Config, e.Dirs.State, e.Dirs.Runtime,
			e.Dirs.Accounts(), e.Dirs.Worktrees(), e.Dirs.Caches(), r.Workspace,
		},
		Variables: loaded.Runs.Variables,
	}, nil
}

// cacheFolder returns the folder, under caches, that holds those of one repository.
func cacheFolder(caches, workspace string) string {
	digest := sha256.Sum256([]byte(workspace))
	return filepath.Join(caches, fmt.Sprintf("%.40s-%x", filepath.Base(workspace), digest[:6]))
}

// cache makes one of the caches of a run's repository, and marks it as used now.
func (e *Engine) cache(r *run, name string) (string, error) {
	folder := cacheFolder(e.Dirs.Caches(), r.Workspace)
	cache := filepath.Join(folder, name)
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", err
	}
	return cache, os.Chtimes(folder, time.Now(), time.Now())
}

// pruneCaches removes the caches of repositories that have had no job for cacheLife.
func (e *Engine) pruneCaches() error {
	folders, _ := os.ReadDir(e.Dirs.Caches()) // There may be none yet.
	for _, folder := range folders {
		if info, err := folder.Info(); err != nil || time.Since(info.ModTime()) < cacheLife {
			continue
		}
		if err := tree.Remove(filepath.Join(e.Dirs.Caches(), folder.Name())); err != nil {
			return err
		}
	}
	return nil
}
