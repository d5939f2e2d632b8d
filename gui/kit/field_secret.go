package kit

// revealWidth is the room beside a secret field for its Show button.
const revealWidth = 60

// NewSecretField makes a field that hides what is typed, until its Show button is tapped.
func NewSecretField(placeholder string) *Field {
	f := NewField(placeholder)
	f.secret = true
	f.Password = true
	f.ActionItem = Stack() // In place of Fyne's button that shows the text, which is too small to touch.
	f.reveal = NewSegment("Show", func() { f.setRevealed(f.Password) })
	return f
}

// IsSecret reports whether the field is for a secret, whether or not that is shown.
func (f *Field) IsSecret() bool { return f.secret }

func (f *Field) setRevealed(revealed bool) {
	if !f.secret || revealed != f.Password {
		return
	}
	f.Password = !revealed
	name := "Show"
	if revealed {
		name = "Hide"
	}
	f.reveal.SetFace(name, NoIcon, Destination)
	f.Refresh()
}
