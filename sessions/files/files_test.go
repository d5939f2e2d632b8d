package files

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/api/wire"
)

// rig is a workspace, beside a folder that must stay out of reach.
type rig struct {
	*testing.T
	*Workspace
	outside string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{T: t, outside: t.TempDir()}
	workspace, err := Open(t.TempDir())
	r.ok(err)
	t.Cleanup(workspace.Close)
	r.Workspace = workspace
	r.ok(os.WriteFile(filepath.Join(r.outside, "secret"), []byte("secret"), 0o600))
	return r
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) same(got, want any) {
	r.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.Errorf("(-want +got):\n%s", diff)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) write(name, text string) {
	r.ok(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.ok(os.WriteFile(r.path(name), []byte(text), 0o644))
}

// contents maps each file under a folder to its text.
func contents(dir string) map[string]string {
	found := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Type().IsRegular() {
			text, _ := os.ReadFile(path)
			found[strings.TrimPrefix(path, dir+"/")] = string(text)
		}
		return nil
	})
	return found
}

func anyRoom(*os.File, int64) error { return nil }

func (r *rig) upload(request wire.Upload, contents io.Reader) error {
	upload, err := r.Upload(request, anyRoom)
	if err != nil {
		return err
	}
	_, err = upload.Receive(contents)
	return err
}

func TestNothingLeadsOutside(t *testing.T) {
	r := newRig(t)
	r.write("src/main.go", "package main")
	r.ok(os.Symlink(r.outside, r.path("absolute")))
	r.ok(os.Symlink("../../"+filepath.Base(r.outside), r.path("src/relative")))
	r.ok(os.Symlink(r.outside+"/secret", r.path("secret")))
	r.ok(os.Symlink(r.outside+"/planted", r.path("dangling")))

	for _, folder := range []string{"..", "src/../..", r.outside, "absolute", "src/relative"} {
		_, listErr := r.List(wire.FilesRequest{Path: folder})
		_, viewErr := r.View(folder + "/secret")
		uploadErr := r.upload(wire.Upload{Path: folder + "/secret", Replace: true}, strings.NewReader("x"))
		for _, err := range []error{listErr, viewErr, uploadErr} {
			if wire.KindOf(err) != wire.Denied {
				t.Errorf("%s: got %v", folder, err)
			}
		}
	}
	_, err := r.View("secret")
	r.same(wire.KindOf(err), wire.Denied)
	for _, link := range []string{"secret", "dangling"} {
		r.same(wire.KindOf(r.upload(wire.Upload{Path: link, Replace: true}, strings.NewReader("x"))), wire.Invalid)
	}
	r.same(contents(r.outside), map[string]string{"secret": "secret"})
}

func TestAListingSortsAndExplains(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"b.txt", "A.txt", "src/main.go", "line\nbreak", "evil\u202egnp.sh", "caf\xe9"} {
		r.write(name, "text")
	}
	r.ok(os.Symlink(r.path("src"), r.path("inner")))
	r.ok(os.Symlink(r.outside, r.path("outer")))
	r.ok(os.Symlink("loop", r.path("loop")))
	r.ok(syscall.Mkfifo(r.path("pipe"), 0o600))

	list, err := r.List(wire.FilesRequest{})
	r.ok(err)
	var got []string
	for _, file := range list.Files {
		got = append(got, fmt.Sprintf("%s %q", file.Kind, file.Path))
		r.same(file.Problem != "", file.Kind == wire.OtherEntry)
		r.same(strings.ContainsAny(file.Name, "\n\u202e"), false)
	}
	r.same(got, []string{
		`folder "inner"`, `folder "src"`, `file "A.txt"`, `file "b.txt"`, `other ""`, `file "evil\u202egnp.sh"`,
		`file "line\nbreak"`, `other "loop"`, `other "outer"`, `other "pipe"`,
	})

	// An absolute link that stays inside works, and a pipe holds nothing up.
	view, err := r.View("inner/main.go")
	r.ok(err)
	r.same(view.Lines[0].String(), "text")
	_, err = r.View("pipe")
	r.same(wire.KindOf(err), wire.Invalid)
	_, err = r.List(wire.FilesRequest{Path: "pipe"})
	r.same(wire.KindOf(err), wire.Invalid)
	r.same(wire.KindOf(r.upload(wire.Upload{Path: "pipe/x"}, strings.NewReader("x"))), wire.Invalid)
}

func TestALargeFolderComesInPages(t *testing.T) {
	r := newRig(t)
	for i := range wire.MaxFilesPage + 5 {
		r.write(fmt.Sprintf("File%04d", i), "")
	}
	for request, want := range map[wire.FilesRequest][]any{
		{}:                         {1005, 1000, "File0000"},
		{From: 1000}:               {1005, 5, "File1000"},
		{Search: "fILE099"}:        {10, 10, "File0990"},
		{Search: "1004", From: -1}: {1, 1, "File1004"},
	} {
		list, err := r.List(request)
		r.ok(err)
		r.same([]any{list.Total, len(list.Files), list.Files[0].Name}, want)
	}
}

func TestTextReadsTheSameHoweverItWasSaved(t *testing.T) {
	r := newRig(t)
	for name, text := range map[string]string{
		"clean":   "café\nau lait\n",
		"windows": "\ufeffcafé\r\nau lait\r\n",
		"western": "caf\xe9\r\nau lait",
		"utf16":   "\xff\xfec\x00a\x00f\x00\xe9\x00\n\x00a\x00u\x00 \x00l\x00a\x00i\x00t\x00",
	} {
		r.write(name, text)
		view, err := r.View(name)
		r.ok(err)
		r.same(fmt.Sprint(name, view.Lines, view.Note), name+"[café au lait]")
	}
}

