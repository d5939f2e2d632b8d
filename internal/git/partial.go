package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Partial makes a commit of chosen contents in the owner's checkout. It writes none of the checkout's files,
// and whatever else is staged stays staged.
type Partial struct {
	Head      string          // The commit to build on, or "" before the first.
	Committed map[string]Blob // What Head holds.
	Staged    map[string]Blob
	// KeepsModes is false where the owner has told Git not to trust the executable bit.
	KeepsModes bool

	repository Repository
}

// Partial reads the checkout's state. The error is a *BusyError during a merge, a rebase or the like.
func (r Repository) Partial() (*Partial, error) {
	gitDir, err := r.ownGitDir()
	if err != nil {
		return nil, err
	}
	if operation := unfinished(gitDir); operation != "" {
		return nil, &BusyError{Operation: operation}
	}
	p := &Partial{repository: r}
	fileMode, _ := r.git().line("config", "--type=bool", "core.fileMode") // It fails if that is not set.
	p.KeepsModes = fileMode != "false"
	p.Head, _ = r.Resolve("HEAD^{commit}") // It fails before the first commit.
	if p.Head != "" {
		p.Committed, err = r.git().blobs(2, "ls-tree", "-r", "-z", p.Head)
		if err != nil {
			return nil, err
		}
	}
	p.Staged, err = r.git().blobs(1, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, err
	}
	edits, err := r.git().edits()
	for _, edit := range edits {
		if !edit.old.exists() { // After `git add --intent-to-add` the index has the path, but no contents.
			delete(p.Staged, edit.path)
		}
	}
	return p, err
}

// blobs runs a command whose records are a mode and two more fields, one of them the id, and then a path.
func (c command) blobs(idField int, args ...string) (map[string]Blob, error) {
	records, err := c.list(args...)
	found := make(map[string]Blob, len(records))
	for _, record := range records {
		facts, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(facts)
		found[path] = Blob{Mode: fields[0], ID: fields[idField]}
	}
	return found, err
}

// Store adds contents to the repository as `git add` would for a path, with its filters and line ends.
// For the path "" they are stored as they are.
func (p *Partial) Store(path string, contents []byte) (id string, err error) {
	conversion := "--no-filters"
	if path != "" {
		conversion = "--path=" + path
	}
	return p.repository.git().withInput(string(contents)).line("hash-object", "-w", "--stdin", conversion)
}

// Read returns the contents of a blob.
func (p *Partial) Read(id string) ([]byte, error) {
	contents, err := p.repository.git().output("cat-file", "blob", id)
	return []byte(contents), err
}

// Commit commits some files on top of Head, and stages others. It returns ErrMoved if Head is out of date.
func (p *Partial) Commit(commit, stage map[string]Blob, message string) (id string, err error) {
	tree, err := p.tree(commit)
	if err != nil {
		return "", err
	}
	var parents []string
	if p.Head != "" {
		parents = append(parents, p.Head)
	}
	author := p.repository.author()
	id, err = author.commit(tree, message, parents...)
	if err != nil {
		return "", err
	}

	// The index goes first. If we are killed between the two, the change is merely staged.
	git := p.repository.git()
	if err := git.setBlobs(stage, len(tree)); err != nil {
		return "", p.repository.explainLock(err)
	}
	subject, _, _ := strings.Cut(message, "\n")
	err = author.do("update-ref", "-m", "commit: "+subject, "HEAD", id, p.Head)
	if err == nil {
		return id, nil
	}

	if tip, _ := p.repository.Resolve("HEAD"); tip != p.Head {
		err = ErrMoved
	}
	previous := map[string]Blob{}
	for path := range stage {
		previous[path] = p.Staged[path]
	}
	return "", errors.Join(err, git.setBlobs(previous, len(tree)))
}

// tree returns Head's tree with some files replaced.
func (p *Partial) tree(files map[string]Blob) (string, error) {
	scratch, err := os.MkdirTemp("", "archy-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	git := p.repository.git().withSettings(exactIndex...).withSettings(freshClone...)
	git = git.withEnv("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	if p.Head != "" {
		if err := git.do("read-tree", p.Head); err != nil {
			return "", err
		}
	}
	base, err := git.line("write-tree")
	if err != nil {
		return "", err
	}
	if err := git.setBlobs(files, len(base)); err != nil {
		return "", err
	}
	return git.line("write-tree")
}

// setBlobs puts files in the index. The length of an id depends on the repository's hash function.
func (c command) setBlobs(files map[string]Blob, idLength int) error {
	var removals, additions []string
	for path, blob := range files {
		if blob == (Blob{}) {
			removals = append(removals, "0 "+strings.Repeat("0", idLength)+"\t"+path)
		} else {
			additions = append(additions, blob.Mode+" "+blob.ID+"\t"+path)
		}
	}
	if len(files) == 0 {
		return nil
	}
	return c.withList(append(removals, additions...)).do("update-index", "-z", "--index-info")
}
