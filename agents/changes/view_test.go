package changes

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
)

func TestATurnListsEveryKindOfChange(t *testing.T) {
	var small, large bytes.Buffer
	_ = png.Encode(&small, image.NewGray(image.Rect(0, 0, 1, 1)))
	_ = png.Encode(&large, image.NewGray(image.Rect(0, 0, 90, 90)))
	d := newDesk(t, map[string]string{
		"edit.go": "package a\n", "old": numbered(30), "gone": "x\n", "run": "y\n", "logo.png": small.String(),
		"../large.png": large.String(), "package.json": "{}",
	})
	change := d.turn(`echo 'func A() {}' >> edit.go; mv old new; echo 31 >> new; rm gone; chmod +x run
		cp ../large.png logo.png; printf 'a\0b' > data; ln -s /etc/passwd link; : > empty; mkfifo pipe
		echo z > "$(printf 'odd\n\377')"; truncate -s 11M big; mkdir node_modules; echo > node_modules/dep`)

	d.equal(listed(change.Files), []string{
		"Added data +0 -0 3 B", "Edited edit.go +1 -0", "Added empty +0 -0 Empty", "Deleted gone +0 -1",
		"Added link +1 -0 A link", fmt.Sprintf("Edited logo.png +0 -0 %d B to %d B", small.Len(), large.Len()),
		"Moved old new +1 -0", "Added " + change.Files[7].Path + " +1 -0", "Edited run +0 -0 Now executable",
	})
	d.equal(change.Summary, "9 files, +4 -1")
	d.says(change.LeftOut[0], "big, pipe")
	d.says(change.NoCommit, "not in a Git repository")
	d.equal(d.Standing("one").Files, 9)

	link, err := d.Diff(d.who, wire.DiffRequest{Change: change.ID, Path: "link"})
	d.must(err)
	d.equal(link.Lines[0].Spans.String(), "/etc/passwd")

	odd, err := d.Diff(d.who, wire.DiffRequest{Change: change.ID, Path: change.Files[7].Path})
	d.must(err)
	d.equal(odd.Lines[0].Spans.String(), "z")
	source, err := d.Diff(d.who, wire.DiffRequest{Change: change.ID, Path: "edit.go"})
	d.must(err)
	d.equal(source.Lines[1].Spans[0], wire.Span{Text: "func", Tone: wire.KeywordTone})
	before, err := d.Image(d.who, wire.ImageRequest{Change: change.ID, Path: "logo.png", Before: true})
	d.must(err)
	d.equal(before, small.Bytes())
	_, err = d.Diff(d.who, wire.DiffRequest{Change: "../record", Path: "edit.go"})
	d.refused(err, wire.NotFound, "no longer kept")
}

func TestAnyPageOfADiffCanBeRead(t *testing.T) {
	d := newDesk(t, nil)
	change := d.turn("seq 1000 > long; head -c 9000 /dev/zero | tr '\\0' x > wide")
	for _, span := range [][2]int{{0, 1}, {199, 2}, {150, 700}, {990, 200}, {1000, 5}, {5000, 5}} {
		page, err := d.Diff(d.who, wire.DiffRequest{Change: change.ID, Path: "long", From: span[0], Limit: span[1]})
		d.must(err)
		d.equal(len(page.Lines), max(min(span[1], 1000-span[0]), 0))
		for i, line := range page.Lines {
			d.equal(line.Spans.String(), fmt.Sprint(span[0]+i+1))
		}
	}
	wide, err := d.Diff(d.who, wire.DiffRequest{Change: change.ID, Path: "wide"})
	d.must(err)
	d.says(wide.Lines[0].Spans.String(), "4.8 KB more on this line")
}

func TestAllTurnsLeaveOutTheOwnersEditsAndWhatWasUndone(t *testing.T) {
	d := newDesk(t, map[string]string{"a": numbered(30)})
	d.turn("sed -i 2s/.*/first/ a; echo > passing")
	d.sh("sed -i 15s/.*/mine/ a; echo mine > b")
	d.turn("sed -i 29s/.*/second/ a; rm passing")
	d.turn("echo > c")
	d.equal(d.turn("true").Turn, 3)
	d.equal(listed(d.change(wire.ChangeRequest{All: true}).Files), []string{"Edited a +2 -2", "Added c +1 -0"})

	d.undo(wire.UndoRequest{})
	all := d.change(wire.ChangeRequest{All: true})
	d.equal(listed(all.Files), []string{"Edited a +2 -2"})
	d.equal(all.Turns[2].Status, "Undone")
	d.equal(all.Redo, "turn 3")
	_, err := d.Change(d.who, wire.ChangeRequest{Turn: 5})
	d.refused(err, wire.NotFound, "The last is turn 4")
}

