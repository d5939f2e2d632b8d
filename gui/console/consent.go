package console

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

const (
	copyOfferTime = 30 * time.Second
	previewLines  = 6
	previewRunes  = 200
)

// copyPrompt asks whether a program may write to the clipboard. It is not a dialog, so that a
// program's output can never take the focus.
type copyPrompt struct {
	console  *Console
	view     *fyne.Container
	question *kit.Label
	preview  *kit.Label
	accept   *kit.Button
	text     string
	expiry   *time.Timer
}

func newCopyPrompt(c *Console) *copyPrompt {
	p := &copyPrompt{console: c, question: kit.NewParagraph("", kit.Strong), preview: kit.NewLabel("", kit.Code)}
	answer := func(accepted bool) func() {
		return func() {
			if accepted {
				fyne.CurrentApp().Clipboard().SetContent(p.text)
			}
			p.withdraw()
			c.Focus()
		}
	}
	p.accept = kit.NewButton("Allow copy", kit.IconCopy, kit.Primary, answer(true))
	p.view = kit.Panel(12, kit.Column(12, p.question, p.preview,
		kit.Grid(8, 0, kit.NewButton("Ignore", kit.NoIcon, kit.Standard, answer(false)), p.accept)))
	p.view.Hide()
	p.expiry = time.AfterFunc(copyOfferTime, func() { fyne.Do(p.withdraw) })
	p.expiry.Stop()
	return p
}

func (p *copyPrompt) ask(text string) {
	p.text = text
	amount := words.Count(utf8.RuneCountInString(text), "character")
	p.question.SetText("A program wants to copy " + amount + " to your clipboard.")
	p.preview.SetText(strings.ReplaceAll(beginning(text), "\n", "¶"))
	p.console.show(p.view, true)
	p.expiry.Reset(copyOfferTime)
}

func (p *copyPrompt) withdraw() {
	p.text = ""
	p.console.show(p.view, false)
}

func beginning(text string) string { return fmt.Sprintf("%.*s", previewRunes, text) }

func (c *Console) confirmPaste(text string, paste func()) {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	preview := kit.Column(0)
	for _, line := range lines[:min(len(lines), previewLines)] {
		preview.Add(kit.NewLabel(beginning(line), kit.Code))
	}
	if len(lines) > previewLines {
		preview.Add(kit.NewLabel("and "+words.Count(len(lines)-previewLines, "more line"), kit.Caption))
	}

	question := "Paste " + words.Count(max(len(lines), 1), "line") + "?"
	confirm := kit.Action{Name: "Paste", Icon: kit.IconPaste, Kind: kit.Primary, Do: paste}
	warning := kit.NewParagraph("This program takes each line break as Enter, so the text may run at once.", kit.Body)
	c.stage.Ask(question, confirm, warning, kit.Inset(preview))
}

// OfferLink shows where a link really leads, and opens it only if the owner then says so.
func (c *Console) OfferLink(target string) {
	address := kit.Inset(kit.NewParagraph(target, kit.Code))
	copyLink := kit.Action{Name: "Copy link", Icon: kit.IconCopy, Kind: kit.Primary, Do: func() {
		fyne.CurrentApp().Clipboard().SetContent(target)
	}}
	link, err := url.Parse(target)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, link.Scheme) {
		reason := kit.NewParagraph("Only web and mail links are opened from the terminal.", kit.Body)
		c.stage.Ask("Not a web link", copyLink, address, reason)
		return
	}
	if !c.options.Kiosk {
		c.stage.Ask("Open this link?", kit.Action{Name: "Open", Icon: kit.IconLink, Kind: kit.Primary, Do: func() {
			if err := fyne.CurrentApp().OpenURL(link); err != nil {
				c.stage.Report(fmt.Errorf("no browser could be started (%w); install xdg-utils, or copy the link", err))
			}
		}}, address)
		return
	}
	code, err := kit.NewQRCode(target)
	if err != nil {
		code = kit.NewParagraph("This link is too long for a QR code.", kit.Body)
	}
	c.stage.Ask("Scan to open", copyLink, code, address)
}