func TestAViewIsBoundedAndSaysWhatIsMissing(t *testing.T) {
	r := newRig(t)
	var picture bytes.Buffer
	r.ok(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2))))
	for name, c := range map[string]struct {
		text, note           string
		lines, blocks, width int
	}{
		"README.MD":   {text: "# Tides\n\nHigh at six.\n", lines: 3, blocks: 2},
		"misnamed.md": {text: picture.String(), width: 3},
		"cut.png":     {text: picture.String()[:40], note: "damaged"},
		"bomb.gif":    {text: "GIF89a\xff\xff\xff\xff\x00\x00\x00;", note: "too large"},
		"program":     {text: "\x7fELF\x00", note: "neither text"},
		"empty":       {note: "empty"},
		"many":        {text: strings.Repeat("x\n", maxTextLines+1), lines: maxTextLines, note: "Only the start"},
		"huge":        {text: strings.Repeat("é", maxTextBytes), lines: 1, note: "Only the start"},
		"minified":    {text: strings.Repeat("x", maxLineBytes+1), lines: 1, note: "cut short"},
	} {
		r.write(name, c.text)
		view, err := r.View(name)
		r.ok(err)
		r.same([]any{name, len(view.Lines), len(view.Blocks), view.Width}, []any{name, c.lines, c.blocks, c.width})
		if !strings.Contains(view.Note, c.note) || (c.note == "") != (view.Note == "") {
			t.Errorf("%s has the note %q, want %q", name, view.Note, c.note)
		}
	}
}

func TestAnUploadIsWholeOrNothing(t *testing.T) {
	r := newRig(t)
	r.write("run.sh", "old")
	r.ok(os.Chmod(r.path("run.sh"), 0o700))
	cut := func() io.Reader {
		return io.MultiReader(strings.NewReader("ha"), iotest.ErrReader(io.ErrUnexpectedEOF))
	}

	r.same(wire.KindOf(r.upload(wire.Upload{Path: "run.sh"}, strings.NewReader("new"))), wire.Conflict)
	r.same(wire.KindOf(r.upload(wire.Upload{Path: "run.sh", Replace: true}, cut())), wire.Failed)
	r.same(wire.KindOf(r.upload(wire.Upload{Path: "fresh"}, cut())), wire.Failed)
	r.same(wire.KindOf(r.upload(wire.Upload{Path: "fresh", Size: 9}, strings.NewReader("short"))), wire.Failed)
	r.same(wire.KindOf(r.upload(wire.Upload{Path: "absent/fresh"}, strings.NewReader("x"))), wire.NotFound)
	r.same(contents(r.dir), map[string]string{"run.sh": "old"})

	slow, err := r.Upload(wire.Upload{Path: "raced"}, anyRoom)
	r.ok(err)
	r.write("raced", "the owner's")
	_, err = slow.Receive(strings.NewReader("late"))
	r.same(wire.KindOf(err), wire.Conflict)

	r.ok(r.upload(wire.Upload{Path: "run.sh", Replace: true}, strings.NewReader("new")))
	r.same(contents(r.dir), map[string]string{"run.sh": "new", "raced": "the owner's"})
	info, err := os.Stat(r.path("run.sh"))
	r.ok(err)
	r.same(info.Mode(), fs.FileMode(0o700))
}

func TestADiskWithoutNamelessFilesIsAsSafe(t *testing.T) {
	r := newRig(t)
	folder, err := r.openFolder(".")
	r.ok(err)
	defer folder.Close()
	for _, text := range []string{"first", "second"} {
		file, err := stageHidden(folder)
		r.ok(err)
		_, err = file.WriteString(text)
		r.ok(err)
		r.same(errors.Is(file.create("name"), fs.ErrExist), text == "second")
		file.discard()
	}
	r.same(contents(r.dir), map[string]string{"name": "first"})
}

func TestAttachmentsGetPlainNamesAndAreBounded(t *testing.T) {
	r := newRig(t)
	store := Attachments(r.path("attachments"))
	attach := func(session, name string) string {
		upload, err := store.Upload(wire.Upload{Session: session, Path: name}, anyRoom)
		r.ok(err)
		file, err := upload.Receive(strings.NewReader(name))
		r.ok(err)
		return file.Path
	}
	for _, name := range []string{"Screen shot (1).png", "Screen shot 1.png", "../../$(id)\n.txt", ""} {
		attach("kept", name)
	}
	attach("forgotten", "a.png")
	longAgo := time.Now().Add(-maxAttachedAge - time.Hour)
	r.ok(os.Chtimes(attach("kept", "old.png"), longAgo, longAgo))
	large := attach("kept", "large.png")
	r.ok(os.Truncate(large, maxAttachedBytes))
	r.ok(os.Chtimes(large, time.Time{}, time.Now().Add(-time.Hour)))

	store.Sweep(func(session string) bool { return session == "kept" })
	r.same(contents(string(store)), map[string]string{
		"kept/Screen-shot-1.png":   "Screen shot (1).png",
		"kept/Screen-shot-1-2.png": "Screen shot 1.png",
		"kept/id.txt":              "../../$(id)\n.txt",
		"kept/file":                "",
	})
	_, err := store.Upload(wire.Upload{Session: "kept", Size: maxAttachment + 1}, anyRoom)
	r.same(wire.KindOf(err), wire.Limit)
}
