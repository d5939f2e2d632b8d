package git

import (
	"errors"
	"strings"
	"testing"
)

func TestASnapshotForgetsWhatAnEarlierOneSaw(t *testing.T) {
	r := newRig(t, `put a 'a\n'`)
	r.agent(`put .env 'KEY\n'; put .private/notes n`)
	r.same(r.changed(), []string{".env"})
	r.agent(`put .gitignore '.env\n'`)
	r.same(r.changed(), []string{".gitignore"})
}

func TestLookingLeavesNoTrace(t *testing.T) {
	r := newRig(t, `put a 'a\n'`)
	r.agent(`put .env 'KEY\n'`)
	const everything = `find . -type f -exec cksum {} + | sort`
	before := r.sh(r.root, everything)
	r.must(r.Look(func(repository Repository, seen Snapshot) error {
		patch, err := repository.Diff(r.Base, seen.Tree)
		r.same(strings.Contains(patch, "+KEY"), true)
		return err
	}))
	r.same(r.sh(r.root, everything), before)
}

func TestASnapshotFollowsEveryKindOfEdit(t *testing.T) {
	r := newRig(t, `put file f; put dir/a a; put dir/b b; put run r; put same s; put kept.log k; ln -s file link
		put linked/x x; commit unignored; put .gitignore '*.log\n'`)
	r.agent(`rm file; put file/inner i; rm -r dir; put dir d; chmod +x run; touch same; put kept.log K; ln -sfn run link
		mv linked moved; ln -s moved linked; put ':(glob)*' odd; put "$(printf 'new\nline')" odd`)
	want := r.filesIn(r.Path)
	r.land()
	r.same(r.cloned(), want)
}

func TestIgnoredWorkIsNamedAndDependenciesAreNot(t *testing.T) {
	r := newOwner(t, `put .gitignore 'lib/\n.env\ndist\n'; put .worktreeinclude '.env\n'
		put package.json {}; put .env e
		put vendor/package.json {}; put vendor/node_modules/old.js o`)
	r.begin()
	r.agent(`put src/lib/util.py u; put node_modules/x/index.js x; put src/__pycache__/a.pyc p; put dist/a.js d
		put vendor/node_modules/new.js n`)
	r.same(r.changed(), []string{"vendor/node_modules/new.js"})
	leftOut, err := r.LeftOut()
	r.must(err)
	r.same(leftOut, []string{"src/lib/util.py"})

	r.agent(`put .env edited`)
	r.same(r.checkedOut("main")[".env"], "e")
}

func TestNothingThatIsPlantedInAWorktreeIsRun(t *testing.T) {
	r := newRig(t, `library lib; git submodule -q add "$ROOT/lib" lib; put a.txt 'a\n'
		put .gitattributes '*.txt filter=own\n'; put tidy '#!/bin/sh\ncat\n'; chmod +x tidy
		git config filter.own.clean ./tidy; git config filter.own.smudge ./tidy; git config core.hooksPath hooks`)
	r.agent(`put tidy "#!/bin/sh\ntouch '$ROOT/ran'; cat\n"; put a.txt 'b\n'
		for hook in post-checkout post-index-change reference-transaction; do mkdir -p hooks; cp tidy hooks/$hook; done
		git init -q nested; put nested/code n; (cd nested; commit one)
		for repository in nested lib; do
			git -C $repository config core.fsmonitor "$WORK/tidy"; git -C $repository config filter.x.clean "$WORK/tidy"
			put $repository/.git/info/attributes '* filter=x\n'; touch $repository/code
		done
		put .git "gitdir: $WORK/nested/.git\n"`)
	seen := r.snapshot()
	r.same(seen.Nested, []string{"nested"})
	_, err := r.LeftOut()
	r.must(err)
	other, err := r.Take(seen.Tree, r.Base, []string{"a.txt"})
	r.must(err)
	r.must(r.Write(seen.Tree, other))
	r.must(r.MoveTo(r.start))
	commit, err := r.Commit(seen.Tree, r.start, "planted")
	r.must(err)
	r.same(r.checkedOut(commit)["a.txt"], "b\n")
	r.must(r.Remove())
	r.same(exists(r.root+"/ran"), false)
}

