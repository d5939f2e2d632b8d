package gui

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage"
	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

func sampleFile(path string, kind wire.EntryKind) wire.File {
	return wire.File{
		Path:     path,
		Name:     filepath.Base(path),
		Kind:     kind,
		Size:     1800,
		Modified: time.Now().Add(-time.Hour),
	}
}

const longName = "A very long name for the notes on the tides of the northern harbours.txt"

// answerFiles gives every session a workspace. Its folder "many" has 2,500 files.
func (d *desk) answerFiles() {
	folders := map[string][]wire.File{"": {
		sampleFile("empty", wire.FolderEntry), sampleFile("many", wire.FolderEntry),
		sampleFile(longName, wire.FileEntry), sampleFile("chart.png", wire.FileEntry),
		sampleFile("README.md", wire.FileEntry), sampleFile("tides.db", wire.FileEntry),
		{Path: "secrets", Name: "secrets", Kind: wire.OtherEntry, Problem: "It leads outside the workspace."},
	}}
	for i := range 2500 {
		folders["many"] = append(folders["many"], sampleFile(fmt.Sprintf("many/day-%04d", i), wire.FileEntry))
	}
	d.helper.Handle("Files", func(args ...any) (any, error) {
		request := requestIn[wire.FilesRequest](args)
		differs := func(file wire.File) bool { return !strings.Contains(file.Name, request.Search) }
		files := slices.DeleteFunc(slices.Clone(folders[request.Path]), differs)
		page := files[request.From:min(request.From+wire.MaxFilesPage, len(files))]
		return wire.FileList{Path: request.Path, Files: page, Total: len(files)}, nil
	})

	chart := image.NewRGBA(image.Rect(0, 0, 640, 400))
	draw.Draw(chart, chart.Rect, image.NewUniform(kit.Info.Text()), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, chart)
	views := map[any]wire.FileView{
		longName: {
			Lines: rich.Plain(strings.Repeat("High water at six, and again at half past.\n", 300)),
			Note:  "Only the start is shown: 300 lines.",
		},
		"chart.png": {Image: encoded.Bytes(), Width: 1280, Height: 800},
		"tides.db":  {Note: "This is neither text nor an image that can be shown."},
		"README.md": {Lines: rich.Plain("# Tides\n\nWhen the water is high."), Blocks: []wire.Block{
			{Kind: wire.HeadingBlock, Level: 1, Lines: rich.Plain("Tides")},
			{Kind: wire.ParagraphBlock, Lines: rich.Plain("When the water is high.")},
		}},
	}
	d.helper.Handle("ViewFile", func(args ...any) (any, error) { return views[args[1]], nil })
}

func requestIn[T any](args []any) (request T) {
	_ = json.Unmarshal([]byte(args[0].(string)), &request)
	return request
}

// answerThroughSocket writes lines of JSON to a call's last argument.
func answerThroughSocket(args []any, lines ...any) (any, error) {
	for _, line := range lines {
		text, _ := json.Marshal(line)
		if _, err := unix.Write(int(args[len(args)-1].(dbus.UnixFD)), append(text, '\n')); err != nil {
			return nil, err
		}
	}
	return "", nil
}

// openFiles shows the files of "notes", which has an agent.
func (d *desk) openFiles() *filesView {
	d.open(Sessions)
	notes, _ := d.window.state.session("notes")
	d.window.terminal.showTab(notes, filesTab)
	d.Settle()
	return d.window.terminal.views[filesTab].(*filesView)
}

func (d *desk) pass(duration time.Duration) {
	time.Sleep(duration)
	d.Settle()
}

func TestFilesFitInEveryState(t *testing.T) {
	guitest.AtEachTextSize(t, func(t *testing.T) {
		for name, c := range map[string]struct{ tap, shows string }{
			"folder":   {shows: "README.md"},
			"empty":    {"empty", "This folder is empty"},
			"text":     {longName, "Only the start is shown"},
			"markdown": {"README.md", "When the water is high."},
			"image":    {"chart.png", "1280 × 800"},
			"binary":   {"tides.db", "neither text nor an image"},
			"search":   {"Search", "Find by name"},
		} {
			guitest.Run(t, name, func(w *guitest.Window) {
				d := newDesk(w)
				d.openFiles()
				if c.tap != "" {
					d.Tap(c.tap)
				}
				d.See(c.shows)
				d.Fits()
			})
		}

		guitest.Run(t, "troubles", func(w *guitest.Window) {
			d := newDesk(w)
			answer := make(chan error)
			d.interceptWith(func(_ context.Context, method string) error {
				if method == "Files" || method == "ViewFile" {
					return <-answer
				}
				return nil
			})
			d.openFiles()
			d.See("Loading…")
			answer <- wire.Errorf(wire.WorkspaceMissing, "The workspace is missing.")
			d.See("The workspace is missing.")
			d.Fits()
			d.Tap("Try again")
			answer <- nil
			d.Tap("README.md")
			answer <- wire.Errorf(wire.NotFound, "It has been deleted.")
			d.See("It has been deleted.", "Try again")

			d.Escape()
			d.helper.Away(errAway)
			d.See("README.md", "What you see may be out of date")
			d.interceptWith(func(_ context.Context, method string) error {
				d.T.Errorf("the view calls %s after the helper has gone", method)
				return nil
			})
			d.pass(2 * filesPause)
			d.Fits()
		})
	})
}

