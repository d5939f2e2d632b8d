package changes

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/display/picture"
	"archipelago-terminal/internal/markup"
)

// A change is stored in two files, named by its id. All work that grows with its size is done once, to make them.
const (
	listSuffix = ".list" // The change.
	rowsSuffix = ".rows" // The diffs of its files, in chunks that can each be read alone.
	chunkRows  = 200
	idBytes    = 12
)

// change is some edits of one workspace. It never alters.
type change struct {
	snapshot.Difference
	ID    string
	Dir   string // Empty for a run.
	Files []file
}

// file is one file of a change, ready to show.
type file struct {
	Shown    wire.ChangedFile
	From, To string // Its paths, which differ if it moved.
	Old, New snapshot.File
	Chunks   []int64 // Where each chunk of its rows starts.
}

func (c *change) totals() (added, removed int) {
	for _, f := range c.Files {
		added += f.Shown.Added
		removed += f.Shown.Removed
	}
	return added, removed
}

// file finds a file by the path that was shown for it, or by its own.
func (c *change) file(path string) (file, error) {
	for _, f := range c.Files {
		if f.Shown.Path == path || f.To == path {
			return f, nil
		}
	}
	for _, f := range c.Files {
		if f.From == path {
			return f, nil
		}
	}
	return file{}, wire.Errorf(wire.NotFound, "%q is not among the changed files.", path)
}

func digest(parts ...any) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%v\x00", part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:idBytes])
}

// change loads one by its id.
func (s *subject) change(id string) (*change, error) {
	gone := wire.Errorf(wire.NotFound, "That change is no longer kept. Ask for the changes again.")
	if _, err := hex.DecodeString(id); err != nil || id == "" {
		return nil, gone
	}
	c := new(change)
	err := readGob(s.path(id+listSuffix), c)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, gone
	}
	_ = os.Chtimes(s.path(id+listSuffix), time.Time{}, time.Now()) // A sweep spares one that is being read.
	return c, err
}

func (s *subject) between(before, after snapshot.Snapshot) (*change, error) {
	difference, err := s.store.Compare(before, after)
	if err != nil {
		return nil, err
	}
	return s.changeOf(before.Dir, difference)
}

// changeOf returns the change that some edits make, and stores it if it is new.
func (s *subject) changeOf(dir string, difference snapshot.Difference) (*change, error) {
	id := digest(dir, difference)
	if known, err := s.change(id); err == nil {
		return known, nil
	}
	c := &change{Difference: difference, ID: id, Dir: dir}
	return c, s.render(c)
}

// render fills in a change's files, and stores it.
func (s *subject) render(c *change) error {
	var rows bytes.Buffer
	listed := map[string]bool{}
	add := func(from, to snapshot.Edit, diff []markup.Row) error {
		f := s.describe(from, to, diff)
		for i, row := range diff {
			side := f.New
			if row.Kind == wire.RemovedLine {
				side = f.Old
			}
			diff[i].Unended = row.Unended && side.Kind != snapshot.Link // A link's target is no line.
		}
		for chunk := range slices.Chunk(diff, chunkRows) {
			f.Chunks = append(f.Chunks, int64(rows.Len()))
			if err := gob.NewEncoder(&rows).Encode(chunk); err != nil {
				return err
			}
		}
		listed[f.From] = true
		listed[f.To] = true
		c.Files = append(c.Files, f)
		return nil
	}
	if err := s.diff(c.Edits, add); err != nil {
		return err
	}
	// Git has nothing to say of a file whose contents are the same, or too large to have been stored.
	for _, edit := range c.Edits {
		if listed[edit.Path] || !edit.TouchesFile() {
			continue
		}
		if err := add(edit, edit, nil); err != nil {
			return err
		}
	}
	slices.SortFunc(c.Files, func(a, b file) int { return strings.Compare(a.To, b.To) })

	if rows.Len() > 0 {
		if err := writeFile(s.path(c.ID+rowsSuffix), rows.Bytes()); err != nil {
			return err
		}
	}
	return writeGob(s.path(c.ID+listSuffix), c)
}

// diff calls found for each file whose contents differ. Its two edits are the same, unless the file moved.
func (s *subject) diff(edits []snapshot.Edit, found func(from, to snapshot.Edit, rows []markup.Row) error) error {
	patch, err := s.patch(edits)
	if err != nil || patch == nil {
		return err
	}
	defer patch.Close()

	const heading = "diff --git a/"
	var section strings.Builder
	flush := func() error {
		if section.Len() == 0 {
			return nil
		}
		// The heading ends with "FROM b/TO", which are places in the list of edits.
		first, _, _ := strings.Cut(section.String(), "\n")
		left, right, _ := strings.Cut(strings.TrimPrefix(first, heading), " b/")
		from, _ := strconv.Atoi(left)
		to, _ := strconv.Atoi(right)
		rows := markup.ParseDiff(section.String())
		section.Reset()
		return found(edits[from], edits[to], rows)
	}
	reader := bufio.NewReader(patch)
	for {
		line, err := reader.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return flush()
		}
		if err == nil && strings.HasPrefix(line, heading) {
			err = flush()
		}
		if err != nil {
			return err
		}
		section.WriteString(line)
	}
}