// toolLog is a log with these calls.
type toolLog []agents.ToolCall

func (l toolLog) ToolCalls(time.Time) ([]agents.ToolCall, error) { return l, nil }

// firstCall is a log with one call, which has not ended.
func firstCall(at time.Time) ToolLog { return &toolLog{{Began: at}} }

func TestALateSnapshotIsMarkedUnlessNothingWasMissed(t *testing.T) {
	d := newDesk(t, nil)
	finish := func() wire.Change {
		d.write("later", d.agent.Began.String())
		d.agent.Ended = tick()
		d.report()
		return d.change(wire.ChangeRequest{})
	}

	d.begin()
	d.agent.Log = firstCall(tick())
	d.write("early", "1")
	d.report()
	late := finish()
	d.says(late.Warning, "Turn 1 was under way before its first snapshot")
	d.equal(late.Turns[0].Status, "Incomplete")

	// What changed before the snapshot cannot be the agent's, since it had called no tool.
	d.begin()
	d.write("server.out", "1")
	d.report()
	d.agent.Log = firstCall(tick())
	d.equal(finish().Warning, "")

	// A snapshot was taken for the prompt, and the owner still saved a file after that.
	<-d.Prepare("one", d.dir)
	d.write("mine", "1")
	d.begin()
	d.agent.Log = firstCall(tick())
	d.write("early", "2")
	d.report()
	prepared := finish()
	d.equal(prepared.Warning, "")
	d.equal(listed(prepared.Files), []string{"Edited early +1 -1", "Edited later +1 -1"})
}

func TestATurnThatEndsUnwatchedIsMarkedIfFilesChangedAfterIt(t *testing.T) {
	d := newDesk(t, nil)
	unwatched := func(file, afterwards string) wire.Change {
		d.begin()
		d.report()
		d.write(file, "the agent's")
		d.agent.Ended = tick()
		d.sh(afterwards)
		d.restart()
		_, err := d.Undo(d.who, wire.UndoRequest{})
		d.refused(err, wire.Busy, "working")
		d.report()
		return d.change(wire.ChangeRequest{})
	}
	d.equal(unwatched("a", "true").Warning, "")
	d.says(unwatched("b", "echo mine > c").Warning, "Turn 2 ended while the helper was not watching")
	_, err := d.Undo(d.who, wire.UndoRequest{})
	d.refused(err, wire.Conflict, "may hold edits of your own")
	d.undo(wire.UndoRequest{Path: "b"})
	d.equal(d.sh("ls"), "a\nc")

	// A whole turn goes by.
	d.begin()
	d.write("d", "the agent's")
	d.agent.Ended = tick()
	d.restart()
	d.report()
	d.says(d.change(wire.ChangeRequest{}).Warning, "Turn 3 was under way")
	_, err = d.Undo(d.who, wire.UndoRequest{})
	d.refused(err, wire.Conflict, "nothing to undo of the last turn")
}

func TestAnotherAgentInTheFolderBlocksUndoAndIsNamed(t *testing.T) {
	d := newDesk(t, map[string]string{"part/a": ""})
	d.Follow(Activity{Session: "two", Agent: "other", Dir: d.dir + "/part", Began: tick()})
	d.says(d.turn("echo > b").Warning, "another agent")
	_, err := d.Undo(d.who, wire.UndoRequest{})
	d.refused(err, wire.Busy, "Another session's agent")
	d.must(<-d.enqueue("two", func(*subject) error { return nil }))
}

