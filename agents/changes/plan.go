package changes

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/git"
)

// plan works out what some edits make of the files as they are now. It changes none of them.
type plan struct {
	subject *subject
	dir     string
	present snapshot.Files
	wanted  map[string]snapshot.File

	merged   map[string]bool    // The files that keep later edits.
	kept     map[string]string  // Those that are left alone, and why.
	overlaps map[string]overlap // Those in which an edit cannot be made.
}

type overlap struct {
	reason   string
	expected snapshot.File
}

// plan applies edits in their order, except to the spared files, each of which comes with its reason.
// With ignored set, it also reaches files that the ignore rules now leave out.
func (s *subject) plan(dir string, edits []snapshot.Edit, spared map[string]string, ignored bool) (*plan, error) {
	var paths []string
	for _, edit := range edits {
		paths = append(paths, edit.Path)
	}
	present, err := s.store.Look(dir, paths, ignored)
	if err != nil {
		return nil, err
	}
	p := &plan{
		subject: s, dir: dir, present: present, wanted: map[string]snapshot.File{},
		merged: map[string]bool{}, kept: map[string]string{}, overlaps: map[string]overlap{},
	}
	maps.Copy(p.kept, spared)
	for _, edit := range edits {
		if err := p.add(edit); err != nil {
			return nil, err
		}
	}
	p.makeFolders()
	return p, p.clearFolders()
}

// at returns what a path will hold.
func (p *plan) at(file string) snapshot.File {
	if wanted, planned := p.wanted[file]; planned {
		return wanted
	}
	return p.present.At(file)
}

// leaves reports whether a path will not get its edit.
func (p *plan) leaves(file string) bool {
	_, overlaps := p.overlaps[file]
	return overlaps || p.kept[file] != ""
}

func (p *plan) add(edit snapshot.Edit) error {
	current := p.at(edit.Path)
	switch {
	case p.leaves(edit.Path):
		return nil
	case !edit.TouchesFile():
		if snapshot.Same(current, edit.Before) {
			p.wanted[edit.Path] = edit.After
		}
		return nil
	case !current.Covered():
		p.keep(edit.Path, uncovered(current))
		return nil
	case edit.Brought && current.Stored():
		p.keep(edit.Path, "It was moved here from a place that snapshots do not cover, and may be the only copy")
		return nil
	}

	result, reason, err := p.subject.resolve(current, edit)
	if reason != "" {
		p.overlap(edit.Path, reason, edit.Before)
		return nil
	}
	p.wanted[edit.Path] = result
	if !snapshot.Same(result, edit.After) {
		p.merged[edit.Path] = true
	}
	return err
}

func uncovered(f snapshot.File) string {
	switch f.Kind {
	case snapshot.Ignored:
		return "It is ignored now"
	case snapshot.Large:
		return "It is over " + words.Bytes(snapshot.MaxFileBytes) + " now"
	}
	return "It cannot be read"
}

func (p *plan) keep(file, reason string) {
	p.kept[file] = reason
	delete(p.wanted, file)
}

func (p *plan) overlap(file, reason string, expected snapshot.File) {
	p.overlaps[file] = overlap{reason: reason, expected: expected}
	delete(p.wanted, file)
}

// resolve makes an edit in a file that may have changed since. If the two overlap, it says how.
func (s *subject) resolve(current snapshot.File, edit snapshot.Edit) (snapshot.File, string, error) {
	from, to := edit.Before, edit.After
	switch {
	case snapshot.Same(current, to):
		return current, "", nil
	case snapshot.Same(current, from):
		return to, "", nil
	case current.Kind == snapshot.Absent:
		return current, "It has been deleted or moved since.", nil
	case from.Kind == snapshot.Absent:
		return current, "Something else has been put in its place since.", nil
	case current.Kind != from.Kind:
		return current, "It has been replaced since.", nil
	case current.Kind != snapshot.Regular || to.Kind != snapshot.Regular:
		return current, "It has been edited since.", nil
	}

	result := current
	if current.Perm == from.Perm {
		result.Perm = to.Perm
	}
	merged, err := s.merge(current.ID, from.ID, to.ID)
	if errors.Is(err, git.ErrConflict) {
		return current, "The same part of it has been edited since.", nil
	}
	if err != nil {
		return current, "", err
	}
	if len(merged) > snapshot.MaxFileBytes {
		return current, "It has grown too large since.", nil
	}
	result.Size = int64(len(merged))
	result.ID, err = s.store.Put(merged)
	return result, "", err
}

