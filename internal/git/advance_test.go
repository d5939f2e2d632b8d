package git

import (
	"errors"
	"os"
	"testing"
)

func TestOnlyEditsThatOverlapHoldAnAdvanceAndAreNamed(t *testing.T) {
	r := newRig(t, `put edited e; put staged s; put other o; put dir/x x; put .gitignore 'ignored\n'`)
	r.agent(`put edited E; put staged S; put .gitignore ''; put ignored I; put folder/new N; rm -r dir; put dir D`)
	r.owner(`put edited mine; put staged mine; git add staged; put ignored mine; put folder mine; put dir/untracked mine
		put other mine; put also mine; git add also`)
	advance := r.advanceTo(r.merge().Tree)
	before := r.filesIn(r.Dir)
	overlap, _ := errors.AsType[*OverlapError](r.Advance(advance))
	inTheWay := []string{"dir/untracked", "edited", "folder", "ignored", "staged"}
	r.same(overlap, &OverlapError{Dir: r.Dir, Paths: inTheWay})
	r.same(r.filesIn(r.Dir), before)
	r.same(r.resolve("main"), advance.From)

	r.owner(`git checkout -q HEAD edited staged; rm ignored folder dir/untracked`)
	r.must(r.Advance(advance))
	r.same(r.owner("git status --porcelain"), "A  also\n M other")
	r.same(r.resolve("main"), advance.To)
}

func TestAnAdvanceWaitsForTheOwnerAndNeverUndoesAReset(t *testing.T) {
	r := newRig(t, `put a a; commit zero; put secret s`)
	r.agent(`put b b`)
	advance := r.advanceTo(r.merge().Tree)
	busy := func() *BusyError {
		found, _ := errors.AsType[*BusyError](r.Advance(advance))
		return found
	}
	r.owner(`git switch -q -c side; put c c; commit side`)
	r.same(busy(), &BusyError{})
	r.owner(`git switch -q main; git merge -q --no-ff --no-commit side`)
	r.same(busy(), &BusyError{Operation: "merge"})
	r.owner(`git merge --abort; git reset -q --hard HEAD~`)
	r.same(errors.Is(r.Advance(advance), ErrMoved), true)
	r.same(r.filesIn(r.Dir), files{"a": "a"})
}

func TestAFailedAdvanceIsUndone(t *testing.T) {
	for name, obstacle := range map[string]string{
		"among the files": `put .git/info/attributes 'z filter=broken\n'; git config filter.broken.required true
			git config filter.broken.smudge false; git config filter.broken.clean cat`,
		"at the branch": `touch .git/refs/heads/main.lock`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, `put a a; put gone g; put dir/x x; put other o`)
			r.agent(`put a A; rm gone; put new/n n; rm -r dir; put dir D; put z z`)
			advance := r.advanceTo(r.merge().Tree)
			r.owner(`put other mine; ` + obstacle)
			before := r.filesIn(r.Dir)
			err := r.Advance(advance)
			if _, half := errors.AsType[*HalfWrittenError](err); err == nil || half {
				t.Errorf("got %v", err)
			}
			r.same(r.filesIn(r.Dir), before)
			r.same(r.owner("git status --porcelain"), "M other")
			r.same(r.resolve("main"), advance.From)
		})
	}
}

func TestACheckoutThatCannotBePutBackIsCalledHalfWrittenAndMendedLater(t *testing.T) {
	r := newRig(t, `put a a; put b b`)
	r.agent(`put a A; put b B`)
	advance := r.advanceTo(r.merge().Tree)
	r.owner(`put .git/info/attributes 'b filter=broken\n'; git config filter.broken.required true
		git config filter.broken.smudge false; git config filter.broken.clean cat`)
	half, _ := errors.AsType[*HalfWrittenError](r.Advance(advance))
	if half == nil || len(half.Paths) != 2 {
		t.Fatalf("got %+v", half)
	}
	r.owner(`rm .git/info/attributes`)
	r.must(r.Recover(advance.Journal))
	r.same(r.filesIn(r.Dir), files{"a": "a", "b": "b"})
}

func TestRecoveryTellsFilesCutShortFromTheOwnersEdits(t *testing.T) {
	r := newRig(t, `put cut old; put edited old; put unreached old`)
	r.agent(`put cut 'new text'; put edited 'new text'; put unreached 'new text'; put added 'new text'`)
	advance := r.advanceTo(r.merge().Tree)
	r.must(os.WriteFile(advance.Journal, []byte(advance.From+" "+advance.To), 0o600))
	r.owner(`put added ''; put cut 'new t'; put edited mine`)
	r.must(r.Recover(advance.Journal))
	r.same(r.filesIn(r.Dir), files{"cut": "old", "edited": "mine", "unreached": "old"})
	r.same(exists(advance.Journal), false)
}
