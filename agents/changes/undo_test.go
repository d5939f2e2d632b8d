package changes

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestUndoRestoresEveryByteAndLeavesGitAlone(t *testing.T) {
	d := newDesk(t, map[string]string{
		".gitattributes": "* text eol=lf filter=trap\n", "crlf": "a\r\nb\r\n", "secret/key": "k", "folder/a": "a",
		"file": "f", "nested/a": "a", "built/kept": "tracked", ".gitignore": "built/\n",
	})
	d.sh(`git init -q nested; git init -q; git add -f built crlf; chmod 700 secret; chmod 600 secret/key; mkdir empty
		for repository in . nested; do
			git -C $repository config core.fsmonitor "touch $PWD/../ran"
			git -C $repository config filter.trap.clean "touch $PWD/../ran"
		done`)
	before := d.contents()
	records := Contents(t, d.dir+"/.git")
	d.turn(`echo c >> crlf; rm -r secret folder file empty; echo now > folder; mkdir -p file/deep; echo > file/deep/a
		echo b > nested/a; echo new > built/kept`)
	after := d.contents()

	d.undo(wire.UndoRequest{})
	d.equal(d.contents(), before)
	d.redo()
	d.equal(d.contents(), after)
	d.equal(Contents(t, d.dir+"/.git"), records)
	d.equal(d.sh("ls .."), "work")
}

func TestUndoKeepsTheOwnersEditsOrChangesNothing(t *testing.T) {
	d := newDesk(t, map[string]string{"a": numbered(9), "b": "b\n"})
	d.turn("sed -i 5s/.*/agent/ a; echo agent > b; mkdir new; echo > new/c")
	d.sh("sed -i 9s/.*/mine/ a; echo mine > b; echo mine > new/d")
	edited := d.contents()

	preview, err := d.PreviewUndo(d.who, wire.UndoRequest{})
	d.must(err)
	d.equal(len(preview.Overlaps), 1)
	d.equal(preview.Overlaps[0].Lines[1].Spans.String(), "mine")
	_, err = d.Undo(d.who, wire.UndoRequest{})
	d.refused(err, wire.Conflict, "overlap in b")
	d.equal(d.contents(), edited)

	preview, err = d.PreviewUndo(d.who, wire.UndoRequest{Path: "a"})
	d.must(err)
	d.sh("sed -i 1s/.*/mine/ a")
	_, err = d.Undo(d.who, wire.UndoRequest{Path: "a", Preview: preview.ID})
	d.refused(err, wire.Conflict, "changed since that preview")
	d.equal(d.undo(wire.UndoRequest{Path: "a"}).Files[0].Detail, "Later edits stay")
	d.undo(wire.UndoRequest{Path: "new/c"})
	d.equal(d.sh("cat a b | xargs; ls new"), "mine 2 3 4 5 6 7 8 mine mine\nd")
	d.equal(d.change(wire.ChangeRequest{}).Turns[0].Status, "Partly undone")
	d.equal(d.Standing("one").Files, 1)
}

func TestUndoSparesWhatWasSavedWhileNoToolRan(t *testing.T) {
	d := newDesk(t, map[string]string{"a": "0\n", "b": "0\n", "gone": "0\n"})
	d.begin()
	d.report()
	call := agents.ToolCall{Began: tick()}
	d.sh("echo agent > a; rm gone; mkdir new; echo agent > new/c")
	call.Ended = tick()
	time.Sleep(logLag)
	d.sh("echo mine > b; echo mine > new/d")
	d.agent.Log = &toolLog{call}
	d.agent.Ended = tick()
	d.report()
	d.says(d.change(wire.ChangeRequest{}).Warning, "probably by you, in b, new/d.")

	// In this turn the agent only talks, so a plain undo means the one before.
	d.agent.Log = &toolLog{}
	d.says(d.turn("echo mine > e").NoUndo, "probably your own work")
	done := d.undo(wire.UndoRequest{})
	d.equal(done.Title, "Undo turn 1")
	d.says(done.Summary, "changes 3 files, and leaves 2 alone")
	d.equal(d.sh("grep -r . | sort | xargs"), "a:0 b:mine e:mine gone:0 new/d:mine")
	_, err := d.Undo(d.who, wire.UndoRequest{})
	d.refused(err, wire.NotFound, "no change to undo")

	d.undo(wire.UndoRequest{Path: "b"})
	d.equal(d.read("b"), "0\n")
}

