package gui

import "archipelago-terminal/gui/kit"

// captionedTile makes a card that leads somewhere.
func captionedTile(name, caption string, icon kit.Icon, open func()) *kit.Button {
	plate := kit.NewPlate(icon, kit.Neutral, 44)
	text := kit.Column(2, kit.NewParagraph(name, kit.Strong), kit.NewParagraph(caption, kit.Caption))
	face := kit.Pad(12, 12, kit.Row(12, plate.View, kit.Grow(text)))
	return kit.NewTile(name, kit.Tile, face, open)
}

func (w *window) contributionTile() *kit.Button {
	return captionedTile("Work on Archipelago", "Change the node's software", kit.IconRuns, w.askContribution)
}
