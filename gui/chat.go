package gui

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

const chatTab tab = "Chat"

// chatView is a session's conversation with its agent.
type chatView struct{ root *fyne.Container }

func newChatView(*window, wire.Session) sessionView { return &chatView{root: kit.Stack()} }

func (v *chatView) view() fyne.CanvasObject { return v.root }
func (v *chatView) update(wire.Session)     {}
func (v *chatView) leave()                  {}
func (v *chatView) back() bool              { return false }
