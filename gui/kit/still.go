package kit

import "fyne.io/fyne/v2"

// Still returns the app with Fyne's own animations off. A field's fading caret would have the
// whole window measured 60 times a second, for as long as the field has the focus.
func Still(app fyne.App) fyne.App { return stillApp{app} }

type stillApp struct{ fyne.App }

func (a stillApp) Settings() fyne.Settings { return stillSettings{a.App.Settings()} }

type stillSettings struct{ fyne.Settings }

func (stillSettings) ShowAnimations() bool { return false }
