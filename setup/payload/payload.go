// Package payload keeps versions of the tools that Debian does not package.
//
// A root holds TOOL/VERSION, each with a manifest of hashes, and the links TOOL/current and TOOL/previous.
// A version appears whole or not at all, and nothing in it changes afterwards.
package payload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/login"
	"archipelago-terminal/internal/process/proc"
)

// Root is a folder of tools.
type Root string

// System holds the package's tools. dpkg does not own it, so a version outlives its package.
const System Root = "/var/lib/archipelago-terminal/payload"

const (
	current, previous = "current", "previous"
	undone            = "undone" // Links to the version that the last restore left.
	lockPatience      = 5 * time.Second
)

// Own returns this account's root.
func Own(dirs paths.Dirs) Root { return Root(filepath.Join(dirs.Data, "payload")) }

// Bin returns the folder of a tool's current programs.
func (r Root) Bin(tool string) string { return filepath.Join(string(r), tool, current, "bin") }

// Find returns the path of a program, given its name or path, or "". One that the owner installed comes before ours.
func Find(dirs paths.Dirs, program string) string {
	return FindOn(login.Path(), dirs, program)
}

// FindOn is Find with a PATH other than the login's.
func FindOn(searchPath string, dirs paths.Dirs, program string) string {
	home, _ := os.UserHomeDir()
	if rest, inHome := strings.CutPrefix(program, "~/"); inHome {
		program = filepath.Join(home, rest)
	}
	if strings.Contains(program, "/") {
		path, _ := exec.LookPath(program)
		return path
	}
	for _, dir := range append(filepath.SplitList(searchPath), Own(dirs).Bin(program), System.Bin(program)) {
		path, err := exec.LookPath(filepath.Join(dir, program))
		// A link to archy is our launcher, which is what is looking.
		target, _ := filepath.EvalSymlinks(path)
		if err == nil && filepath.IsAbs(path) && filepath.Base(target) != "archy" {
			return path
		}
	}
	return ""
}

// Holds reports whether a path that Find returned is ours.
func Holds(dirs paths.Dirs, path string) bool {
	dir, name := filepath.Dir(path), filepath.Base(path)
	return dir == Own(dirs).Bin(name) || dir == System.Bin(name)
}

// VersionOf returns the version of a path that Find returned, or "" if it is not ours.
func VersionOf(dirs paths.Dirs, path string) string {
	if !Holds(dirs, path) {
		return ""
	}
	version, _ := os.Readlink(filepath.Dir(filepath.Dir(path)))
	return version
}

// Tool is what a root holds of one tool.
type Tool struct {
	Name     string `json:"name"`
	Current  string `json:"current"`
	Previous string `json:"previous"`
	Root     Root   `json:"root"`
}

// Tools lists the tools that have a current version.
func (r Root) Tools() (tools []Tool) {
	entries, _ := os.ReadDir(string(r))
	for _, entry := range entries {
		if tool := r.tool(entry.Name()); tool.Current != "" {
			tools = append(tools, tool)
		}
	}
	return tools
}

func (r Root) tool(name string) Tool {
	tool := Tool{Name: name, Root: r}
	tool.Current, _ = os.Readlink(tool.path(current))
	tool.Previous, _ = os.Readlink(tool.path(previous))
	return tool
}

func (t Tool) path(version string) string { return filepath.Join(string(t.Root), t.Name, version) }

// Restore swaps a tool's current and previous versions, once the previous one has proved whole.
func (r Root) Restore(ctx context.Context, name string) error {
	if r.tool(name).Previous == "" {
		return wire.Errorf(wire.NotFound, "There is no previous version of %q in %s. "+
			"`archy payload status` lists what there is.", name, r)
	}
	return r.change(ctx, func(string) error {
		tool := r.tool(name)
		if err := verify(tool.path(previous), nil); err != nil {
			return err
		}
		if err := renameio.Symlink(tool.Current, tool.path(undone)); err != nil {
			return err
		}
		return tool.activate(tool.Previous)
	})
}

// change runs edit as the root's only writer, with an empty folder on the same disk.
func (r Root) change(ctx context.Context, edit func(staging string) error) error {
	if err := os.MkdirAll(string(r), 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(string(r), ".lock"))
	defer lock.Close()
	waiting, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if _, err := lock.TryLockContext(waiting, 50*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return wire.Errorf(wire.Busy, "Another program is changing %s. Try again when it has finished.", r)
	} else if err != nil {
		return err
	}
	staging := filepath.Join(string(r), ".staging")
	defer os.RemoveAll(staging)
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o755)); err != nil {
		return err
	}
	return edit(staging)
}

// activate makes a version current, and removes older ones that no process runs.
func (t Tool) activate(version string) error {
	if version == t.Current {
		return nil
	}
	if err := renameio.Symlink(version, t.path(current)); err != nil || t.Current == "" {
		return err
	}
	if err := renameio.Symlink(t.Current, t.path(previous)); err != nil {
		return err
	}
	entries, _ := os.ReadDir(t.path(""))
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != version && entry.Name() != t.Current && !inUse(t.path(entry.Name())) {
			_ = os.RemoveAll(t.path(entry.Name())) // The next change tries again.
		}
	}
	return nil
}

func inUse(dir string) bool {
	info, _ := os.Stat(filepath.Join(dir, "bin", filepath.Base(filepath.Dir(dir))))
	resolved, _ := filepath.EvalSymlinks(dir)
	return slices.ContainsFunc(proc.All(), func(p proc.Process) bool {
		link := fmt.Sprintf("/proc/%d/exe", p.PID)
		path, _ := os.Readlink(link)
		running, _ := os.Stat(link)
		return strings.HasPrefix(path, resolved+"/") || os.SameFile(info, running)
	})
}

// Adopt takes in the current versions of another root, by hard link where it can.
// A version that the owner has gone back from is not made current again.
func (r Root) Adopt(ctx context.Context, from Root) error {
	return r.change(ctx, func(staging string) error {
		for _, offered := range from.Tools() {
			tool, copied := r.tool(offered.Name), filepath.Join(staging, offered.Name)
			refused, _ := os.Readlink(tool.path(undone))
			if offered.Current == tool.Current || offered.Current == refused {
				continue
			}
			if exec.Command("cp", "--archive", "--link", offered.path(offered.Current), copied).Run() != nil {
				if err := os.RemoveAll(copied); err != nil {
					return err
				}
				if err := os.CopyFS(copied, os.DirFS(offered.path(offered.Current))); err != nil {
					return err
				}
			}
			if err := tool.place(copied, offered.Current); err != nil {
				return err
			}
		}
		return nil
	})
}
