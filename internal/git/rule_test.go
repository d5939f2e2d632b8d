package git

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var seeds = flag.Uint64("seeds", 12, "how many stories the test of the one rule tells")

// story writes random scripts for an owner and an agent. Each line that anybody writes is a new token, so
// the test can follow it without asking Git what changed.
type story struct {
	*rand.Rand
	tokens int
}

var token = regexp.MustCompile(`token\d+`)

func (s *story) token() string {
	s.tokens++
	return fmt.Sprint("token", s.tokens)
}

func (s *story) text() string {
	text := ""
	for range 8 {
		text += s.token() + `\n`
	}
	return text
}

func (s *story) path() string {
	paths := strings.Fields("a b c dir/a dir/b dir picture new new/a src/lib/util x.log .env")
	return paths[s.IntN(len(paths))]
}

// edit returns a line of shell that does something to the files, or nothing if they do not allow it.
func (s *story) edit() string {
	path := s.path()
	edits := []string{
		fmt.Sprintf(`test -f %[1]s && test ! -L %[1]s && sed -i '%[2]ds/.*/%[3]s/' %[1]s`, path, 1+s.IntN(8),
			s.token()),
		fmt.Sprintf(`test -f %[1]s && test ! -L %[1]s && echo %[2]s >>%[1]s`, path, s.token()),
		fmt.Sprintf(`rm -rf %[1]s && put %[1]s '%[2]s'`, path, s.text()),
		fmt.Sprintf(`test ! -e %[1]s && put %[1]s '%[2]s'`, path, s.text()),
		fmt.Sprintf(`rm -rf %[1]s && put %[1]s '\000%[2]s'`, path, s.token()),
		fmt.Sprintf(`rm -r %s`, path),
		fmt.Sprintf(`mv -n -T %s %s`, path, s.path()),
		fmt.Sprintf(`test -f %[1]s && test ! -L %[1]s && chmod +x %[1]s`, path),
		fmt.Sprintf(`rm -rf %[1]s && ln -s %[2]s %[1]s`, path, s.token()),
		fmt.Sprintf(`echo %s >>.gitignore`, []string{".env", "lib/", "new"}[s.IntN(3)]),
	}
	return "{ " + edits[s.IntN(len(edits))] + "; } 2>/dev/null || true\n"
}

func (s *story) edits(most int) string {
	script := ""
	for range 1 + s.IntN(most) {
		script += s.edit()
	}
	return script
}

func (s *story) ownersMove() string {
	switch s.IntN(6) {
	case 0:
		return "git reset -q --hard HEAD~ 2>/dev/null || true; git submodule -q update\n"
	case 1:
		next := fmt.Sprintf(`(cd "$ROOT/module"; put code %s; commit next)`, s.token())
		return next + "; git submodule -q update --remote; commit bump\n"
	case 2, 3:
		return s.edits(3) + "commit amended --amend\n"
	}
	return s.edits(3) + "commit more\n"
}

func tokensOf(found files) map[string]bool {
	all := map[string]bool{}
	for _, contents := range found {
		for _, name := range token.FindAllString(contents, -1) {
			all[name] = true
		}
	}
	return all
}

func TestTrunkGainsTheCheckedChangeAloneAndNothingIsLostWithoutAWord(t *testing.T) {
	stories := *seeds
	if testing.Short() {
		stories = 2
	}
	for seed := range stories {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { tell(t, &story{Rand: rand.New(rand.NewPCG(seed, 1))}) })
	}
}

