package gui

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/display/xclipboard"
)

// This file hands things to an agent: a dropped file, a pasted image, selected text. Each goes into the
// draft of its next prompt, where the owner sees it before it is sent.

const (
	clipboardPatience = 5 * time.Second
	// maxQuote bounds a terminal's selection. Its end is kept, since that is where a failure is.
	maxQuote = 16 << 10
)

// dropped takes files from the desktop. In Files they are uploaded, and elsewhere in a session attached.
func (w *window) dropped(_ fyne.Position, items []fyne.URI) {
	var sources []string
	for _, item := range items {
		sources = append(sources, item.Path())
	}
	s := w.terminal.session
	files, inFiles := w.terminal.views[w.terminal.tab].(*filesView)
	switch {
	case w.screen != Terminal || s.ID == "" || w.stage.Covered():
		w.stage.Say("Open a session, and drop the file on that.", kit.Neutral)
	case inFiles:
		files.folder.upload(sources)
	case s.Agent != nil:
		place := wire.Upload{Session: s.ID, Attachment: true}
		w.uploadAll(place, sources, func(file wire.File) { w.attachToDraft(s, file.Path) })
	default:
		w.offerUpload(s, sources)
	}
}

func (w *window) offerUpload(s wire.Session, sources []string) {
	upload := kit.Action{Name: "Upload", Kind: kit.Primary, Do: func() {
		w.uploadAll(wire.Upload{Session: s.ID}, sources, func(file wire.File) {
			w.stage.Say("Uploaded "+file.Name+".", kit.Success)
		})
	}}
	where := fmt.Sprintf("This copies %s into %s.", words.Count(len(sources), "file"), w.shortPath(s.Workspace))
	w.stage.Ask("Upload to the workspace?", upload, kit.NewListing(where, kit.Body))
}

// pasteImage attaches the clipboard's image, if it has one, to a session's next prompt.
func (w *window) pasteImage(session string) {
	read := func(ctx context.Context) ([]byte, error) {
		ctx, cancel := context.WithTimeout(ctx, clipboardPatience)
		defer cancel()
		return xclipboard.Image(ctx)
	}
	request(read, func(image []byte, err error) {
		if s, known := w.state.session(session); known && err == nil {
			w.attachImage(s, "pasted", image, func() {})
		} else if !errors.Is(err, xclipboard.ErrNoImage) {
			w.stage.Report(err)
		}
	})
}

// attachImage stores an image outside the workspace, and adds it to a session's next prompt.
func (w *window) attachImage(s wire.Session, stem string, image []byte, attached func()) {
	extension := strings.TrimPrefix(http.DetectContentType(image), "image/")
	wanted := wire.Upload{Session: s.ID, Path: stem + "." + extension, Size: int64(len(image)), Attachment: true}
	store := func(ctx context.Context) (wire.File, error) {
		return w.client.Upload(ctx, wanted, bytes.NewReader(image))
	}
	request(store, func(file wire.File, err error) {
		w.stage.Report(err)
		if err == nil {
			w.attachToDraft(s, file.Path)
			attached()
		}
	})
}

// askAbout quotes a terminal's selection to the agent that works in the session's workspace.
func (w *window) askAbout(s wire.Session, selection string) {
	if len(selection) > maxQuote {
		selection = "…" + strings.ToValidUTF8(selection[len(selection)-maxQuote:], "")
	}
	w.withAgent(s.ID, s.Workspace, func(agent wire.Session) { w.quoteInDraft(agent, words.Inert(selection)) })
}

// withAgent finds a session whose agent is running: the preferred one, or else the last used in a folder.
// If there is none, it offers to start one there.
func (w *window) withAgent(preferred, dir string, use func(wire.Session)) {
	var candidates []wire.Session
	for _, s := range w.state.live() {
		if s.Agent == nil || !s.Agent.Running {
			continue
		}
		if s.ID == preferred {
			use(s)
			return
		}
		if s.Workspace == dir {
			candidates = append(candidates, s)
		}
	}
	if s, found := wire.MostRecent(candidates); found {
		use(s)
		return
	}
	start := kit.Action{Name: "Start the agent", Kind: kit.Primary, Do: func() { w.startAgentIn(dir, use) }}
	w.stage.Ask("No agent is running here", start,
		kit.NewListing("Start one in "+w.shortPath(dir)+"? Nothing is sent until you choose Send.", kit.Body))
}

func (w *window) startAgentIn(dir string, use func(wire.Session)) {
	grid := w.terminal.console.Terminal.GridSize()
	wanted := wire.NewAgent{Dir: dir, Cols: grid.X, Rows: grid.Y}
	start := func(ctx context.Context) (wire.Session, error) { return w.client.StartAgent(ctx, wanted) }
	request(start, func(s wire.Session, err error) {
		w.stage.Report(err)
		if err == nil {
			use(s)
		}
	})
}