func (s *subject) merge(current, from, to snapshot.ID) ([]byte, error) {
	switch {
	case current == from:
		return s.store.Get(to)
	case current == to || from == to:
		return s.store.Get(current)
	}
	var texts [3][]byte
	for i, id := range []snapshot.ID{current, from, to} {
		text, err := s.store.Get(id)
		if err != nil {
			return nil, err
		}
		texts[i] = text
	}
	return s.store.Merge(texts[0], texts[1], texts[2])
}

// makeFolders gives all that is to be written the folders above it. A file or a link in their place is an overlap.
func (p *plan) makeFolders() {
	for _, file := range slices.Sorted(maps.Keys(p.wanted)) {
		wanted := p.wanted[file]
		if wanted.Kind == snapshot.Absent {
			continue
		}
		obstacle := p.obstacleAbove(file)
		switch {
		case obstacle == "":
			for above := path.Dir(file); above != "."; above = path.Dir(above) {
				if p.at(above).Kind == snapshot.Absent {
					p.wanted[above] = snapshot.File{Kind: snapshot.Folder}
				}
			}
		case wanted.Kind == snapshot.Folder:
			delete(p.wanted, file)
		default:
			p.overlap(file, fmt.Sprintf("%s is no longer a folder.", obstacle), p.present.At(file))
		}
	}
}

func (p *plan) obstacleAbove(file string) string {
	for above := path.Dir(file); above != "."; above = path.Dir(above) {
		if kind := p.at(above).Kind; kind != snapshot.Absent && kind != snapshot.Folder {
			return above
		}
	}
	return ""
}

// clearFolders lets a folder go only if all that is in it goes too.
func (p *plan) clearFolders() error {
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(p.wanted))) {
		present := p.present.At(folder)
		if present.Kind != snapshot.Folder || p.wanted[folder].Kind == snapshot.Folder {
			continue
		}
		children, err := os.ReadDir(filepath.Join(p.dir, folder))
		if err != nil {
			return err
		}
		stays := func(child os.DirEntry) bool {
			wanted, planned := p.wanted[path.Join(folder, child.Name())]
			return !planned || wanted.Kind != snapshot.Absent
		}
		switch {
		case !slices.ContainsFunc(children, stays):
		case p.wanted[folder].Kind == snapshot.Absent:
			delete(p.wanted, folder)
		default:
			p.overlap(folder, "A folder is in its place, and holds other files.", present)
		}
	}
	return nil
}

// putBeside has a file written under a free name, as near as can be to a path that it cannot have.
func (p *plan) putBeside(file string, contents snapshot.File) string {
	folder := path.Dir(file)
	for folder != "." && (p.present.At(folder).Kind != snapshot.Folder || p.at(folder).Kind != snapshot.Folder) {
		folder = path.Dir(folder)
	}
	const longestName = 200
	name := path.Base(file)
	stem := path.Join(folder, name[:min(len(name), longestName)]+".redo")
	free := stem
	for n := 2; ; n++ {
		_, planned := p.wanted[free]
		if _, err := os.Lstat(filepath.Join(p.dir, free)); err != nil && !planned {
			break
		}
		free = fmt.Sprintf("%s-%d", stem, n)
	}
	p.wanted[free] = contents
	return free
}

// steps returns the edits that carry the plan out, in the order of their paths.
func (p *plan) steps() (steps []snapshot.Edit) {
	for _, file := range slices.Sorted(maps.Keys(p.wanted)) {
		present := p.present.At(file)
		if !snapshot.Same(present, p.wanted[file]) {
			steps = append(steps, snapshot.Edit{Path: file, Before: present, After: p.wanted[file]})
		}
	}
	return steps
}
