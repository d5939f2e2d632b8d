package skills

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/manifest"
	"archipelago-terminal/assets/webkit"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tree"
	"archipelago-terminal/setup/payload"
)

// The states of a link.
const current, missing, mismatch, modified, override = "current", "missing", "mismatch", "modified", "override"

// Shelf is one account's skills.
type Shelf struct {
	root   string
	places []place
}

// place is where an agent looks. A skill of the same name among its rivals would be listed twice.
type place struct {
	agent, folder string
	rivals        []string
}

// For returns this account's shelf.
func For(dirs paths.Dirs) Shelf {
	shelf := Shelf{root: filepath.Join(dirs.Data, "skills")}
	for _, agent := range agents.BuiltIn() {
		folder, rivals := agent.SkillFolders()
		_, err := os.Stat(folder)
		if agent.Offered || err == nil || payload.Find(dirs, agent.Program) != "" {
			shelf.places = append(shelf.places, place{agent.Name, folder, rivals})
		}
	}
	return shelf
}

func (s Shelf) declinedMark() string { return filepath.Join(s.root, "declined") }

// ours returns the version that a path links to, or "" if it is not a link of ours.
func (s Shelf) ours(path string) string {
	target, _ := os.Readlink(path)
	inside, found := strings.CutPrefix(target, s.root+"/")
	if version, _, _ := strings.Cut(inside, "/"); found {
		return version
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// intact reports whether the present version's folder holds just what it should.
func (s Shelf) intact() bool {
	files, version := bundle()
	found, err := tree.Read(os.DirFS(filepath.Join(s.root, version)), ".")
	found["VERSION"] = files["VERSION"] // It names the build that wrote it.
	return err == nil && maps.EqualFunc(found, files, slices.Equal)
}

// Status says what each agent finds.
func (s Shelf) Status() wire.Skills {
	_, version := bundle()
	status := wire.Skills{
		Version: version, Archipelago: release, Manifest: manifest.Revision, Kit: webkit.Version(),
		Declined: exists(s.declinedMark()),
	}
	intact := s.intact()
	for _, at := range s.places {
		for _, name := range Names {
			link := wire.SkillLink{Skill: name, Agent: at.agent, Path: filepath.Join(at.folder, name)}
			link.Version = s.ours(link.Path)
			rival := slices.IndexFunc(at.rivals, func(folder string) bool {
				return exists(filepath.Join(folder, name))
			})
			switch {
			case rival >= 0:
				link.State, link.Version, link.Path = override, "", filepath.Join(at.rivals[rival], name)
			case link.Version == "" && exists(link.Path):
				link.State = override
			case link.Version == "":
				link.State = missing
			case link.Version != version:
				link.State = mismatch
			case intact:
				link.State = current
			default:
				link.State = modified
			}
			status.Links = append(status.Links, link)
		}
	}
	return status
}

// Install links the present version wherever the owner has no skill of that name.
func (s Shelf) Install() error {
	if err := os.Remove(s.declinedMark()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return s.link(missing, mismatch, modified)
}

// Offer is for something that needs the skills. It respects a removal, and leaves edited files alone.
func (s Shelf) Offer() error {
	if exists(s.declinedMark()) {
		return nil
	}
	return s.link(missing, mismatch)
}

// Refresh moves the links that there are to the present version, as after an upgrade.
func (s Shelf) Refresh() error {
	if !exists(s.root) {
		return nil
	}
	return s.link(mismatch)
}

func (s Shelf) link(states ...string) error {
	files, version := bundle()
	folder := filepath.Join(s.root, version)
	links := slices.DeleteFunc(s.Status().Links, func(l wire.SkillLink) bool {
		return !slices.Contains(states, l.State)
	})
	if slices.Contains(states, modified) && exists(folder) && !s.intact() {
		// Somebody's edits are kept, beside it.
		aside, err := os.MkdirTemp(s.root, version+"-edited-")
		if err := errors.Join(err, os.Remove(aside), os.Rename(folder, aside)); err != nil {
			return err
		}
	}
	if len(links) > 0 && !exists(folder) {
		if err := files.Create(folder, makeReadOnly); err != nil {
			return err
		}
	}
	for _, l := range links {
		if err := os.MkdirAll(filepath.Dir(l.Path), 0o755); err != nil {
			return err
		}
		if err := renameio.Symlink(filepath.Join(folder, l.Skill), l.Path); err != nil {
			return err
		}
	}
	return s.unlink(func(at place, name string) bool {
		return slices.ContainsFunc(at.rivals, func(folder string) bool { return exists(filepath.Join(folder, name)) })
	})
}

func makeReadOnly(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.Chmod(path, 0o555)
		}
		return os.Chmod(path, 0o444)
	})
}

func (s Shelf) unlink(chosen func(place, string) bool) (err error) {
	for _, at := range s.places {
		for _, name := range Names {
			if path := filepath.Join(at.folder, name); s.ours(path) != "" && chosen(at, name) {
				err = errors.Join(err, os.Remove(path))
			}
		}
	}
	return err
}

// Remove takes our links away, and records that the owner does not want them.
func (s Shelf) Remove() error {
	// The links go even if the owner's no cannot be recorded.
	recorded := os.MkdirAll(s.root, 0o755)
	if recorded == nil {
		recorded = os.WriteFile(s.declinedMark(), nil, 0o600)
	}
	return errors.Join(recorded, s.unlink(func(place, string) bool { return true }))
}
