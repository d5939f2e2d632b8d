package roster_test

import (
	"os"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
)

func TestAHandoffSkipsAnAccountThatIsSignedOut(t *testing.T) {
	d := newDesk(t)
	d.InstallClaude()
	d.must(os.Remove(d.Dir + "/.claude/.credentials.json"))
	d.Archy("account", "add", "codex/empty")
	d.Archy("account", "add", "codex/spare")
	d.Archy("agent", "consent", "rotate", "yes")
	d.model.Refuse("first", 429)
	id := d.start("paint the harbour")
	limited := d.await(id, func(a wire.SessionAgent) bool { return a.AtLimit && a.Note != "" })
	if limited.Next != "" {
		t.Errorf("%s is offered, though it is signed out", limited.Next)
	}
	for _, account := range []string{"codex/empty", "claude"} {
		err := d.client.Handoff(t.Context(), id, account)
		if err == nil || !strings.Contains(err.Error(), "archy account login "+account) {
			t.Errorf("a handoff to %s gave %v", account, err)
		}
	}

	d.signIn(d.ArchyHome+"/data/accounts/codex/spare", "second")
	d.must(d.client.Handoff(t.Context(), id, ""))
	d.heard("Bearer second", "paint the harbour")
}
