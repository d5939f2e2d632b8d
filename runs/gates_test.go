package runs_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/madeup/scripted"
	"archipelago-terminal/test/testrig"
)

func TestEditingSealedEvidenceOrSourceVoidsTheApproval(t *testing.T) {
	r := newRig(t)
	// The last two tasks each wait for the other, so they must run side by side.
	r.agent("a", `case $folder in *T2|*T3) touch ~/"${folder##*-}"
until [ -e ~/T2 -a -e ~/T3 ]; do sleep 0.05; done; esac; play`)
	id := r.start("--route", "delivery", "--agent", "a", "--check", scripted.Check)
	first := r.Settled(id, wire.RunReview, "product", "awaits your decision")
	r.Run("approve", id, pending(first)[:12])
	design := r.Settled(id, wire.RunReview, "design", "")
	r.same(r.Run("approve", id, pending(first)).Revision, design.Revision) // The same again changes nothing.
	r.refuses(4, "stale", "reject", id, pending(first))

	document := design.Charter.Worktree + "/.archy-run/product/product.md"
	r.Write(document, "Something else")
	r.refuses(4, "product.md changed after it was sealed", "approve", id, pending(design))
	run := r.Settled(id, wire.RunHeld, "product", "void")
	r.same(run.Checkpoints[0].Stale, true)
	r.same(run.Checkpoints[1].Stale, true)
	if sealed := r.Archy("run", "evidence", id, "product.md"); !strings.Contains(sealed, "Skippers") {
		t.Errorf("the sealed copy reads %q", sealed)
	}

	r.Run("policy", id, "product,design,plan,build")
	r.Run("resume", id)
	run = r.Settled(id, wire.RunReview, "evaluate", "")
	var graph wire.SourceGraph
	look := func() []any {
		r.same(json.Unmarshal([]byte(r.Archy("run", "graph", id, "--json")), &graph), nil)
		return []any{graph.Stale, len(graph.Nodes), graph.Nodes[0].Path, graph.Nodes[0].Planned, graph.Nodes[0].Changed}
	}
	r.same(look(), []any{false, 7, "src/api.ts", true, true})
	r.Write(run.Charter.Worktree+"/src/api.ts", "edited")
	r.same(look()[0], true)
	run = r.Settled(id, wire.RunHeld, "build", "src/api.ts changed after the source was sealed")
	r.same(run.Policy.Suspended, "sealed evidence changed")
}

func TestATaskMayNotWriteAnothersFile(t *testing.T) {
	r := newRig(t)
	r.agent("a", `case $folder in *T1) [ -e ~/once ] || echo x >src/page.ts; touch ~/once; esac; play`)
	id := r.start("--route", "delivery", "--agent", "a", "--check", "false", "--auto-approve",
		"product,design,plan,build")
	r.Settled(id, wire.RunHeld, "build", "Written outside the scope: src/page.ts")
	run := r.Run("resume", id, "--discard")
	patches, _ := filepath.Glob(r.ArchyHome + "/state/runs/*/discarded-*.patch")
	kept := len(patches) == 1 && strings.Contains(r.read(patches[0]), "+x\n")
	if !kept || r.read(run.Charter.Worktree+"/src/page.ts") == "x\n" {
		t.Errorf("the write was not undone and kept: %q", patches)
	}
	r.Run("policy", id, "build")
	r.Settled(id, wire.RunReview, "build", "“The check command passes” is not so")
}

func TestTheOwnerCanWidenTheScopeAndMendTheCheck(t *testing.T) {
	r := newRig(t)
	r.agent("a", "play")
	id := r.start("--agent", "a", "--scope", "scr", "--check", "nosuchcheck")
	r.Settled(id, wire.RunHeld, "build", "Written outside the scope: src/api.ts")
	r.Run("resume", id, "--scope", "src")
	r.Settled(id, wire.RunHeld, "check", "nosuchcheck was not found")
	r.Run("resume", id, "--check", scripted.Check)
	r.same(r.Settled(id, wire.RunDone, "land", "Landed").Charter.Scope, []string{"scr", "src"})
}

