package changes

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/api/words"
)

// note tells an agent of an undo or a redo.
type note struct {
	At   time.Time // That of the undo.
	Text string
}

const notedPaths = 40

func (s *subject) addNote(u *undo) {
	// An agent need not hear of an undo that has been redone in full.
	if u.Redo && !u.Partial && len(s.Notes) > 0 {
		last := len(s.Notes) - 1
		if s.Notes[last].At.Equal(s.Undos[len(s.Undos)-1].At) {
			s.Notes = s.Notes[:last]
			return
		}
	}
	paths := slices.Concat(slices.Collect(maps.Values(u.Turns))...)
	slices.Sort(paths)
	if len(paths) == 0 {
		return
	}
	files := firstOf(slices.Compact(paths), notedPaths)
	text := fmt.Sprintf("The user undid your edits of %s, in these files: %s. "+
		"Read them again before you rely on them, and do not make those edits again unless asked.", u.What, files)
	if u.Redo {
		text = fmt.Sprintf("The user brought back your edits of %s, which had been undone, in these files: %s.",
			u.What, files)
	}
	s.Notes = append(s.Notes, note{At: u.At, Text: words.Inert(text)})
}

// Tell passes to deliver what a session's agent has yet to be told of undos, or "". That is kept if deliver
// fails, and nobody else is given it meanwhile. Tell waits for no snapshot before it calls deliver.
func (k *Keeper) Tell(session string, deliver func(note string) error) error {
	if _, isTaken := k.telling.LoadOrStore(session, true); isTaken {
		return deliver("")
	}
	defer k.telling.Delete(session)
	s, err := k.load(session)
	if err != nil || len(s.Notes) == 0 {
		return deliver("")
	}

	var texts []string
	for _, next := range s.Notes {
		texts = append(texts, next.Text)
	}
	if err := deliver("[Archipelago Terminal] " + strings.Join(texts, " ")); err != nil {
		return err
	}
	newest := s.Notes[len(s.Notes)-1].At
	<-k.later(session, func(s *subject) error {
		s.Notes = slices.DeleteFunc(s.Notes, func(n note) bool { return !n.At.After(newest) })
		return s.save()
	})
	return nil
}
