package kit

import "fyne.io/fyne/v2"

// Still returns the app with Fyne's own animations off. A field's fading caret repaints the whole
// window for as long as it has the focus, which takes a full core where there is no GPU.
func Still(app fyne.App) fyne.App { return stillApp{app} }

type stillApp struct{ fyne.App }

func (a stillApp) Settings() fyne.Settings { return stillSettings{a.App.Settings()} }

type stillSettings struct{ fyne.Settings }

func (stillSettings) ShowAnimations() bool { return false }
