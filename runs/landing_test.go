package runs_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

const untilGo = `echo >>~/begun; until [ -e ~/go ]; do sleep 0.05; done; `

func TestAConflictGoesBackToBuildWithItsMarkers(t *testing.T) {
	r := newRig(t)
	r.agent("a", untilGo+`case $prompt in
*rebase-conflict*) cp README.md ~/markers ;;
*"conflict markers"*) echo both >README.md ;;
*) echo ours >README.md ;;
esac; touch "$folder/DONE"`)
	id := r.start("--agent", "a", "--check", "true")
	r.await("begun", "\n")
	r.commit("README.md", "theirs\n")
	moved := r.trunk()
	r.Write("go", "")
	r.Settled(id, wire.RunHeld, "build", "README.md still holds conflict markers")
	r.await("markers", "theirs\n=======\nours")
	r.same(r.trunk(), moved)
	r.Run("resume", id)
	r.Settled(id, wire.RunDone, "land", "Landed")
	r.same(r.read(r.repo+"/README.md"), "both\n")
	r.same(r.Git(r.repo, "rev-parse", "main~"), moved)
}

func TestTheThirdBounceHoldsTheRunAndTrunkIsUntouched(t *testing.T) {
	r := newRig(t)
	r.agent("a", untilGo+`echo ours >ours; touch "$folder/DONE"`)
	id := r.start("--agent", "a", "--check", "touch leftover; test ! -e theirs")
	r.await("begun", "\n")
	r.commit("theirs", "")
	moved := r.trunk()
	r.Write("go", "")
	run := r.Settled(id, wire.RunHeld, "build", "bounced 3 times, the last for tests-red")
	r.same(testrig.Outcomes(run), []string{
		"build a completed", "check completed", "land failed", "build a completed",
		"check failed", "build a completed", "check failed",
	})
	r.same(r.trunk(), moved)
	r.Run("cancel", id)
	r.refuses(4, "holds work that is not on main", "prune", id)
	r.same(r.read(run.Charter.Worktree+"/ours"), "ours\n")
}

func TestRunsShareSlotsAndPathsAndLandOneAtATime(t *testing.T) {
	r := newRig(t)
	r.commit(".gitignore", ".env\n*.log\n")
	r.commit(".worktreeinclude", ".env\n")
	r.Write(r.repo+"/.env", "included\n")
	r.Write(r.repo+"/big.log", "")
	r.agent("a", untilGo+`scope=$(printf %s "$prompt" | sed -n 's/^Source: //p')
cat .env *.log >"$scope/${PWD##*/}"; touch "$folder/DONE"`)
	for _, folder := range []string{"a", "b", "c"} {
		r.commit(folder+"/.keep", "")
	}
	start := func(scope string) string { return r.start("--agent", "a", "--check", "sleep 0.2", "--scope", scope) }
	ids := []string{start("a"), start("a")}
	r.awaitReason(ids[1], "The run "+ids[0]+" is writing the same paths")
	ids = append(ids, start("b"), start("c"))
	r.awaitReason(ids[3], "at most 2 attempts")
	r.await("begun", "\n\n")
	r.same(r.read("begun"), "\n\n")
	r.same(r.Archy("session", "list", "--json"), "[]\n")
	r.Write("go", "")
	for i, id := range ids {
		run := r.Settled(id, wire.RunDone, "land", "1 file changed")
		attempts := 3
		if run.Attempts[1].Source == r.Git(r.repo, "rev-parse", run.Landed.Commit+"^{tree}") {
			attempts = 2
		}
		r.same(len(run.Attempts), attempts)
		r.same(r.read(r.repo+"/"+"aabc"[i:i+1]+"/"+id), "included\n")
		r.same(r.Git(run.Charter.Worktree, "ls-files", "--others", "*.log"), "")
	}
	r.same(r.Git(r.repo, "rev-list", "--merges", "main"), "")
}

func TestUntestedWorkAndAnOverlappingEditWaitForTheOwner(t *testing.T) {
	r := newRig(t)
	r.agent("a", `git clean -fdx; mkdir -p "$folder"; play`)
	r.Write(r.repo+"/README.md", "unsaved thoughts")
	r.Write(r.repo+"/src/api.ts", "more thoughts")
	id := r.start("--agent", "a")
	r.Run("approve", id, pending(r.Settled(id, wire.RunReview, "check", "untested")))
	run := r.Settled(id, wire.RunHeld, "land", "would overwrite your uncommitted src/api.ts, in")
	r.same(run.Checkout.Paths, []string{"src/api.ts"})
	r.same(r.read(r.repo+"/src/api.ts"), "more thoughts")
	var shell wire.Session
	r.same(json.Unmarshal([]byte(r.Archy("run", "shell", id, "--json")), &shell), nil)
	r.same(shell.Workspace, r.repo)

	r.Git(r.repo, "restore", "src/api.ts")
	r.Run("resume", id)
	run = r.Settled(id, wire.RunDone, "land", "untested")
	r.same(run.Track[1].State, "untested")
	r.same(run.Checkout == nil, true)
	r.same(r.Git(r.repo, "show", "--name-only", "--format="), "src/api.ts")
	r.same(r.read(r.repo+"/README.md"), "unsaved thoughts")
}