func TestUndoGoesBackToATurnAndRedoWorksEvenOverAnEdit(t *testing.T) {
	d := newDesk(t, map[string]string{"a": "0\n"})
	d.turn("echo 1 > a")
	d.turn("echo 2 > a; echo 2 > b")
	d.turn("echo 3 > a")
	_, err := d.Undo(d.who, wire.UndoRequest{Turn: 2})
	d.refused(err, wire.Conflict, "overlap in a")
	d.equal(d.undo(wire.UndoRequest{Turn: 2, Since: true}).Title, "Undo turns 2 to 3")
	d.equal(d.sh("cat *"), "1")

	tell := func(failure error) (note string) {
		_ = d.Tell("one", func(text string) error {
			note = text
			return failure
		})
		return note
	}
	tell(io.ErrClosedPipe)
	d.says(tell(io.ErrClosedPipe), "undid your edits of turns 2 to 3, in these files: a, b.")
	d.redo()
	d.equal(tell(nil), "")

	d.undo(wire.UndoRequest{All: true})
	d.says(tell(nil), "turns 1 to 3")
	d.equal(tell(nil), "")
	d.sh("echo mine > a; echo mine too > a.redo")
	d.says(d.redo().Files[2].Detail, "goes to a.redo-2")
	d.equal(d.sh("cat a a.redo a.redo-2 b"), "mine\nmine too\n3\n2")
	d.says(tell(nil), "[Archipelago Terminal] The user brought back")
}

func TestUndoNeverHarmsAFileThatSnapshotsLeaveOut(t *testing.T) {
	d := newDesk(t, map[string]string{
		".gitignore": ".env\ndata/\n", ".env": "secret", "data/only": "mine", "hidden": "mine", "grows": "small",
		"../photo": "mine",
	})
	d.sh("truncate -s 11M shrinks")
	d.turn(`echo hidden > .gitignore; sed -i s/secret/changed/ .env; echo more >> hidden; echo small > shrinks
		mv ../photo .; echo agent > grows; echo agent > log`)
	d.sh("truncate -s 11M grows; mkdir -p .git/info; git init -q; echo log > .git/info/exclude")
	want := d.contents()
	want[".gitignore"] = "-rw-r--r-- .env\ndata/\n"

	done := d.undo(wire.UndoRequest{})
	d.equal(d.contents(), want)
	d.equal(done.Files[1:3], []wire.UndoFile{
		{Path: "grows", Verb: "Keep", Detail: "It is over 10 MB now"},
		{Path: "log", Verb: "Keep", Detail: "It is ignored now"},
	})
	d.says(done.Files[3].Detail, "may be the only copy")
}

func TestNoLinkLeadsAWriteOutside(t *testing.T) {
	d := newDesk(t, map[string]string{"folder/a": "a", "file": "a", "shared": "a", "../outside/file": "theirs"})
	d.turn("rm folder/a; ln -sf ../outside/file file; ln -f shared ../outside/shared; echo b > shared")
	d.sh("rmdir folder; ln -s ../outside folder")
	outside := Contents(t, filepath.Join(d.options.Home, "outside"))

	_, err := d.Undo(d.who, wire.UndoRequest{})
	d.refused(err, wire.Conflict, "overlap in folder/a")
	d.undo(wire.UndoRequest{Path: "file"})
	d.undo(wire.UndoRequest{Path: "shared"})
	d.equal(d.read("file")+d.read("shared"), "aa")

	d.sh("mv ../work ../moved; ln -s outside ../work")
	_, err = d.Undo(d.who, wire.UndoRequest{Redo: true})
	d.refused(err, wire.WorkspaceMissing, "moved")
	d.equal(Contents(t, filepath.Join(d.options.Home, "outside")), outside)
}

func TestAnUndoThatCannotBeWrittenChangesNothing(t *testing.T) {
	if os.Getuid() == 0 {
		// Root can write anywhere, so the test runs again as another user, who owns the same files.
		again := exec.Command(testrig.Need(t, "unshare"), "--map-user=1000", os.Args[0], "-test.run=^"+t.Name()+"$")
		if output, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	d := newDesk(t, map[string]string{"a": "0", "locked/b": "0", "z": "0"})
	d.turn("for file in a locked/b z; do echo 1 > $file; done; mkdir new; echo > new/c")
	d.sh("chmod 555 locked")
	want := d.contents()
	_, err := d.Undo(d.who, wire.UndoRequest{})
	d.refused(err, wire.Failed, "locked/b could not be written")
	d.equal(d.contents(), want)

	d.sh("chmod 755 locked; for object in ../../changes/store/objects/*/*; do echo damage > $object; done")
	want = d.contents()
	_, err = d.Undo(d.who, wire.UndoRequest{})
	d.refused(err, wire.Storage, "damaged")
	d.equal(d.contents(), want)
}

func TestAnUndoThatWasCutShortIsFinishedAroundTheOwnersEdits(t *testing.T) {
	d := newDesk(t, map[string]string{"a": "0", "b": "0", "c": "0"})
	d.turn("for file in a b c; do echo 1 > $file; done")
	d.must(<-d.enqueue("one", func(s *subject) (err error) {
		s.Applying, _, err = s.propose(wire.UndoRequest{})
		d.must(err)
		d.equal(s.store.Apply(d.dir, []snapshot.Edit{s.Applying.Steps[0]}), map[string]error{})
		return s.save()
	}))
	d.sh("echo half > .archy-undo; echo mine > c")

	d.restart()
	d.equal(d.change(wire.ChangeRequest{}).Turns[0].Status, "Partly undone")
	d.equal(d.sh("ls -A | xargs; cat a b c"), "a b c\n00mine")
}
