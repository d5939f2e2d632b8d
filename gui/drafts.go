package gui

import "archipelago-terminal/gui/kit"

// drafts holds text that was typed and not yet sent, by what it is for. It outlives dialogs, pages
// and the lock.
type drafts map[string]string

// keep fills a field with its draft, if there is one, and from then on follows what is typed in it.
// Delete the key once the text has been sent.
func (d drafts) keep(key string, field *kit.Field) {
	field.OnChanged = nil
	if text, kept := d[key]; kept {
		field.SetText(text)
	}
	field.OnChanged = func(text string) { d[key] = text }
}

// dropOnSuccess returns a function like done, which also deletes a draft if there is no error.
func (d drafts) dropOnSuccess(key string, done func(error)) func(error) {
	return func(err error) {
		if err == nil {
			delete(d, key)
		}
		done(err)
	}
}
