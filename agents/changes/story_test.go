package changes_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/agents/changes"
	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

var seeds = flag.Int("seeds", 3, "how many stories of an owner and an agent to tell")

const turnsInAStory = 7

// story is a real helper and a real session, whose agent only reports the states that the test gives it.
// The test makes the edits of both the agent and the owner.
type story struct {
	*testrig.Home
	t       *testing.T
	random  *rand.Rand
	client  *client.Client
	dir     string
	session string
	puppet  *testrig.Puppet
	edits   int
}

func TestNoEditOfTheOwnersIsLostAndRedoRestoresEveryByte(t *testing.T) {
	testrig.Slow(t)
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := &story{Home: testrig.NewHome(t), t: t, random: rand.New(rand.NewPCG(uint64(seed), 19))}
			files := map[string]string{}
			for _, name := range []string{"a", "b", "c", "d/a", "d/b", "d/e/a"} {
				files[name] = strings.Repeat(name+"\n", 12)
			}
			s.dir = s.Repository("project", files)
			s.client = s.Client()
			s.puppet = s.StartPuppet(s.client, s.dir)
			s.session = s.puppet.Session
			for range turnsInAStory {
				s.round()
			}
		})
	}
}

func (s *story) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *story) chance(oneIn int) bool { return s.random.IntN(oneIn) == 0 }

func (s *story) contents() map[string]string { return changes.Contents(s.t, s.dir) }

func (s *story) want(contents map[string]string, when string) {
	s.t.Helper()
	if diff := cmp.Diff(contents, s.contents()); diff != "" {
		s.t.Fatalf("%s (-want +got):\n%s", when, diff)
	}
}

func (s *story) name() string {
	folders := []string{"", "", "d/", "d/e/", "f/"}
	names := []string{"a", "b", "c", "d", "e", "f", "g h", "\xff"}
	return filepath.Join(s.dir, folders[s.random.IntN(len(folders))]+names[s.random.IntN(len(names))])
}

// edit makes a few edits. Whatever is written names its author, and is written nowhere else.
// An edit that does not fit the files fails, and is no edit.
func (s *story) edit(author string, count int) {
	for range count {
		s.edits++
		mark := fmt.Sprintf("%s-%d.", author, s.edits)
		path := s.name()
		choice := s.random.IntN(12)
		s.t.Logf("%s does %d to %q", mark, choice, strings.TrimPrefix(path, s.dir))
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		switch choice {
		case 0:
			_ = os.Rename(path, s.name())
		case 1:
			_ = os.RemoveAll(path)
		case 2:
			_ = os.Chmod(path, []os.FileMode{0o700, 0o755, 0o750}[s.random.IntN(3)])
		case 3:
			_ = os.Remove(path)
			_ = os.Symlink("nowhere/"+mark, path)
		case 4:
			_ = os.WriteFile(path, []byte("\x00\xff"+mark), 0o600)
		case 5:
			s.Git(s.dir, "add", "--all")
		default:
			text, _ := os.ReadFile(path)
			lines := slices.Collect(strings.Lines(string(text)))
			lines = slices.Insert(lines, s.random.IntN(len(lines)+1), mark+"\r\n")
			_ = os.WriteFile(path, []byte(strings.Join(lines, "")), 0o644)
		}
	}
}

var ownersMark = regexp.MustCompile(`owner-\d+\.`)

func ownersMarks(contents map[string]string) []string {
	return ownersMark.FindAllString(strings.Join(slices.Collect(maps.Values(contents)), " "), -1)
}

// keeps checks that the files still hold some of the owner's marks.
func (s *story) keeps(marks []string, when string) {
	s.t.Helper()
	present := ownersMarks(s.contents())
	for _, mark := range marks {
		if !slices.Contains(present, mark) {
			s.t.Fatalf("%s lost %s", when, mark)
		}
	}
}

func (s *story) helper() proc.Process {
	status, err := s.client.Status(s.t.Context())
	s.must(err)
	helper, _ := proc.Read(status.PID)
	return helper
}

func (s *story) kill(helper proc.Process) {
	s.t.Log("the helper is killed")
	helper.Signal(syscall.SIGKILL)
	_ = helper.Wait(s.t.Context()) // It fails only when the test is over.
}

// change waits until the helper has caught up with the agent.
func (s *story) change() wire.Change {
	s.t.Helper()
	change, err := s.client.Change(s.t.Context(), wire.ChangeRequest{Subject: wire.Subject{Session: s.session}})
	s.must(err)
	return change
}