func tell(t *testing.T, s *story) {
	script := `library module; git submodule -q add "$ROOT/module" module
		put .gitignore '*.log\n'; put picture '\000'` + s.token() + "\n"
	for _, path := range []string{"a", "b", "dir/a", "dir/b"} {
		script += fmt.Sprintf("put %s '%s'\n", path, s.text())
	}
	r := newRig(t, script+fmt.Sprintf("commit zero; put c '%s'", s.text()))
	base := r.filesIn(r.Path)
	play := func(who func(string) string, script string) {
		t.Log(script)
		who(script)
	}
	play(r.agent, s.edits(3))
	r.snapshot() // Somebody looks.
	play(r.agent, s.edits(3))
	if s.IntN(5) == 0 {
		play(r.agent, "put module/code "+s.token())
	}
	for range 1 + s.IntN(3) {
		play(r.owner, s.ownersMove())
	}
	agents, owners := r.filesIn(r.Path), r.cloned()

	// The landing. Conflicts with markers are resolved for the owner, and the others are left as they come.
	seen := r.snapshot()
	leftOut, err := r.LeftOut()
	r.must(err)
	merged := r.merge()
	tree, err := r.Take(merged.Tree, "main", merged.Marked)
	r.must(err)
	advance := r.advanceTo(tree)
	checked := r.checkedOut(advance.To)
	play(r.owner, s.edits(2))
	advanceBesideEdits(r, advance, owners)
	trunk := r.cloned()

	r.same(trunk, checked)
	if advance.To != advance.From {
		r.same(r.resolve("main~"), advance.From)
	}
	told := slices.Concat(seen.InSubmodules, leftOut, merged.Conflicts())
	t.Logf("named: %q", told)
	judge(t, base, agents, owners, trunk, told, len(merged.Conflicts()) > 0)
}

// advanceBesideEdits lands while the owner has uncommitted work, which must be kept or be named.
func advanceBesideEdits(r *rig, advance Advance, committed files) {
	before := r.filesIn(r.Dir)
	err := r.Advance(advance)
	if overlap, found := errors.AsType[*OverlapError](err); found {
		r.same(r.filesIn(r.Dir), before)
		for _, path := range overlap.Paths {
			if before[path] == committed[path] {
				r.t.Errorf("%s is said to be in the way, but has no edit", path)
			}
		}
		r.owner(`git reset -q --hard; git clean -qfdx`)
		r.must(r.Advance(advance))
		return
	}
	r.must(err)
	after := r.filesIn(r.Dir)
	for path, contents := range before {
		if contents != committed[path] && after[path] != contents {
			r.t.Errorf("the owner's uncommitted %s was overwritten", path)
		}
	}
}

func judge(t *testing.T, base, agents, owners, trunk files, told []string, conflicted bool) {
	inBase, inAgents, inOwners, onTrunk := tokensOf(base), tokensOf(agents), tokensOf(owners), tokensOf(trunk)
	// A file that either side has renamed carries the other's edits to its new name.
	renamed := func(path string, side files) bool {
		cameFromElsewhere := func(name string) bool { return inBase[name] && !strings.Contains(base[path], name+"\n") }
		return side[path] != base[path] && slices.ContainsFunc(token.FindAllString(side[path], -1), cameFromElsewhere)
	}
	anyOwnersRename := false
	for path := range owners {
		anyOwnersRename = anyOwnersRename || renamed(path, owners)
	}
	for path, contents := range trunk {
		for _, name := range token.FindAllString(contents, -1) {
			if !inOwners[name] && inBase[name] && !renamed(path, agents) {
				t.Errorf("%s brings back %s, which the owner took out", path, name)
			}
		}
		if contents != owners[path] && agents[path] == base[path] && !renamed(path, owners) {
			t.Errorf("%s changed, though the agent never touched it", path)
		}
	}
	for name := range inOwners {
		if !onTrunk[name] && !inBase[name] {
			t.Errorf("the owner's %s is lost", name)
		}
	}
	for path := range owners {
		if _, kept := trunk[path]; !kept && agents[path] == base[path] && !renamed(path, owners) {
			t.Errorf("the owner's %s is lost", path)
		}
	}
	for path, contents := range agents {
		isTold := slices.Contains(told, path) || conflicted && (anyOwnersRename || renamed(path, agents))
		for _, name := range token.FindAllString(contents, -1) {
			if !inBase[name] && !onTrunk[name] && !isTold {
				t.Errorf("the agent's %s in %s is lost without a word", name, path)
			}
		}
	}
	for name := range inBase {
		if !inAgents[name] && onTrunk[name] && len(told) == 0 {
			t.Errorf("the agent took out %s, which is still there", name)
		}
	}
}
