package runs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func (r *rig) filesOnTrunk() string { return r.Git(r.repo, "ls-tree", "-r", "--name-only", "main") }

func TestNeitherAnAmendedFileNorOneThatWasLookedAtLands(t *testing.T) {
	r := newRig(t)
	r.commit("secret.txt", "s")
	r.Setenv("GIT_AUTHOR_NAME", "Whoever started the helper")
	r.agent("a", `echo KEY >.env; `+untilGo+`echo .env >.gitignore; touch "$folder/DONE"`)
	id := r.start("--agent", "a", "--check", "test ! -e .env")
	r.await("begun", "\n")
	r.same(strings.Contains(r.Archy("run", "diff", id), "+KEY"), true)
	r.Git(r.repo, "rm", "secret.txt")
	r.Git(r.repo, "commit", "--amend", "--allow-empty", "--message=amended")
	r.Write("go", "")
	run := r.Settled(id, wire.RunDone, "land", "left in the worktree: .env")
	r.same(r.Git(r.repo, "log", "-2", "--name-only", "--format=%an: %s"),
		"Archipelago Terminal: Show the next high tide\n\n.gitignore\nOwner: amended")

	r.refuses(4, "never landed: .env", "prune", id)
	r.same(r.read(run.Charter.Worktree+"/.env"), "KEY\n")
	r.Archy("run", "prune", id, "--discard")
	r.same(r.Git(r.repo, "worktree", "list", "--porcelain"),
		"worktree "+r.repo+"\nHEAD "+r.trunk()+"\nbranch refs/heads/main")
}

func TestTheCheckSeesOnlyWhatWillLandAndSeesItOnce(t *testing.T) {
	r := newRig(t)
	r.commit(".gitignore", "lib/\n")
	r.agent("a", `case $prompt in *"Git ignores src/lib/util.py"*) echo /lib/ >.gitignore ;; esac
mkdir -p src/lib; echo u >src/lib/util.py; echo m >src/main.py; echo "Added a utility." >"$folder/DONE"`)
	id := r.start("--agent", "a", "--check", "touch made-by-the-check; cat src/lib/util.py")
	run := r.Settled(id, wire.RunDone, "land", "3 files changed")
	r.same(run.Attempts[2].Detail, "Added a utility.")
	r.same(testrig.Outcomes(run), []string{"build a completed", "check failed", "build a completed", "check completed"})
	r.same(run.Attempts[3].Source, r.Git(r.repo, "rev-parse", "main^{tree}"))
	r.same(r.read(r.repo+"/src/lib/util.py"), "u\n")
}

func TestACheckThatEditsSourceDoesNotCount(t *testing.T) {
	r := newRig(t)
	r.agent("a", "play")
	id := r.start("--agent", "a", "--check", "echo mended >>README.md")
	r.Settled(id, wire.RunHeld, "check", "README.md changed while the check ran")
}

