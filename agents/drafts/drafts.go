// Package drafts stores the only text of the owner's prompts that we keep: the one that they have
// begun for each session, and their snippets. Each is a file that only this account can read.
package drafts

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/renameio/v2"

	"archipelago-terminal/api/wire"
)

const draftPrefix = "session-"

// Store is safe for concurrent use.
type Store struct {
	folder string
	mu     sync.Mutex // Held while the snippets are changed.
}

// In returns the store in a folder, which is made when first needed.
func In(folder string) *Store { return &Store{folder: folder} }

func (s *Store) draftFile(session string) string {
	return filepath.Join(s.folder, draftPrefix+session+".json")
}

func (s *Store) snippetsFile() string { return filepath.Join(s.folder, "snippets.json") }

// Draft returns a session's draft, given its id.
func (s *Store) Draft(session string) (wire.Prompt, error) {
	draft := wire.Prompt{Files: []string{}}
	err := read(s.draftFile(session), &draft)
	return draft, err
}

// SetDraft replaces a session's draft. An empty one leaves no file.
func (s *Store) SetDraft(session string, draft wire.Prompt) error {
	switch {
	case len(draft.Text) > wire.MaxPromptBytes:
		return wire.Errorf(wire.Invalid, "A prompt may have at most %d KiB. Attach the text as a file instead.",
			wire.MaxPromptBytes>>10)
	case len(draft.Files) > wire.MaxPromptFiles:
		return wire.Errorf(wire.Invalid, "A prompt may have at most %d files. Remove some.", wire.MaxPromptFiles)
	case draft.Text == "" && len(draft.Files) == 0:
		return s.remove(session)
	}
	if draft.Files == nil {
		draft.Files = []string{}
	}
	return s.write(s.draftFile(session), draft)
}

// Sweep removes the drafts of sessions that are no longer known. One that resists is left for the next sweep.
func (s *Store) Sweep(known func(session string) bool) {
	files, _ := os.ReadDir(s.folder) // There may be no folder yet.
	for _, file := range files {
		session, isDraft := strings.CutPrefix(strings.TrimSuffix(file.Name(), ".json"), draftPrefix)
		if isDraft && !known(session) {
			_ = s.remove(session)
		}
	}
}

func (s *Store) remove(session string) error {
	err := os.Remove(s.draftFile(session))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Snippets returns the owner's snippets, newest first.
func (s *Store) Snippets() ([]string, error) {
	snippets := []string{}
	err := read(s.snippetsFile(), &snippets)
	return snippets, err
}

// SetSnippet saves some text as the newest snippet, or removes it.
func (s *Store) SetSnippet(text string, saved bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	snippets, err := s.Snippets()
	if err != nil {
		return err
	}

	snippets = slices.DeleteFunc(snippets, func(other string) bool { return other == text })
	switch {
	case !saved:
		return s.write(s.snippetsFile(), snippets)
	case strings.TrimSpace(text) == "":
		return wire.Errorf(wire.Invalid, "A snippet needs some text. Write it first, and then save it.")
	case len(text) > wire.MaxSnippetBytes:
		return wire.Errorf(wire.Invalid, "A snippet may have at most %d KiB. Shorten it.", wire.MaxSnippetBytes>>10)
	case len(snippets) >= wire.MaxSnippets:
		return wire.Errorf(wire.Invalid, "There is room for %d snippets. Remove one first.", wire.MaxSnippets)
	}
	return s.write(s.snippetsFile(), slices.Insert(snippets, 0, text))
}

// read leaves value as it is if there is no file. Its errors quote none of the file's text.
func read(path string, value any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if json.Unmarshal(data, value) != nil {
		return wire.Errorf(wire.Storage, "%s is damaged. Mend it, or move it away.", path)
	}
	return nil
}

func (s *Store) write(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(s.folder))
}