func TestAWorkspacePastALimitIsRefusedWithTheReason(t *testing.T) {
	d := newDesk(t, nil)
	for i := range snapshot.MaxBytes/snapshot.MaxFileBytes + 1 {
		d.write(fmt.Sprint(i), "")
		d.must(os.Truncate(filepath.Join(d.dir, fmt.Sprint(i)), snapshot.MaxFileBytes))
	}
	d.says(d.turn("true").Warning, "holds over 1.0 GB")
	stored, _ := filepath.Glob(d.options.Dir + "/store/objects/*")
	d.equal(len(stored), 0)

	d.sh("rm *; echo > a")
	d.options.Room = func() int64 { return 0 }
	d.restart()
	d.says(d.turn("true").Warning, "too little room")

	d.agent.Dir = d.options.Home
	d.says(d.turn("true").Warning, "A whole home folder")
	_, err := d.Undo(d.who, wire.UndoRequest{})
	d.refused(err, wire.Conflict, "Turn 3 was not recorded")
}

func TestOldTurnsExpireAndForgetLeavesNothing(t *testing.T) {
	d := newDesk(t, map[string]string{"a": "0"})
	stored := func() int {
		files, _ := filepath.Glob(d.options.Dir + "/store/objects/*/*")
		return len(files)
	}
	d.turn("echo 1 > a")
	d.turn("echo 2 > a")
	d.turn("echo 3 > a")
	d.undo(wire.UndoRequest{})
	d.must(d.shrink(time.Now(), maxBytes))
	d.equal(len(d.change(wire.ChangeRequest{}).Turns), 3)

	// Even with no room at all, the last turn stays, and so does the redo.
	roomy := stored()
	d.must(d.shrink(time.Now().Add(time.Second), 0))
	_, err := d.Change(d.who, wire.ChangeRequest{Turn: 1})
	d.refused(err, wire.NotFound, "expired")
	if stored() >= roomy {
		t.Errorf("%d objects are left of %d", stored(), roomy)
	}
	d.redo()
	d.equal(d.read("a"), "3\n")

	d.must(d.shrink(time.Now().Add(maxAge+time.Hour), maxBytes))
	d.equal(stored(), 0)
	d.equal(d.turn("echo 4 > a").Title, "Turn 4")
	d.undo(wire.UndoRequest{})
	d.equal(d.read("a"), "3\n")

	d.must(d.Forget("one"))
	d.equal(stored(), 0)
	d.equal(len(d.folders()), 0)
}

func TestCommentsFollowTheirLinesAndGoOnce(t *testing.T) {
	d := newDesk(t, map[string]string{"a": numbered(40)})
	d.turn("sed -i '10s/.*/ten/; 20d; 30s/.*/thirty/' a")
	add := func(line int, removed bool, text string) error {
		_, err := d.AddComment(d.who, wire.NewComment{Path: "a", Line: line, Removed: removed, Text: text})
		return err
	}
	d.must(add(10, false, "\uFEFFWhy?\r\nSay.\r\n"))
	d.must(add(20, true, "Keep it."))
	d.must(add(29, false, "Shorter."))
	d.must(add(0, false, "Rename it."))
	d.refused(add(40, false, "x"), wire.Invalid, "no line 40")
	d.refused(add(1, false, " "), wire.Invalid, "words")

	d.sh("sed -i '1i top\ns/ten/TEN/' a")
	d.restart()
	comments, err := d.Comments(d.who)
	d.must(err)
	d.equal(comments[0].Status, "Its line has changed")
	d.must(d.EditComment(d.who, comments[2].ID, "Much shorter."))
	d.refused(d.RemoveComment(d.who, "nope"), wire.NotFound, "no comment")

	failure := wire.Errorf(wire.Conflict, "It has gone.")
	d.refused(d.SendComments(d.who, "", func(string) error { return failure }), wire.Conflict, "gone")
	var sent []string
	send := func(text string) error {
		sent = append(sent, text)
		return nil
	}
	d.must(d.SendComments(d.who, "Nearly.", send))
	d.refused(d.SendComments(d.who, "", send), wire.NotFound, "no comments")
	d.equal(sent, []string{strings.Join([]string{
		"Nearly.", commentsHeading, "1. a:10 (the line has changed since)\n> ten\n\nWhy?\nSay.",
		"2. a:20 (removed)\n> 20\n\nKeep it.", "3. a:30\n> thirty\n\nMuch shorter.", "4. a\nRename it.",
	}, "\n\n")})
}
