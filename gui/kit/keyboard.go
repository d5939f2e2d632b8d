package kit

import "fyne.io/fyne/v2"

// Keyboard is what the stage and the text controls need from an on-screen keyboard.
type Keyboard interface {
	View() fyne.CanvasObject
	// Fit prepares it for a window's size, and returns its height, which is 0 while it is hidden.
	Fit(window fyne.Size) float32
	// Follow says that a control which takes text has gained the focus.
	Follow(target fyne.Focusable)
	// Summon says that this control was tapped, and Yield that it was typed in by other means.
	Summon()
	Yield()
	// Invite says that the control was opened to be typed in, and that nothing waits to be read.
	Invite()
	// Reconsider says that the text before the caret may have changed.
	Reconsider()
	// Review says that the control may have left the stage.
	Review()
	// Release lets go of latched and locked modifiers, since keys now go to another program.
	Release()
}

type noKeyboard struct{ view fyne.CanvasObject }

func (k noKeyboard) View() fyne.CanvasObject { return k.view }
func (noKeyboard) Fit(fyne.Size) float32     { return 0 }
func (noKeyboard) Follow(fyne.Focusable)     {}
func (noKeyboard) Summon()                   {}
func (noKeyboard) Invite()                   {}
func (noKeyboard) Yield()                    {}
func (noKeyboard) Reconsider()               {}
func (noKeyboard) Review()                   {}
func (noKeyboard) Release()                  {}