func TestTrunkMayMoveUnderOneTestButTheSecondTimeBounces(t *testing.T) {
	r := newRig(t)
	r.agent("a", "play")
	r.Write("move.sh", `cd ~/the*project; echo >>moves; git add moves
git -c user.name=o -c user.email=o commit -m moved`)
	id := r.start("--agent", "a", "--check", `echo >>~/checks; [ "$(wc -l <~/checks)" -gt 3 ] || sh ~/move.sh`)
	run := r.Settled(id, wire.RunDone, "land", "Landed")
	r.same(testrig.Outcomes(run), []string{
		"build a completed", "check completed", "land completed", "land completed",
		"build a completed", "land completed",
	})
	r.same(r.Git(r.repo, "log", "--format=%s"), "Show the next high tide\nmoved\nmoved\nmoved\nfirst")
}

func TestANestedRepositoryNeverLandsAsAnEmptyFolder(t *testing.T) {
	r := newRig(t)
	r.agent("a", `case $prompt in *"of its own"*) rm -rf sub/.git ;;
*) git init -q sub; echo x >sub/x; git -C sub add x
  git -C sub -c user.name=a -c user.email=a commit -m x ;; esac; touch "$folder/DONE"`)
	id := r.start("--agent", "a", "--check", "test -f sub/x")
	r.Settled(id, wire.RunHeld, "build", "sub is a Git repository of its own")
	r.Run("resume", id)
	r.Settled(id, wire.RunDone, "land", "Landed")
	r.same(r.read(r.repo+"/sub/x"), "x\n")
}

func TestASessionsWorktreeLandsWithItsOwnCommits(t *testing.T) {
	r := newRig(t)
	worktree := r.Dir + "/feature"
	r.Git(r.repo, "worktree", "add", "-b", "feature", worktree)
	r.Write("feature/one", "1")
	r.Git(worktree, "add", "one")
	r.Git(worktree, "commit", "--message=one")
	r.Write("feature/two", "2")
	r.commit("theirs", "")
	r.Write(r.repo+"/README.md", "unsaved thoughts")
	r.refuses(2, "is the main checkout", "land", "--dir", r.repo, "two")
	id := r.Run("land", "--unconfined", "--dir", worktree, "--check", "test -e theirs -a -e ~/go", "two").ID
	r.Settled(id, wire.RunHeld, "land", "tests-red")
	r.refuses(4, "belongs to the open run "+id, "land", "--dir", worktree, "again")
	r.Write("go", "")
	r.Run("resume", id)
	r.Settled(id, wire.RunDone, "land", "2 files changed")
	r.same(strings.Fields(r.Git(r.repo, "log", "--format=%s")), []string{"two", "one", "meanwhile", "first"})
	r.same(r.read(r.repo+"/README.md"), "unsaved thoughts")
	r.same(r.Git(worktree, "status", "--porcelain"), "")
	r.same(r.Git(worktree, "rev-parse", "HEAD"), r.trunk())
	r.refuses(4, "your own", "prune", id)
}

func TestAMovedRepositoryIsFollowedAndACopyIsNot(t *testing.T) {
	r := newRig(t)
	r.agent("a", "play")
	id := r.start("--agent", "a")
	digest := pending(r.Settled(id, wire.RunReview, "check", ""))
	r.Git(r.Dir, "clone", r.repo, "copy")
	r.refuses(4, "has not moved", "relocate", id, "copy")
	r.same(os.Rename(r.repo, r.Dir+"/moved"), nil)
	r.Settled(id, wire.RunHeld, "check", "is missing")
	r.refuses(4, "another project", "relocate", id, r.Repository("other", map[string]string{"x": ""}))
	r.refuses(4, "fresh clone", "relocate", id, "copy")
	r.Run("relocate", id, "moved")
	r.Run("resume", id)
	r.Run("approve", id, digest)
	r.Settled(id, wire.RunDone, "land", "Landed")
	r.await("moved/src/api.ts", "nextHighTide")
}
