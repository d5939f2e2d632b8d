package gui

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// phrasesDialog offers what can go in a prompt without typing: a snippet, a recent prompt or a file.
type phrasesDialog struct {
	*composer
	layer   *kit.Layer
	lists   *fyne.Container
	refusal *kit.Alert
}

func (c *composer) showPhrases() {
	d := &phrasesDialog{
		composer: c,
		lists:    kit.Column(8, kit.NewParagraph("Loading…", kit.Body)),
		refusal:  kit.NewAlert(),
	}
	save := kit.NewButton("Save as a snippet", kit.NoIcon, kit.Standard, func() { d.setSnippet(c.draft.Text, true) })
	kit.SetVisible(save, strings.TrimSpace(c.draft.Text) != "")
	attach := kit.NewButton("Attach a file", kit.IconDocument, kit.Standard, func() {
		d.layer.Close()
		c.w.terminal.showTab(c.w.terminal.session, filesTab)
	})
	d.layer = c.w.stage.ShowDialog(kit.Dialog{
		Title:   "Add to the prompt",
		Body:    []fyne.CanvasObject{d.lists},
		Alert:   d.refusal,
		Buttons: []fyne.CanvasObject{save, attach},
	})
	d.load()
}

func (d *phrasesDialog) load() {
	fetch := func(ctx context.Context) (wire.Phrases, error) { return d.w.client.Phrases(ctx, d.draft.session) }
	request(fetch, func(phrases wire.Phrases, err error) {
		d.refusal.SetError(err)
		d.lists.Objects = nil
		if err == nil {
			d.fill(phrases)
		}
		d.lists.Refresh()
	})
}

func (d *phrasesDialog) fill(phrases wire.Phrases) {
	d.lists.Add(kit.NewParagraph("Snippets", kit.Tag))
	for _, text := range phrases.Snippets {
		remove := kit.NewButton("Remove", kit.NoIcon, kit.Quiet, func() { d.askToRemove(text) })
		d.lists.Add(kit.Row(4, kit.Grow(d.phrase(text)), remove))
	}
	if len(phrases.Snippets) == 0 {
		d.lists.Add(kit.NewParagraph("None yet. Write a prompt that you use often, and save it here.", kit.Body))
	}

	if len(phrases.Recent) > 0 {
		d.lists.Add(kit.Below(8, kit.NewParagraph("Recent prompts", kit.Tag)))
	}
	for _, text := range phrases.Recent {
		d.lists.Add(d.phrase(text))
	}
}

func (d *phrasesDialog) phrase(text string) *kit.Button {
	return kit.NewPicker(gist(text, 120), kit.NoIcon, func() {
		d.layer.Close()
		d.field.Insert(text)
	})
}

// gist is the start of some text, on one line.
func gist(text string, runes int) string {
	line := []rune(strings.Join(strings.Fields(text[:min(len(text), 8*runes)]), " "))
	if len(line) > runes {
		return string(line[:runes]) + "…"
	}
	return string(line)
}

func (d *phrasesDialog) askToRemove(text string) {
	remove := kit.Action{Name: "Remove", Kind: kit.Destructive, Do: func() { d.setSnippet(text, false) }}
	d.w.stage.Ask("Remove this snippet?", remove, kit.NewListing(gist(text, 400), kit.Body))
}

func (d *phrasesDialog) setSnippet(text string, saved bool) {
	command(func(ctx context.Context) error { return d.w.client.SetSnippet(ctx, text, saved) }, func(err error) {
		d.refusal.SetError(err)
		if err == nil {
			d.load()
		}
	})
}
