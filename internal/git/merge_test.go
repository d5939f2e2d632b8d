package git

import (
	"strings"
	"testing"
)

func TestAConflictWithoutMarkersKeepsTheOwnersSide(t *testing.T) {
	const start = `put a '1\n2\n3\n4\n5\n6\n7\n8\n'; put picture 'P\0001'; put dir/x x`
	for name, c := range map[string]struct {
		agent, owner string
		aside        []string
	}{
		"edited and deleted":  {`echo 9 >>a`, `rm a`, []string{"a"}},
		"deleted and edited":  {`rm a`, `echo 9 >>a`, []string{"a"}},
		"renamed and deleted": {`mv a b`, `rm a`, []string{"b"}},
		"renamed twice":       {`mv a b`, `mv a c`, []string{"b"}},
		"binary":              {`put picture 'P\0002'`, `put picture 'P\0003'`, []string{"picture"}},
		"a file and a folder": {`put new/x x`, `put new n`, []string{"new/x"}},
		"a folder and a file": {`put new n`, `put new/x x`, []string{"new"}},
		"a link and a file":   {`rm a; ln -s dir a`, `echo 9 >>a`, []string{"a"}},
		"a rename beside those": {
			`mv a b; rm picture`, `sed -i 1d a; put picture 'P\0003'`, []string{"a", "b", "picture"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, start)
			r.agent(c.agent + "; put unrelated u")
			r.owner(c.owner + "; commit meanwhile")
			merged := r.merge()
			changed, err := r.Changed("main", merged.Tree)
			r.must(err)
			r.same([][]string{merged.SetAside, merged.Marked, changed}, [][]string{c.aside, nil, {"unrelated"}})
		})
	}
}

func TestWhatTheOwnerAmendedAwayStaysAway(t *testing.T) {
	r := newRig(t, `put a 'a\n'; commit zero; put secret.txt s; put b 'b\n'`)
	r.agent(`put a 'agent\n'; put b 'agent\n'`)
	r.owner(`rm secret.txt; put b 'owner\n'; commit amended --amend`)
	merged := r.merge()
	names, err := r.Files(merged.Tree)
	r.must(err)
	r.same(names, []string{"a", "b"})
	r.same(merged.Marked, []string{"b"})
	r.same(r.HasMarkers(merged.Tree, "b"), true)
	r.same(r.Dropped("refs/heads/main", "run"), r.start)
}

func TestReplayKeepsAuthorsAndWhatAMergeResolved(t *testing.T) {
	r := newRig(t, `put a 'a\n'`)
	r.agent(`put a 'ours\n'; GIT_AUTHOR_NAME=Other commit "$(printf 'one\n\nwhy')"`)
	r.owner(`put b b; commit b`)
	tip, _, err := r.Replay(r.resolve("run"), r.resolve("main"), "merge")
	r.must(err)
	r.same(r.owner(`git log -2 --format='%an: %B' `+tip), "Other: one\n\nwhy\n\nOwner: b")

	r.owner(`put a 'theirs\n'; commit a`)
	tip, merged, err := r.Replay(r.resolve("run"), r.resolve("main"), "merge")
	r.same(tip, "")
	r.same(merged.Conflicts(), []string{"a"})
	r.same(err, nil)

	r.agent(`git merge main || true; put a 'both\n'; commit resolved`)
	r.owner(`put c c; commit c`)
	tip, _, err = r.Replay(r.resolve("run"), r.resolve("main"), "merge")
	r.must(err)
	r.same(r.checkedOut(tip), files{"a": "both\n", "b": "b", "c": "c"})
	r.same(strings.Fields(r.owner("git log -1 --format=%P "+tip)), []string{r.resolve("main"), r.resolve("run")})
}