func TestFilesAreBrowsedSearchedAndAttached(t *testing.T) {
	guitest.Run(t, "story", func(w *guitest.Window) {
		d := newDesk(w)
		files := d.openFiles()
		d.Tap("secrets")
		d.See("It leads outside the workspace.")

		d.Tap("many")
		d.SeeNo("day-0999")
		for _, more := range []string{"Show more (1500)", "Show more (500)"} {
			files.folder.rows.ScrollToEnd()
			d.Tap(more)
		}
		d.helper.Changed()
		d.pass(filesPause)
		d.See("day-1999", "day-2000")
		d.Tap("Search")
		d.Type("2499")
		d.See("day-2499")
		d.SeeNo("day-2000")
		d.Escape()
		d.Escape()

		d.Tap("README.md", "Source")
		d.See("# Tides")
		d.Tap("Attach to the prompt")
		if got := d.window.draftOf(
			"notes",
		).Files; !slices.Equal(
			got,
			[]string{guitest.Home + "/Work/notes/README.md"},
		) {
			d.T.Errorf("the draft has %q", got)
		}
	})
}

func TestAFileThatChangesIsShownAgainInItsPlace(t *testing.T) {
	guitest.Run(t, "log", func(w *guitest.Window) {
		d := newDesk(w)
		grow := func(lines int) {
			file := sampleFile("build.log", wire.FileEntry)
			file.Size = int64(lines)
			d.helper.Answer("Files", wire.FileList{Files: []wire.File{file}, Total: 1})
			d.helper.Answer("ViewFile", wire.FileView{Lines: rich.Plain(strings.Repeat("ok\n", lines))})
		}
		grow(200)
		rows := d.openFiles().file.rows
		d.Tap("build.log")
		rows.View.ScrollTo(900)
		d.pass(2 * filesPause)
		grow(400)
		d.pass(filesPause)
		d.See("400 B")
		if calls := len(d.helper.Calls("ViewFile")); calls != 2 || rows.View.Offset() != 900 {
			d.T.Errorf("the file was read %d times, and is scrolled to %v", calls, rows.View.Offset())
		}
	})
}

func TestDroppedFilesReplaceNothingUnasked(t *testing.T) {
	var dropped []fyne.URI
	for _, name := range []string{"kept #1.txt", "replaced.txt", "new.txt"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
		dropped = append(dropped, storage.NewFileURI(path))
	}
	guitest.Run(t, "drop", func(w *guitest.Window) {
		d := newDesk(w)
		var stored []string
		d.helper.Handle("Upload", func(args ...any) (any, error) {
			request := requestIn[wire.Upload](args)
			if request.Attachment {
				request.Path = "/attachments/" + request.Path
			} else if request.Path != "empty/new.txt" && !request.Replace {
				return nil, wire.Errorf(wire.Conflict, "It is already there.")
			}
			stored = append(stored, request.Path)
			return answerThroughSocket(args, wire.Uploaded{File: new(sampleFile(request.Path, wire.FileEntry))})
		})
		d.openFiles()
		d.Tap("empty")
		d.window.dropped(fyne.Position{}, dropped)
		d.See("already has empty/kept #1.txt")
		d.Fits()
		d.Tap("Keep the old one")
		d.See("already has empty/replaced.txt")
		d.pass(holdTime)
		d.Tap("Replace")
		d.See("Uploaded new.txt")

		d.Tap("Chat")
		d.window.dropped(fyne.Position{}, dropped[2:])
		d.Settle()
		want := []string{"empty/replaced.txt", "empty/new.txt", "/attachments/new.txt"}
		if attached := d.window.draftOf(
			"notes",
		).Files; !slices.Equal(stored, want) ||
			!slices.Equal(attached, want[2:]) {
			d.T.Errorf("%q were stored, and %q attached", stored, attached)
		}
	})
}

func TestAKioskOffersNoneOfItsOwnFiles(t *testing.T) {
	guitest.Run(t, "kiosk", func(w *guitest.Window) {
		d := newDesk(w)
		d.open(Home)
		d.makeKiosk(wire.Lock{HasPassphrase: true}, nil)
		notes, _ := d.window.state.session("notes")
		d.window.terminal.showTab(notes, filesTab)
		d.Tap("README.md")
		d.See("Attach to the prompt")
		d.SeeNo("Upload", "Save a copy")
	})
}

func TestASelectionGoesToTheWorkspacesAgent(t *testing.T) {
	guitest.Run(t, "none is running", func(w *guitest.Window) {
		d := newDesk(w)
		d.helper.Answer("StartAgent", wire.Session{ID: "fresh", State: wire.Detached})
		d.open(Sessions)
		blog, _ := d.window.state.session("blog")
		d.window.askAbout(blog, "failed: @/etc/hosts\nme@example.org")
		d.Fits()
		d.Tap("Start the agent")
		d.Settle()
		dir := requestIn[wire.NewAgent](d.helper.Calls("StartAgent")[0]).Dir
		text := d.window.draftOf("fresh").Text
		if dir != blog.Workspace || text != "> failed: \\@/etc/hosts\n> me@example.org\n\n" {
			d.T.Errorf("the agent in %q has the draft %q", dir, text)
		}
	})
}

func TestThePreviewsBarsFit(t *testing.T) {
	guitest.AtEachTextSize(t, func(t *testing.T) {
		guitest.Run(t, "bars", func(w *guitest.Window) {
			d := newDesk(w)
			d.helper.Fail("PreviewApp", wire.Errorf(wire.Failed, "The build failed."))
			d.open(Apps)
			d.window.preview(guitest.App().Dir)
			d.See("The build failed.")
			if d.Look().Control("Show the agent") != nil {
				d.T.Error("a page that is not there can be shown to the agent")
			}
			d.Fits()

			page, _ := frontPage[*previewPage](d.window)
			page.startPicking()
			d.See("Tap the part that you mean")
			d.Fits()
			d.Escape()
			d.See("Show the agent")
		})
	})
}
