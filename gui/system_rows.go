package gui

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
)

// systemRow shows one of the machine's values or tasks. A tap opens it, or says why this machine cannot.
type systemRow struct {
	view      fyne.CanvasObject
	value     *kit.Label
	arrow     fyne.CanvasObject
	operation string // It is empty for a value that cannot be changed.
}

// newRow adds a row to the page. With no operation, it only shows its value.
func (p *systemPage) newRow(name, value, operation string, open func()) *systemRow {
	row := &systemRow{
		value:     kit.NewListing(value, kit.Body),
		arrow:     kit.NewGlyph(kit.IconRight, 20, kit.Colors.Secondary),
		operation: operation,
	}
	text := kit.Column(0, kit.NewParagraph(name, kit.Strong), row.value)
	if operation == "" {
		row.view = kit.Pad(12, 8, text)
		return row
	}

	face := kit.Pad(12, 8, kit.Row(8, kit.Grow(text), row.arrow))
	row.view = kit.NewTile(name, kit.Standard, face, func() {
		if obstacle := p.obstacle(operation); obstacle != "" {
			p.w.stage.Say(obstacle, kit.Neutral)
		} else {
			open()
		}
	})
	p.rows = append(p.rows, row)
	return row
}

// newFactRow makes the row for one of the facts of words.System.
func (p *systemPage) newFactRow(label string) *systemRow {
	switch label {
	case "Name":
		return p.newRow(label, "", "hostname", p.askHostname)
	case "Time zone":
		return p.newRow(label, "", "timezone", p.askTimezone)
	case "Addresses":
		return p.newRow("Wi-Fi and addresses", "", "wifi list", p.w.showWiFi)
	case "DNS":
		return p.newRow(label, "", "dns", p.askDNS)
	case "SSH":
		return p.newRow(label, "", "ssh on", p.askSSH)
	case "Keyboard":
		return p.newRow("Keyboard layout", "", "keyboard", p.askKeyboard)
	}
	return p.newRow(label, "", "", nil)
}
