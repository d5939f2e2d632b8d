package runs_test

import (
	"fmt"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/madeup/scripted"
)

func TestCommentsOnARunsChangeGoAsOneRequestForChanges(t *testing.T) {
	r := newRig(t)
	r.agent("a", `play
case $folder:$prompt in *T1:*"Name it better"*) printf %s "$prompt" >~/prompt; echo '// Better.' >>src/next.ts;; esac`)
	id := r.start(
		"--route",
		"delivery",
		"--agent",
		"a",
		"--check",
		scripted.Check,
		"--auto-approve",
		"product,design,plan",
	)
	sealed := pending(r.Settled(id, wire.RunReview, "build", ""))
	client := r.Client()
	subject := wire.Subject{Run: id}
	change := func(checkpoint string) (wire.Change, string) {
		t.Helper()
		found, err := client.Change(t.Context(), wire.ChangeRequest{Subject: subject, Checkpoint: checkpoint})
		r.same(err, nil)
		page, err := client.Diff(t.Context(), wire.DiffRequest{Subject: subject, Change: found.ID, Path: "src/next.ts"})
		r.same(err, nil)
		return found, fmt.Sprint(page.Lines)
	}
	first, firstDiff := change(sealed)
	r.same(len(first.Files), 3)

	r.Archy("agent", "comment", "add", "--run", id, "src/next.ts:3", "Name it better.", strings.Repeat("Do. ", 2000))
	r.Archy("agent", "comment", "add", "--run", id, "src/api.ts", "Test it.")
	r.Archy("agent", "comment", "send", "--run", id)
	r.await("prompt", "1. src/next.ts:3\n> export const nextHighTide")
	r.await("prompt", "2. src/api.ts\nTest it.")
	run := r.Settled(id, wire.RunReview, "build", "")

	again, againDiff := change(sealed)
	r.same(again, first)
	r.same(againDiff, firstDiff)
	r.same(strings.Contains(firstDiff, "Better"), false)
	for _, checkpoint := range []string{"", pending(run)} {
		_, diff := change(checkpoint)
		r.same(strings.Contains(diff, "// Better."), true)
	}
}
