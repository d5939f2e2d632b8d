package keyboard

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/gui/kit"
)

// The longest row of choices, which has eight, fits the narrowest window.
const choiceWidth, choiceHeight, bubbleRim = 38, 40, 2

// bubble floats above a key, where the finger does not hide it. It shows what lifting will type.
type bubble struct {
	stage      *kit.Stage
	characters []string
	index      int
	highlight  *canvas.Rectangle
}

// corner returns where a key is in the window.
func (k *Keyboard) corner(c *keycap) fyne.Position { return k.view.Position().Add(c.button.Position()) }

// showBubble puts the first character over the key, and the others towards the keyboard's middle.
func (k *Keyboard) showBubble(c *keycap, characters []string) *bubble {
	b := &bubble{
		stage:      k.stage,
		characters: slices.Clone(characters),
		highlight:  &canvas.Rectangle{FillColor: kit.Colors.Title.Alpha(24), CornerRadius: kit.Radii.Input},
	}
	at := k.corner(c)
	others := float32(len(characters)-1) * choiceWidth
	b.choose(0)
	if at.X >= k.view.Size().Width/2 {
		slices.Reverse(b.characters)
		b.choose(len(characters) - 1)
		at.X -= others
	}

	cells := kit.Row(0)
	for _, character := range b.characters {
		label := kit.NewLabel(k.cased(character), kit.DialogTitle.Fixed())
		cells.Add(kit.AtLeast(fyne.NewSize(choiceWidth, choiceHeight), kit.Centre(label)))
	}
	marks := kit.Custom(func(fyne.Size) {}, b.highlight)
	k.stage.ShowTip(kit.Balloon(bubbleRim, kit.Stack(marks, cells)), at, c.button.Size().AddWidthHeight(others, 0))
	return b
}

// chooseAt chooses the character that is above a finger, or nearest to that.
func (b *bubble) chooseAt(x float32) {
	index := int((x - b.stage.Tip.Position().X - bubbleRim) / choiceWidth)
	b.choose(min(max(index, 0), len(b.characters)-1))
}

func (b *bubble) choose(index int) {
	b.index = index
	kit.Place(b.highlight, float32(index)*choiceWidth, 0, choiceWidth, choiceHeight)
}

func (b *bubble) chosen() string { return b.characters[b.index] }
