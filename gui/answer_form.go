package gui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// answerForm is the controls for a list of fields.
type answerForm struct {
	view    *fyne.Container
	fields  []wire.Field
	typed   map[string]*kit.Field
	choices map[string][]string
}

func newAnswerForm(w *window, fields []wire.Field, submit func()) *answerForm {
	f := &answerForm{
		view:    kit.Column(16),
		fields:  fields,
		typed:   map[string]*kit.Field{},
		choices: map[string][]string{},
	}
	for _, field := range fields {
		var control fyne.CanvasObject
		switch field.Kind {
		case wire.ChoiceField, wire.SeveralField:
			control = f.options(field)
		default:
			control = f.entry(w, field, submit)
		}
		f.view.Add(kit.Labelled(field.Label, control))
	}
	f.reveal()
	kit.SetVisible(f.view, len(fields) > 0)
	return f
}

func (f *answerForm) entry(w *window, field wire.Field, submit func()) fyne.CanvasObject {
	entry := kit.NewField(field.Label)
	if field.Kind == wire.SecretField {
		entry = kit.NewSecretField(field.Label)
	}
	entry.SetText(field.Value)
	f.typed[field.Name] = entry
	entry.OnSubmitted = func(string) {
		position := slices.IndexFunc(f.fields, func(other wire.Field) bool { return other.Name == field.Name })
		later := f.fields[position+1:]
		takesText := func(next wire.Field) bool { return f.typed[next.Name] != nil && next.Applies(f.values()) }
		if i := slices.IndexFunc(later, takesText); i >= 0 {
			w.stage.Focus(f.typed[later[i].Name])
		} else {
			submit()
		}
	}
	if field.Kind != wire.FolderField {
		return entry
	}
	return kit.Row(8, kit.Grow(entry), kit.NewIconButton("Browse", kit.IconFolder, func() {
		w.pickFolder("Choose a folder", entry.Text, "", func(dir string) { entry.SetText(w.shortPath(dir)) })
	}))
}

func (f *answerForm) options(field wire.Field) fyne.CanvasObject {
	tiles := kit.Grid(8, 200)
	refresh := []func(){}
	if suggested := field.Suggested(); suggested != "" {
		f.choices[field.Name] = strings.Split(suggested, ",")
	}
	for _, option := range field.Options {
		about := kit.Column(2, kit.NewParagraph(option.Title, kit.Strong))
		if option.Detail != "" {
			about.Add(kit.NewParagraph(option.Detail, kit.Caption))
		}
		// The tick marks a chosen option, so that colour is not the only sign of it.
		tick := kit.NewGlyph(kit.IconCheck, 20, kit.Colors.AccentText)
		face := kit.Pad(12, 12, kit.Row(8, kit.Grow(about), kit.AtLeast(fyne.NewSquareSize(20), tick)))
		tile := kit.NewTile(option.Title, kit.Standard, face, func() {
			f.choose(field, option.Value)
			for _, show := range refresh {
				show()
			}
		})
		refresh = append(refresh, func() {
			tile.SetSelected(slices.Contains(f.choices[field.Name], option.Value))
			kit.SetVisible(tick, tile.IsSelected())
		})
		refresh[len(refresh)-1]()
		tiles.Add(tile)
	}
	return tiles
}

func (f *answerForm) choose(field wire.Field, value string) {
	switch chosen := f.choices[field.Name]; {
	case field.Kind == wire.ChoiceField:
		f.choices[field.Name] = []string{value}
	case slices.Contains(chosen, value):
		f.choices[field.Name] = slices.DeleteFunc(chosen, func(other string) bool { return other == value })
	default:
		f.choices[field.Name] = append(chosen, value)
	}
	f.reveal()
}

// reveal shows only the fields that the answers so far call for.
func (f *answerForm) reveal() {
	for i, field := range f.fields {
		kit.SetVisible(f.view.Objects[i], field.Applies(f.values()))
	}
}

func (f *answerForm) values() wire.Answers {
	answers := wire.Answers{}
	for _, field := range f.fields {
		if !field.Applies(answers) {
			continue
		}
		answers[field.Name] = strings.Join(f.choices[field.Name], ",")
		if f.typed[field.Name] != nil {
			answers[field.Name] = f.typed[field.Name].Text
		}
	}
	return answers
}
