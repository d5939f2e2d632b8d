package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
)

// curtain is a black screen. The touch or key that lifts it does nothing else.
type curtain struct {
	shield
}

// Blank hides everything until a touch or a key, and then calls woken.
func (s *Stage) Blank(woken func()) {
	if s.curtain != nil {
		return
	}
	focused := s.Focused()
	s.curtain = &curtain{shield{look: canvas.NewRectangle(color.Black), onTap: func() {
		s.window.Canvas().Unfocus()
		s.curtain = nil
		s.restack()
		woken()
		s.Focus(focused)
	}}}
	s.curtain.ExtendBaseWidget(s.curtain)
	s.restack()
}

// Blanked reports whether Blank is in force.
func (s *Stage) Blanked() bool { return s.curtain != nil }

func (c *curtain) FocusGained()                {}
func (c *curtain) FocusLost()                  {}
func (c *curtain) AcceptsTab() bool            { return true }
func (c *curtain) TypedRune(rune)              {}
func (c *curtain) TypedKey(*fyne.KeyEvent)     {}
func (c *curtain) TypedShortcut(fyne.Shortcut) {}
func (c *curtain) KeyDown(*fyne.KeyEvent)      {}
func (c *curtain) KeyUp(*fyne.KeyEvent)        { c.onTap() }
func (c *curtain) Cursor() desktop.Cursor      { return desktop.HiddenCursor }