func TestAnEditInASubmoduleIsRefusedAndKept(t *testing.T) {
	r := newRig(t)
	library := r.Repository("library", map[string]string{"code": "one\n"})
	r.Git(r.repo, "-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
	r.Git(r.repo, "commit", "--message=library")
	r.Git(r.repo, "config", "submodule.recurse", "true")
	r.agent("a", `case $prompt in *"inside a submodule"*) git -C lib checkout code ;;
*) echo two >lib/code ;;
esac; play`)
	id := r.start("--agent", "a", "--check", "grep one lib/code")
	run := r.Settled(id, wire.RunHeld, "build", "lib/code was changed inside a submodule")
	r.same(r.read(run.Charter.Worktree+"/lib/code"), "two\n")
	r.Run("resume", id)
	r.Settled(id, wire.RunDone, "land", "1 file changed")
	r.Archy("run", "prune", id)
}

func TestAFileThatTheOwnerDeletedStaysDeleted(t *testing.T) {
	r := newRig(t)
	r.agent("a", untilGo+`case $prompt in
*rebase-conflict*) printf %s "$prompt" >~/told; cp .archy-run/before-conflict.patch ~/patch ;;
*) echo ours >>README.md; echo ours >ours ;;
esac; touch "$folder/DONE"`)
	id := r.start("--agent", "a", "--check", "true")
	r.await("begun", "\n")
	r.Git(r.repo, "rm", "README.md")
	r.Git(r.repo, "commit", "--message=gone")
	r.Write("go", "")
	r.Settled(id, wire.RunDone, "land", "Set aside in a conflict: its change to README.md")
	r.await("told", "deleted, moved or replaced README.md")
	r.await("patch", "harbour's tide table.\n+ours")
	r.same(strings.Contains(r.read("told"), "markers"), false)
	r.same(strings.Contains(r.filesOnTrunk(), "README.md"), false)
}

func TestTheOwnersMergeByHandIsWhatLands(t *testing.T) {
	r := newRig(t)
	r.agent("a", `case $prompt in *rebase-conflict*) touch "$folder/DONE" ;; *) play ;; esac`)
	id := r.start("--route", "delivery", "--agent", "a", "--check", "true", "--scope", "src",
		"--auto-approve", "product,design,plan,build,evaluate,engineering", "--draft")
	r.commit("src/api.ts", "theirs\n")
	r.Run("resume", id)
	approveUntil := func(state wire.RunState) wire.Run {
		for {
			run := r.Run("wait", id, "--timeout", "3m")
			if run.State != wire.RunReview {
				r.same(run.State, state)
				return run
			}
			r.Run("approve", id, pending(run))
		}
	}
	worktree := approveUntil(wire.RunHeld).Charter.Worktree
	r.same(strings.Contains(r.read(worktree+"/src/api.ts"), "<<<<<<<"), true)

	// Trunk has gone further meanwhile, outside the scope, and the owner takes that in too.
	r.commit("README.md", "later\n")
	r.Write(worktree+"/src/api.ts", "merged by hand\n")
	r.Git(worktree, "commit", "--all", "--message=resolved")
	r.Git(worktree, "merge", "--no-edit", "main")
	r.Run("resume", id)
	approveUntil(wire.RunDone)
	r.same(r.read(r.repo+"/src/api.ts"), "merged by hand\n")
	r.same(r.read(r.repo+"/README.md"), "later\n")
}

func TestAFailedFastForwardSaysWhatItLeftAndResumeMendsIt(t *testing.T) {
	r := newRig(t)
	r.agent("a", `echo new >>README.md; play`)
	// The filter fails in the owner's checkout alone, as a full disk would, once README.md has been written.
	r.Write(r.repo+"/.git/info/attributes", "api.ts filter=disk\n")
	const smudge = `[ -n "$ARCHY_CHECKOUT" -o -e ~/room ] && cat`
	for name, value := range map[string]string{"required": "true", "clean": "cat", "smudge": smudge} {
		r.Git(r.repo, "config", "filter.disk."+name, value)
	}
	before := r.trunk()
	id := r.start("--agent", "a", "--check", "true")
	run := r.Settled(id, wire.RunHeld, "land", "is half written")
	r.same(r.trunk(), before)
	r.same(run.Checkout.Paths, []string{"README.md", "src/api.ts"})
	r.Write("room", "")
	r.Run("resume", id)
	run = r.Settled(id, wire.RunDone, "land", "2 files changed")
	r.same(r.Git(r.repo, "status", "--porcelain"), "")
	r.same(len(run.Attempts), 2)
}

func TestASessionsWorktreeNeverBringsBackWhatTrunkDropped(t *testing.T) {
	r := newRig(t)
	r.commit("secret.txt", "s")
	dropped, worktree := r.trunk(), r.Dir+"/feature"
	r.Git(r.repo, "worktree", "add", "-b", "feature", worktree)
	r.Git(r.repo, "reset", "--hard", "HEAD~")
	r.Write("feature/one", "1")
	id := r.Run("land", "--unconfined", "--dir", worktree, "one").ID
	r.Settled(id, wire.RunHeld, "land", "git rebase --onto main "+dropped[:8])
	r.Git(worktree, "rebase", "--onto", "main", dropped)
	r.Run("resume", id)
	r.Settled(id, wire.RunDone, "land", "1 file changed")
	r.same(strings.Contains(r.filesOnTrunk(), "secret.txt"), false)
}

func TestARevertTakesBackOneRunAndKeepsWhatCameAfter(t *testing.T) {
	r := newRig(t)
	r.agent("a", `echo new >new; play`)
	original := r.read(r.repo + "/src/api.ts")
	id := r.start("--agent", "a", "--check", "echo >>~/checks", "--draft")
	r.refuses(4, "has not landed", "revert", id)
	r.Run("resume", id)
	r.Settled(id, wire.RunDone, "land", "Landed")
	r.commit("later", "l")
	r.commit("src/api.ts", "rewritten\n")

	revert := r.Run("revert", id, "It broke the table.")
	r.Settled(revert.ID, wire.RunHeld, "land", "rebase-conflict")
	r.refuses(4, "already reverting", "revert", id)
	r.Run("resume", revert.ID)
	r.Settled(revert.ID, wire.RunHeld, "land", "src/api.ts still holds conflict markers")
	r.Write(revert.Charter.Worktree+"/src/api.ts", original)
	r.Run("resume", revert.ID)
	r.Settled(revert.ID, wire.RunDone, "land", "2 files changed")

	_, err := os.Stat(r.repo + "/new")
	r.same(os.IsNotExist(err), true)
	r.same(r.read(r.repo+"/later"), "l")
	r.same(r.read("checks"), "\n\n")
	r.same(r.Git(r.repo, "log", "-1", "--format=%s"), `Revert "Show the next high tide"`)
	r.same(r.Run("show", id).RevertedBy, revert.ID)
	r.refuses(4, "already reverted", "revert", id)
}

func TestAPolicyWaitsForTheOwnersOwnConditions(t *testing.T) {
	r := newRig(t)
	r.agent("a", "play")
	r.refuses(2, "Name the phases", "start", "--unconfined", "--dir", r.repo, "--agent", "a", "--condition", "true",
		"goal")
	const names = `grep -q Skippers ".archy-run/$ARCHY_PHASE/$ARCHY_PHASE.md"`
	id := r.start("--route", "delivery", "--agent", "a", "--auto-approve", "product,design", "--condition", "true",
		"--condition", names)
	run := r.Settled(id, wire.RunReview, "design", "“Your condition passes: "+names+"” is not so")
	r.same(run.Checkpoints[0].Decision.Automatic, true)
	r.Run("policy", id, "design", "--condition", "test -s .archy-run/design/design.md")
	r.Settled(id, wire.RunReview, "plan", "Plan awaits your decision.")
}

func TestAStalledCheckoutHoldsUpNoOtherRunAndCanBeCancelled(t *testing.T) {
	r := newRig(t)
	r.agent("a", "play")
	stalled := r.startStalled()
	other := r.start("--agent", "a", "--check", "true")
	r.Settled(other, wire.RunDone, "land", "Landed")
	r.same(r.Run("cancel", stalled).State, wire.RunClosed)
	r.Archy("run", "prune", stalled)
}

// startStalled starts a run in another repository, and returns once its checkout hangs.
func (r *rig) startStalled() string {
	slow := r.Repository("slow", map[string]string{"large": "x"})
	r.Write(filepath.Join(slow, ".git/info/attributes"), "large filter=slow\n")
	r.Git(slow, "config", "filter.slow.smudge", "echo >~/stalled; sleep 1000")
	id := r.start("--agent", "a", "--dir", slow)
	r.await("stalled", "\n")
	return id
}