// patch returns Git's diff of some edits as an open file, or nil if no contents differ.
func (s *subject) patch(edits []snapshot.Edit) (*os.File, error) {
	before := make([]snapshot.ID, len(edits))
	after := make([]snapshot.ID, len(edits))
	for i, edit := range edits {
		if edit.Before.Covered() && edit.After.Covered() {
			before[i] = edit.Before.ID
			after[i] = edit.After.ID
		}
	}
	if slices.Equal(before, after) {
		return nil, nil
	}
	from, err := s.store.Tree(before)
	if err != nil {
		return nil, err
	}
	to, err := s.store.Tree(after)
	if err != nil {
		return nil, err
	}
	return s.store.Diff(from.String(), to.String())
}

func (s *subject) describe(from, to snapshot.Edit, rows []markup.Row) file {
	f := file{From: from.Path, To: to.Path, Old: asFile(from.Before), New: asFile(to.After)}
	f.Shown = wire.ChangedFile{Path: markup.OneLine(f.To), Verb: "Edited", Kind: wire.TextChange, Lines: len(rows)}
	switch {
	case f.From != f.To:
		f.Shown.Verb = "Moved"
		f.Shown.OldPath = markup.OneLine(f.From)
	case f.Old.Kind == snapshot.Absent:
		f.Shown.Verb = "Added"
	case f.New.Kind == snapshot.Absent:
		f.Shown.Verb = "Deleted"
	}
	for _, row := range rows {
		switch row.Kind {
		case wire.AddedLine:
			f.Shown.Added++
		case wire.RemovedLine:
			f.Shown.Removed++
		}
	}
	if len(rows) == 0 {
		f.Shown.Kind = s.kindOf(f)
	}
	f.Shown.Detail = strings.Join(details(f), ". ")
	return f
}

// asFile returns no file for a folder.
func asFile(f snapshot.File) snapshot.File {
	if f.Kind == snapshot.Folder {
		return snapshot.File{}
	}
	return f
}

// kindOf says how to show a file that has no diff.
func (s *subject) kindOf(f file) wire.FileKind {
	if !f.Old.Covered() || !f.New.Covered() {
		return wire.BinaryChange
	}
	isImage, isText := true, true
	for _, side := range []snapshot.File{f.Old, f.New} {
		if side.Stored() {
			contents, _ := s.store.Get(side.ID) // What cannot be read is no image.
			isImage = isImage && picture.Is(contents)
			isText = isText && bytes.IndexByte(contents, 0) < 0
		}
	}
	switch {
	case isImage:
		return wire.ImageChange
	case isText:
		return wire.TextChange
	}
	return wire.BinaryChange
}

func details(f file) (facts []string) {
	var sizes []string
	for _, side := range []snapshot.File{f.Old, f.New} {
		if side.Kind != snapshot.Absent {
			sizes = append(sizes, words.Bytes(uint64(side.Size)))
		}
	}
	switch {
	case f.Shown.Kind != wire.TextChange:
		facts = append(facts, strings.Join(slices.Compact(sizes), " to "))
	case f.Old.Size == 0 && f.New.Size == 0:
		facts = append(facts, "Empty")
	}

	const executable = 0o100
	bothRegular := f.Old.Kind == snapshot.Regular && f.New.Kind == snapshot.Regular
	switch {
	case f.Old.Kind == snapshot.Regular && f.New.Kind == snapshot.Link:
		facts = append(facts, "Now a link")
	case f.Old.Kind == snapshot.Link && f.New.Kind == snapshot.Regular:
		facts = append(facts, "No longer a link")
	case f.Old.Kind == snapshot.Link || f.New.Kind == snapshot.Link:
		facts = append(facts, "A link")
	case f.New.Perm&^f.Old.Perm&executable != 0:
		facts = append(facts, "Now executable")
	case bothRegular && f.Old.Perm&^f.New.Perm&executable != 0:
		facts = append(facts, "No longer executable")
	case bothRegular && f.Old.Perm != f.New.Perm:
		facts = append(facts, fmt.Sprintf("Mode %03o to %03o", f.Old.Perm, f.New.Perm))
	}
	return facts
}