func TestTheOwnersSettingsDoNotChangeWhatLands(t *testing.T) {
	r := newOwner(t, `library lib; git submodule -q add "$ROOT/lib" in/lib
		put in/a '1\n2\n3\n4\n5\n'; put out/b 'b\n'; put run r
		put .gitattributes 'in/a merge=mine\n'`)
	r.owner(`git sparse-checkout set in
		for setting in submodule.recurse=true core.autocrlf=true core.fileMode=false \
			core.ignoreStat=true core.splitIndex=true \
			merge.mine.driver=true merge.ff=false merge.verifySignatures=true branch.main.mergeOptions=--squash \
			commit.gpgSign=true diff.ignoreSubmodules=all status.showUntrackedFiles=no; do
			git config "${setting%%=*}" "${setting#*=}"
		done`)
	r.begin()
	r.same(r.filesIn(r.Path)["out/b"], "b\n")
	r.agent(`put new/c 'c\r\n'; put in/a '1\n2\n3\n4\nfive\n'; chmod +x run`)
	r.owner(`git config core.ignoreStat false; put in/a 'one\n2\n3\n4\n5\n'; git commit -q --no-gpg-sign -m one in/a`)
	r.land()
	got := r.cloned()
	r.same(got["new/c"], "c\r\n")
	r.same(got["in/a"], "one\n2\n3\n4\nfive\n")
	r.same(got["out/b"], "b\n")
	r.same(got["run"], "+x r")
	r.same(r.owner("git status --porcelain"), "")
	r.same(r.owner("ls"), "in\nrun")
}

func TestAnAdoptedWorktreeIsReadAsItsOwnerMadeIt(t *testing.T) {
	r := newOwner(t, `put in/a 'a\n'; put out/b 'b\n'; put .gitignore '*.log\n'`)
	r.owner(`git sparse-checkout set in; git config core.autocrlf true; git worktree add -q -b feature "$WORK"`)
	r.Adopted, r.Base = true, r.resolve("main^{tree}")
	r.agent(`put new/c 'c\r\n'; put in/forced.log f; git add -f in/forced.log 2>/dev/null; put in/other.log o`)
	r.same(r.changed(), []string{"in/forced.log", "new/c"})
	r.land()
	r.same(r.cloned()["new/c"], "c\n")
}

func TestAWorktreeGetsItsSubmodulesAndAnEditInOneIsNamed(t *testing.T) {
	r := newRig(t, `library inner; library lib; (cd "$ROOT/lib"; git submodule -q add ../inner inner; commit inner)
		git submodule -q add "$ROOT/lib" deps/lib; git submodule -q update --init --recursive`)
	r.same(r.filesIn(r.Path), r.cloned())
	r.same(r.agent("git status --porcelain"), "")
	r.same(r.snapshot().Whole(), nil)

	r.agent(`put deps/lib/new n; put deps/lib/inner/code edited; cd deps/lib; commit hidden`)
	r.same(r.snapshot(), Snapshot{Tree: r.Base, InSubmodules: []string{"deps/lib/new", "deps/lib/inner/code"}})

	r.agent(`rm deps/lib/new; git -C deps/lib/inner checkout -q code`)
	r.owner(`cd deps/lib; put code 'two\n'; commit two; cd "$OWNER"; commit bump`)
	r.must(r.Write(r.Base, r.merge().Tree))
	r.same(r.filesIn(r.Path), r.filesIn(r.Dir))
}

func TestASubmoduleThatTheOwnerLacksIsFetchedOrNamed(t *testing.T) {
	r := newOwner(t, `library lib; git submodule -q add ../lib lib`)
	r.owner(`git submodule -q deinit lib; rm -rf .git/modules`)
	tree := r.resolve("main^{tree}")
	r.Base, r.Trusted = tree, tree
	err := r.Create(r.resolve("main"), tree) // Git does not let a project name a folder of this machine.
	if err == nil || !strings.Contains(err.Error(), "git submodule update --init") {
		t.Errorf("got %v", err)
	}
	r.sh(r.root, `git config --file "$(echo "$OWNER"/.git/archy/modules/*)/config" protocol.file.allow always`)
	r.begin()
	r.same(r.filesIn(r.Path)["lib/code"], "lib one\n")
	r.same(r.owner("ls lib"), "")
}

func TestWritingAWorktreeOverwritesNothingUnseen(t *testing.T) {
	r := newRig(t, `put .gitignore 'local\n'`)
	r.owner(`put local owners; git add -f local; commit tracked`)
	r.agent(`put local agents`)
	onto := r.resolve("main^{tree}")
	overlap, _ := errors.AsType[*OverlapError](r.Write(r.Base, onto))
	r.same(overlap, &OverlapError{Dir: r.Path, Paths: []string{"local"}})
	r.agent(`mv local other`)
	r.same(errors.Is(r.Write(r.Base, onto), ErrEdited), true)

	r.agent(`git switch -q -c owners-branch`)
	r.must(r.MoveTo(r.resolve("main")))
	r.same(r.resolve("owners-branch"), r.start)
	r.same(r.resolve("run"), r.resolve("main"))
}

func TestAWorktreeAndItsSubmodulesFollowAMovedRepository(t *testing.T) {
	r := newRig(t, `library lib; git submodule -q add "$ROOT/lib" lib`)
	r.agent(`put new n`)
	r.sh(r.root, `mv "$OWNER" moved`)
	r.Dir = r.root + "/moved"
	r.must(r.Reconnect())
	r.must(r.RenewSubmodules())
	r.same(r.agent("git status --porcelain; git -C lib log --format=%s"), "?? new\none")
}
