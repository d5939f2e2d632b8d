package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// runAgent does what a word in its goal says.
const runAgent = `prompt=$(cat)
case $prompt in
*"It matters"*) echo '-- kept' >>query.sql; rm big.txt ;;
*"The owner says"*Lagos*) echo Lagos >harbour.txt; seq 45000 >big.txt; echo 'select 1;' >query.sql ;;
*harbours*) exec "$ARCHY_PROGRAM" run ask "Which harbour? $1" ;;
*) echo "theirs $$" >README ;;
esac
"$ARCHY_PROGRAM" run submit`

// loseDecisions lets a decision reach the node, and loses its answer.
const loseDecisions = `window.fetch = ((real) => async (url, options) => {
	const response = await real(url, options)
	if (url.endsWith("/decision")) throw new TypeError("the link has stalled")
	return response
})(fetch)`

func TestEveryRunCanBeSteered(t *testing.T) {
	p := newPhone(t, func(home *testrig.Home) {
		const entry = "[[agent]]\nname = 'script'\ntitle = 'Script'\ncommand = ['sh', '-c', %q, 'sh', %q]\n"
		home.Write(home.ArchyHome+"/config/agents.toml", fmt.Sprintf(entry, runAgent, hostile))
		home.Write(".gitconfig", "[user]\nname = Owner\nemail = owner@example.org\n")
		home.Repository("tides", map[string]string{"README": "first\n", "query.sql": "-- keep this\nselect 1;\n"})
	})
	p.pair()
	p.landsASessionsWorktree()
	p.takesADraftThroughAQuestionToLanded()
	p.saysWhyAnApprovedChangeDidNotLand()
	p.clonesARepository()
}

func (p *phone) landsASessionsWorktree() {
	p.home.Git(p.home.Dir+"/tides", "worktree", "add", "../moon")
	p.home.Write("moon/phases.txt", "full\n")
	program := []string{"sh", "-c", `echo "$0"; exec cat`, "Waxing " + hostile}
	_, err := p.helper.Create(p.t.Context(), wire.NewSession{Name: "moon", Dir: "~/moon", Program: program})
	p.must(err)

	p.Tap("Sessions")
	p.See("Waxing " + hostile)
	p.Tap("Actions for moon")
	p.Tap("Land this worktree")
	p.inspect("land", "it lands untested")
	p.Tap("Land")
	p.See("Landed")
	p.wantFile("tides/phases.txt", "full\n")
}

func (p *phone) clonesARepository() {
	p.Go("/sessions")
	p.Tap("New session")
	p.Tap("Clone a repository")
	p.Fill("Repository", p.home.Dir+"/tide\r")
	p.inspect("clone", "no repository at")
	p.Type("s\r")
	p.AwaitTerminal()
	p.See("~/Work/tides")
	p.wantFile("Work/tides/harbour.txt", "Lagos\n")
}

func (p *phone) openRun(args ...string) string {
	p.t.Helper()
	args = append([]string{"start", "--dir", p.home.Dir + "/tides", "--agent", "script", "--prepare", ""}, args...)
	id := p.home.Run(args...).ID
	p.Go("/run/" + id)
	return id
}

func (p *phone) takesADraftThroughAQuestionToLanded() {
	goal := "Add other harbours " + hostile + strings.Repeat(" and say much more about it", 200)
	id := p.openRun("--draft", goal)
	p.inspect("run-draft", "It is a draft")
	p.Await(`document.querySelector(".scroller").scrollHeight < innerHeight`, "true")
	token := p.Eval("localStorage.token")
	if status, answer := p.gateway.Call(token, "runs/"+id, ""); status != http.StatusOK {
		p.t.Errorf("the draft gives %d: %s", status, answer.Raw)
	}
	p.Tap("Start")

	p.inspect("run-question", "Which harbour? "+hostile)
	p.Fill("Your own answer", "Lagos")
	p.Tap("Answer")
	p.See("Ready for review")
	_, answer := p.gateway.Call(token, "runs/"+id, "")
	if !strings.Contains(answer.Get("papers.0.text").Str, "+45000") {
		p.t.Errorf("the run's papers are %.200s", answer.Get("papers").Raw)
	}

	p.Tap("Changes")
	p.Await(`document.querySelector(".diff-row.removed").innerText`, "-- keep this")
	p.inspect("run-changes", "Approve and land")
	p.Tap("big.txt")
	p.Await(`document.querySelector(".scroller").scrollTop = 1e7, document.body.innerText`, "\n44999\n")
	p.Await(`document.querySelectorAll(".diff-row").length < 1000`, "true")
	p.Tap("big.txt")

	p.Tap("-- keep this")
	p.Fill("What should change?", "It matters.")
	p.Tap("Save")
	p.Tap("Request changes (1)")
	p.Tap("Send")
	p.See("-- kept")
	p.See("Ready for review")

	p.Eval(loseDecisions)
	p.Tap("Approve and land")
	p.See("Landed")
	p.SeeNo("may or may not")
	p.wantFile("tides/harbour.txt", "Lagos\n")
}

func (p *phone) saysWhyAnApprovedChangeDidNotLand() {
	id := p.openRun("--check", "echo the tide is wrong $((6 * 7)); false", "Fail the tests")
	p.See("Tests failed")
	p.Tap("Resume…")
	p.inspect("resume", "Cancel")
	p.Tap("Cancel")
	p.Tap("Output")
	p.inspect("evidence", "the tide is wrong 42")
	p.Tap("Close")
	p.Tap("More")
	p.Tap("Cancel the run")
	p.inspect("confirm", "Stop it for good")
	p.Tap("Stop it for good")
	p.See("Closed")
	if run := p.home.Run("show", id); run.State != wire.RunClosed {
		p.t.Errorf("the cancelled run is %s", run.State)
	}

	p.openRun("Rewrite the README")
	p.See("Ready for review")
	p.home.Write("tides/README", "mine\n")
	p.Tap("Approve and land")
	p.See("It cannot land yet")
	p.See("Open your checkout")
	p.wantFile("tides/README", "mine\n")
}
