package kit

import (
	"slices"

	"fyne.io/fyne/v2"
)

// Layer is an open dialog or menu.
type Layer struct {
	// OnClosed runs after the layer has closed, for whatever reason.
	OnClosed func()

	stage   *Stage
	view    *fyne.Container
	body    *Scroller
	restore fyne.Focusable
}

// open shows a layer, and focuses the given control, which may be nil.
func (s *Stage) open(layer *Layer, focus fyne.Focusable) *Layer {
	layer.stage = s
	layer.restore = s.window.Canvas().Focused()
	if s.sealed {
		return layer
	}
	s.window.Canvas().Unfocus()
	s.layers = append(s.layers, layer)
	s.restack()
	if focus != nil {
		s.Focus(focus)
	}
	return layer
}

// Close removes the layer and those above it, and restores the focus. Closing twice is harmless.
func (l *Layer) Close() {
	s := l.stage
	index := slices.Index(s.layers, l)
	if index < 0 {
		return
	}
	if index+1 < len(s.layers) {
		s.layers[index+1].Close()
	}
	s.window.Canvas().Unfocus()
	s.layers = s.layers[:index]
	s.restack()
	if l.restore != nil {
		s.Focus(l.restore)
	}
	if l.OnClosed != nil {
		l.OnClosed()
	}
}

// CloseLayers closes every dialog and menu.
func (s *Stage) CloseLayers() {
	if s.Covered() {
		s.layers[0].Close()
	}
}