// round is one turn, with the owner's edits around it, and then an undo and perhaps a redo.
func (s *story) round() {
	s.edit("owner", s.random.IntN(3))
	before := s.contents()

	const killedBefore, killedDuring, killedAtTheEnd = 0, 1, 2
	fate := s.random.IntN(8)
	if fate == killedBefore {
		s.kill(s.helper())
	}
	s.puppet.Report("working")
	if fate != killedBefore {
		s.change()
	}
	s.edit("agent", 2+s.random.IntN(6))
	if fate == killedDuring || fate == killedAtTheEnd {
		s.kill(s.helper())
	}
	if fate != killedAtTheEnd {
		s.change() // Unlike an undo, this is sent again if it reaches the helper that was killed.
		_, err := s.client.Undo(s.t.Context(), wire.UndoRequest{Session: s.session})
		if wire.KindOf(err) != wire.Busy {
			s.t.Fatalf("during a turn an undo gave %v", err)
		}
		s.edit("agent", 1)
	}
	s.puppet.Report("done")
	if fate != killedAtTheEnd {
		s.change()
	}

	after := s.contents()
	s.edit("owner", s.random.IntN(4))
	change := s.change()
	isExact := fate != killedBefore && cmp.Equal(after, s.contents()) && change.Warning == ""
	s.undo(change, isExact && !cmp.Equal(filesOf(before), filesOf(after)), before)
}

// filesOf leaves out folders, whose modes no undo changes.
func filesOf(contents map[string]string) map[string]string {
	files := maps.Clone(contents)
	maps.DeleteFunc(files, func(_, description string) bool { return description[0] == 'd' })
	return files
}

// undo takes something back. If isExact, the files are as the last turn left them, and were as before at its start.
func (s *story) undo(change wire.Change, isExact bool, before map[string]string) {
	request := wire.UndoRequest{Session: s.session}
	if !isExact && len(change.Turns) > 0 && s.chance(2) {
		request.Turn = change.Turns[s.random.IntN(len(change.Turns))].Number
		request.Since = s.chance(2)
	} else if !isExact && len(change.Files) > 0 && change.Warning == "" && s.chance(2) {
		request.Path = change.Files[s.random.IntN(len(change.Files))].Path
	}
	edited := s.contents()
	records := changes.Contents(s.t, s.dir+"/.git")
	preview, err := s.client.PreviewUndo(s.t.Context(), request)
	s.t.Logf("%+v gives %q, %v and %v", request, preview.Summary, preview.Files, err)
	request.Preview = preview.ID
	if err != nil || len(preview.Overlaps) > 0 {
		_, err = s.client.Undo(s.t.Context(), request)
		if kind := wire.KindOf(err); isExact || kind != wire.Conflict && kind != wire.NotFound {
			s.t.Fatalf("the undo gave %v", err)
		}
		s.want(edited, "after a refusal")
		return
	}

	s.carryOut(request)
	s.keeps(ownersMarks(edited), "the undo")
	if diff := cmp.Diff(filesOf(before), filesOf(s.contents())); isExact && diff != "" {
		s.t.Fatalf("after the undo (-want +got):\n%s", diff)
	}
	redo := wire.UndoRequest{Session: s.session, Redo: true}
	switch s.random.IntN(4) {
	case 0:
	case 1:
		undone := ownersMarks(s.contents())
		s.edit("owner", 3)
		records = changes.Contents(s.t, s.dir+"/.git")
		added := slices.DeleteFunc(ownersMarks(s.contents()), func(m string) bool { return slices.Contains(undone, m) })
		s.carryOut(redo)
		s.keeps(added, "the redo")
	default:
		s.carryOut(redo)
		s.want(edited, "after the redo")
	}
	if !cmp.Equal(records, changes.Contents(s.t, s.dir+"/.git")) {
		s.t.Fatal("the owner's repository has changed")
	}
}

// carryOut undoes or redoes, and perhaps kills the helper as soon as that has begun to write.
func (s *story) carryOut(request wire.UndoRequest) {
	s.t.Helper()
	if !s.chance(3) {
		_, err := s.client.Undo(s.t.Context(), request)
		s.must(err)
		return
	}
	watcher, err := fsnotify.NewWatcher()
	s.must(err)
	defer watcher.Close()
	for _, folder := range []string{"", "d", "d/e", "f"} {
		_ = watcher.Add(filepath.Join(s.dir, folder)) // It may not be there.
	}
	helper := s.helper()
	pause := time.Duration(s.random.IntN(2000)) * time.Microsecond
	answered := make(chan error, 1)
	go func() {
		_, err := s.client.Undo(s.t.Context(), request)
		answered <- err
	}()
	select {
	case <-watcher.Events:
		time.Sleep(pause)
		s.kill(helper)
		s.t.Logf("the call gave %v", <-answered)
		s.change()
	case err := <-answered:
		s.must(err)
	}
}
