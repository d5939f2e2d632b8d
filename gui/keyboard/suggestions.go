package keyboard

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal/input"
)

const (
	// quietTime is how long the text must stay the same before it is asked about, so output costs no requests.
	quietTime     = 60 * time.Millisecond
	narrowestChip = 64
)

// Source asks what may follow some text, and passes the answer to the UI goroutine. A failure is an empty answer.
type Source func(before string, answered func(wire.Suggestions))

// suggestions is the row that offers ways to go on. It learns nothing from the keys: it asks about the
// text before the caret, which in a terminal is only what the program has chosen to show.
type suggestions struct {
	keyboard *Keyboard
	view     *fyne.Container
	source   Source                 // It is nil for a target that gets no suggestions.
	chips    map[string]*kit.Button // By label.
	waiting  *time.Timer
	requests int // An answer to any but the last is dropped.
	secret   bool
}

func newSuggestions(k *Keyboard) *suggestions {
	s := &suggestions{keyboard: k}
	s.view = kit.Custom(s.layout)
	return s
}

// follow forgets the last target's suggestions, and finds the source for the next.
func (s *suggestions) follow(target fyne.Focusable) {
	s.source = nil
	field, isField := target.(*kit.Field)
	if s.keyboard.SourceFor != nil && (!isField || !field.IsSecret()) {
		s.source = s.keyboard.SourceFor(target)
	}
	s.requests++
	s.show("", wire.Suggestions{})
	kit.SetVisible(s.view, s.source != nil)
}

// Reconsider says that the text before the caret may have changed.
func (k *Keyboard) Reconsider() {
	s := k.suggestions
	if s.waiting != nil {
		s.waiting.Stop()
	}
	if s.source != nil && k.view.Visible() {
		s.waiting = kit.After(quietTime, s.ask)
	}
}

// takesSecret reports whether a bubble would show a password to the room. A terminal that cannot
// be asked about may be taking one at any time.
func (k *Keyboard) takesSecret() bool {
	switch target := k.target.(type) {
	case *kit.Field:
		return target.Password
	case terminal:
		return k.suggestions.source == nil || k.suggestions.secret
	default:
		return true
	}
}

func (s *suggestions) beforeCaret() (text string, atEnd bool) {
	if target, ok := s.keyboard.target.(interface{ BeforeCaret() (string, bool) }); ok {
		return target.BeforeCaret()
	}
	return "", false
}

func (s *suggestions) ask() {
	if s.source == nil {
		return
	}
	s.requests++
	request := s.requests
	before, atEnd := s.beforeCaret()
	s.source(before, func(answer wire.Suggestions) {
		if !atEnd {
			answer.Items = nil
		}
		if request == s.requests {
			s.show(before, answer)
		}
	})
}

func (s *suggestions) show(before string, answer wire.Suggestions) {
	s.secret = answer.Secret
	focused := kit.Find(s.view, s.keyboard.stage.Focused()) != nil
	// A chip that stays is the same button, since a finger may be on it.
	chips := map[string]*kit.Button{}
	s.view.Objects = nil
	for _, item := range answer.Items {
		if chips[item.Label] != nil {
			continue
		}
		chip := s.chips[item.Label]
		if chip == nil {
			face := kit.Pad(8, 0, kit.Centre(kit.NewName(item.Label, kit.Control.Fixed())))
			chip = kit.NewTile(item.Label, kit.Quiet, face, nil)
		}
		chip.OnTap = func() { s.accept(before, item) }
		chips[item.Label] = chip
		s.view.Objects = append(s.view.Objects, chip)
	}
	s.chips = chips
	if len(answer.Items) == 0 && before == "" && s.keyboard.shape.prose {
		s.view.Objects = append(
			s.view.Objects,
			kit.Pad(8, 0, kit.NewLabel("Hold a key for its symbol", kit.Caption.Fixed())),
		)
	}
	s.view.Refresh()
	if rows := s.keyboard.rows; focused && kit.Find(s.view, s.keyboard.stage.Focused()) == nil {
		s.keyboard.stage.Focus(rows[len(rows)-1][0].button)
	}
}

// layout shows suggestions for as long as they fit whole. The first two may be cut to share the row.
func (s *suggestions) layout(size fyne.Size) {
	var left float32
	for i, chip := range s.view.Objects {
		room := size.Width - left
		width := max(chip.MinSize().Width, narrowestChip)
		if i == 0 && len(s.view.Objects) > 1 {
			width = min(width, max(room*0.6, room-s.view.Objects[1].MinSize().Width))
		} else if i <= 1 {
			width = min(width, room)
		}
		fits := width <= room && width >= narrowestChip
		kit.SetVisible(chip, fits)
		if fits {
			kit.Place(chip, left, 0, float32(int(width)), size.Height)
			left += float32(int(width))
		}
	}
}

// accept types what is left of a suggestion, unless the text has gone another way since that was made.
func (s *suggestions) accept(before string, item wire.Suggestion) {
	k := s.keyboard
	now, atEnd := s.beforeCaret()
	rest, leadsThere := strings.CutPrefix(before+item.Rest, now)
	if !leadsThere || !atEnd || !k.reaches() {
		k.Reconsider()
		return
	}
	switch target := k.target.(type) {
	case *kit.Field:
		target.Insert(rest)
	case terminal:
		for _, r := range rest {
			target.Press(input.Key{Rune: r})
		}
	}
	k.Reconsider()
}