func TestAnAgentCanSubmitAndAskButNotDecide(t *testing.T) {
	r := newRig(t)
	r.agent("a", `case $prompt in
*"says: Lisbon"*) play; echo '{"summary": "s", "criteria": [], "extra": 1}' >"$folder/submission.json"
  "$ARCHY_PROGRAM" run submit 2>~/refused ;;
*"submission was refused"*) play
  printf '\357\273\277%s\r\n' "$(cat "$folder/submission.json")" >"$folder/submission.json" ;;
*) env -u ARCHY_ATTEMPT "$ARCHY_PROGRAM" run policy "${PWD##*/}" product 2>~/denied
  "$ARCHY_PROGRAM" run ask 'Which harbour?' ;;
esac; true`)
	id := r.start("--route", "product", "--agent", "a")
	run := r.Settled(id, wire.RunHeld, "product", "The agent asks: Which harbour?")
	r.await("denied", "only the owner")
	r.same(run.Policy.Phases, []string{})
	asks, err := r.Client().Asks(t.Context())
	if err != nil || len(asks) != 1 || asks[0].Run != id || asks[0].Detail != "Which harbour?" {
		t.Fatalf("the requests are %+v (%v)", asks, err)
	}
	r.Archy("agent", "answer", asks[0].ID, "--text", "Lisbon")
	run = r.Settled(id, wire.RunHeld, "product", `unknown field "extra"`)
	r.await("refused", "The submission is refused")
	late := r.Client().AnswerAsk(t.Context(), asks[0].ID, wire.AskAnswer{Text: "Porto"})
	r.same(wire.KindOf(late), wire.Conflict)
	r.same(len(run.Checkpoints), 0)
	r.Run("resume", id)
	run = r.Settled(id, wire.RunReview, "product", "")
	r.same(r.Run("approve", id, pending(run)).State, wire.RunDone)
	r.same(run.Spending[0], wire.Spending{Phase: "product", Coverage: wire.NotMeasured})
}

func TestAReviewGoesOnAsADeliveryWithItsFindings(t *testing.T) {
	r := newRig(t)
	r.agent("a", `printf %s "$prompt" >~/prompt; play`)
	id := r.start("--route", "engineering", "--agent", "a")
	run := r.Settled(id, wire.RunReview, "engineering", "")
	r.refuses(4, "moved on", "replace", id, "--revision", "1")
	next := r.Run("replace", id, "--route", "delivery")
	r.Settled(next.ID, wire.RunReview, "product", "")
	r.await("prompt", "Answer the finding F1")
	r.same(r.Settled(id, wire.RunClosed, "engineering", "Replaced").ReplacedBy, next.ID)
	r.refuses(4, "closed", "approve", id, pending(run))
}

func TestBadInputIsRefusedAndChangesNothing(t *testing.T) {
	r := newRig(t)
	r.agent("a", "play")
	const wild = "[[agent]]\nname = 'wild'\ncommand = ['sh', '--dangerously-skip-permissions']\n"
	agentsFile := r.ArchyHome + "/config/agents.toml"
	r.Write(agentsFile, r.read(agentsFile)+wild)
	r.Write("plain/file", "")
	r.Write("empty/file", "")
	r.Git(r.Dir+"/empty", "init")
	r.same(os.Symlink(r.Dir, r.repo+"/link"), nil)
	for cause, args := range map[string][]string{
		"not in a Git repository": {"--dir", "plain"},
		"has no commit":           {"--dir", "empty"},
		"not a route":             {"--route", "x"},
		"escapes":                 {"--scope", "../plain"},
		"escapes ":                {"--scope", "/etc"},
		"is a link":               {"--scope", "link/plain"},
		"not source":              {"--scope", ".git/config"},
		"is a pattern":            {"--scope", "src/*"},
		"looks like a key":        {"sk-abcdefgh12345678"},
		"lifts its guards":        {"--agent", "wild"},
		"takes no decision":       {"--auto-approve", "land"},
	} {
		r.refuses(2, cause, append([]string{"start", "--dir", r.repo, "--agent", "a", "goal"}, args...)...)
	}
	r.refuses(3, "no agent or account", "start", "--dir", r.repo, "--agent", "nobody", "goal")
	r.refuses(3, "no run", "show", "abc")
	r.refuses(2, "more than one project", "init", "~")
	r.same(r.Archy("run", "list", "--json"), "[]\n")
	r.same(r.Git(r.repo, "branch"), "* main")

	r.Write("empty/.git/index.lock", "")
	r.refuses(1, "index.lock", "init", "empty")
	r.same(strings.Contains(r.Archy("audit"), "first-commit"), false)

	r.Archy("run", "init", "plain")
	r.same(r.Git(r.Dir+"/plain", "ls-tree", "--name-only", "HEAD"), "file")
	id := r.start("--agent", "a", "--draft", "--request-id", "once")
	r.same(r.start("--agent", "a", "--request-id", "once"), id)
	r.same(testrig.Outcomes(r.Settled(id, wire.RunHeld, "build", "draft")), []string(nil))
}
