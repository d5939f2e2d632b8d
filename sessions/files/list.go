package files

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"archipelago-terminal/api/wire"
)

const (
	// maxEntries bounds the names of one folder that are held and sorted.
	maxEntries = 200_000
	readBatch  = 4096
)

// entry is what sorting needs. Only the entries of the page are examined further.
type entry struct {
	name     string
	folded   string // The name in lower case.
	isFolder bool
}

// List returns a page of a folder.
func (w *Workspace) List(request wire.FilesRequest) (wire.FileList, error) {
	local, err := w.local(request.Path)
	if err != nil {
		return wire.FileList{}, err
	}
	entries, err := w.entries(local, strings.ToLower(request.Search))
	if err != nil {
		return wire.FileList{}, err
	}
	slices.SortFunc(entries, compareEntries)

	list := wire.FileList{Files: []wire.File{}, Total: len(entries)}
	if local != "." {
		list.Path = local
	}
	page := entries[min(max(request.From, 0), len(entries)):]
	for _, e := range page[:min(len(page), wire.MaxFilesPage)] {
		list.Files = append(list.Files, w.examine(filepath.Join(local, e.name)))
	}
	return list, nil
}

func (w *Workspace) entries(local, search string) ([]entry, error) {
	folder, err := w.openFolder(local)
	if err != nil {
		return nil, err
	}
	defer folder.Close()

	var entries []entry
	for len(entries) <= maxEntries {
		batch, err := folder.ReadDir(readBatch)
		if errors.Is(err, io.EOF) {
			return entries, nil
		}
		if err != nil {
			return nil, explain(local, err)
		}
		for _, found := range batch {
			folded := strings.ToLower(found.Name())
			if strings.Contains(folded, search) {
				entries = append(entries, entry{found.Name(), folded, w.isFolder(local, found)})
			}
		}
	}
	return nil, wire.Errorf(wire.Limit, "The folder has more than %d entries. Search it by name.", maxEntries)
}

func (w *Workspace) isFolder(parent string, found os.DirEntry) bool {
	if found.Type() != fs.ModeSymlink {
		return found.IsDir()
	}
	return w.examine(filepath.Join(parent, found.Name())).Kind == wire.FolderEntry
}

func compareEntries(a, b entry) int {
	switch {
	case a.isFolder && !b.isFolder:
		return -1
	case b.isFolder && !a.isFolder:
		return 1
	}
	return cmp.Or(strings.Compare(a.folded, b.folded), strings.Compare(a.name, b.name))
}

// examine describes an entry, or says why it cannot be opened.
func (w *Workspace) examine(local string) wire.File {
	unusable := wire.File{Path: local, Name: displayName(local), Kind: wire.OtherEntry}
	if !utf8.ValidString(local) {
		// JSON would change the name, perhaps into another file's.
		unusable.Path = ""
		unusable.Problem = "Its name is not UTF-8. Rename it in the terminal."
		return unusable
	}
	info, err := w.stat(local)
	switch {
	case err == nil:
		return describe(local, info)
	case wire.KindOf(err) == wire.Denied:
		unusable.Problem = "It leads outside the workspace, or this account may not open it."
	default:
		unusable.Problem = "It is a link to nothing."
	}
	return unusable
}

func (w *Workspace) stat(local string) (fs.FileInfo, error) {
	if info, err := w.root.Stat(local); err == nil {
		return info, nil
	}
	resolved, err := w.resolve(local)
	if err != nil {
		return nil, err
	}
	info, err := w.root.Stat(resolved)
	return info, explain(local, err)
}
