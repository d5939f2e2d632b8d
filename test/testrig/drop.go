package testrig

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"archipelago-terminal/internal/display/xconn"
)

// dragSource plays a file manager, in the XDND protocol.
type dragSource struct {
	*Window
	conn *xgb.Conn
}

// Drop drops a file on the window.
func (w *Window) Drop(path string) {
	w.t.Helper()
	s := dragSource{Window: w}
	var err error
	s.conn, err = xconn.Open(w.Name)
	s.must(err)
	defer s.conn.Close()
	target, err := strconv.Atoi(strings.TrimSpace(w.Run("xdotool", "search", "--onlyvisible", "--name", "Archipelago")))
	s.must(err)
	source, err := xproto.NewWindowId(s.conn)
	s.must(err)
	root := xproto.Setup(s.conn).DefaultScreen(s.conn).Root
	xproto.CreateWindow(s.conn, 0, source, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	xproto.SetSelectionOwner(s.conn, source, s.atom("XdndSelection"), xproto.TimeCurrentTime)

	const version = 5 << 24
	s.tell(xproto.Window(target), "XdndEnter", uint32(source), version, uint32(s.atom("text/uri-list")), 0, 0)
	s.tell(xproto.Window(target), "XdndDrop", uint32(source), 0, 0, 0, 0)
	s.serve((&url.URL{Scheme: "file", Path: path}).String() + "\r\n")
}

func (s dragSource) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s dragSource) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(s.conn, false, uint16(len(name)), name).Reply()
	s.must(err)
	return reply.Atom
}

func (s dragSource) tell(target xproto.Window, message string, words ...uint32) {
	event := xproto.ClientMessageEvent{
		Format: 32, Window: target, Type: s.atom(message), Data: xproto.ClientMessageDataUnionData32New(words),
	}
	s.must(xproto.SendEventChecked(s.conn, false, target, 0, string(event.Bytes())).Check())
}

// serve answers the window's request for what was dropped, and waits until it has taken that.
func (s dragSource) serve(list string) {
	for {
		event, failure := s.conn.WaitForEvent()
		switch e := event.(type) {
		case nil:
			s.t.Fatalf("the drop was not taken: %v", failure)
		case xproto.ClientMessageEvent:
			return
		case xproto.SelectionRequestEvent:
			xproto.ChangeProperty(s.conn, xproto.PropModeReplace, e.Requestor, e.Property, e.Target, 8,
				uint32(len(list)), []byte(list))
			answer := xproto.SelectionNotifyEvent{
				Time: e.Time, Requestor: e.Requestor, Selection: e.Selection, Target: e.Target, Property: e.Property,
			}
			xproto.SendEvent(s.conn, false, e.Requestor, 0, string(answer.Bytes()))
		}
	}
}
