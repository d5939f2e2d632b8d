package changes

import (
	"testing"

	"archipelago-terminal/api/wire"
)

func (d *desk) commit(which wire.ChangeRequest, message string) error {
	_, err := d.Commit(d.who, wire.CommitRequest{ChangeRequest: which, Message: message})
	return err
}

func TestACommitHoldsTheAgentsEditsAlone(t *testing.T) {
	d := newDesk(t, map[string]string{
		"a": numbered(20), "staged": "0\n", "gone": "0\n", "run": "0\n", ".gitattributes": "*.txt text eol=crlf\n",
		"dos.txt": "1\r\n", "a\t\"quote": "0\n",
	})
	d.commitAll()
	d.sh(`sed -i 1s/.*/staged/ a; echo mine > staged; git add -u; sed -i 20s/.*/unstaged/ a; echo mine > untracked
		printf '#!/bin/sh\ntouch ran' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
	d.agent.Prompt = "mend the feed. It is broken"
	d.turn(`sed -i 10s/.*/agent/ a; rm gone; chmod +x run; printf '2\r\n' >> dos.txt; echo é > 'né w'; ln -s a link
		echo key > .env; rm a?\"quote; git add --intent-to-add link`)
	d.sh("echo .env > .git/info/exclude; echo typo >> 'né w'")
	files := d.contents()

	preview, err := d.PreviewCommit(d.who, wire.ChangeRequest{})
	d.must(err)
	d.equal(preview.Message, "Mend the feed")
	d.equal(preview.Summary, "7 files, +4 -3, on main.")
	_, err = d.Commit(d.who, wire.CommitRequest{Preview: "another"})
	d.refused(err, wire.Conflict, "since that preview")
	_, err = d.Commit(d.who, wire.CommitRequest{Preview: preview.ID})
	d.must(err)

	d.equal(d.contents(), files)
	changed := " | grep '^[-+][^-+]' | xargs"
	d.equal(d.sh("git show"+changed), "-10 +agent -0 +2 -0 +a +é")
	d.equal(d.sh("git diff --cached"+changed), "-1 +staged -0 +mine")
	d.equal(d.sh("git diff"+changed), "-20 +unstaged +typo")
	d.equal(d.sh("git ls-tree --format='%(objectmode)' HEAD link run | xargs"), "120000 100755")
	d.refused(d.commit(wire.ChangeRequest{}, ""), wire.Conflict, "committed already")
}

func TestTurnsThatBuildOnEachOtherAreCommittedInOrderOrTogether(t *testing.T) {
	d := newDesk(t, nil)
	d.turn("git init -q -b main blog; echo 1 > blog/a")
	d.turn("echo 2 > blog/a")
	d.refused(d.commit(wire.ChangeRequest{}, ""), wire.Conflict, "Commit all turns together")
	d.must(d.commit(wire.ChangeRequest{All: true}, "Start\r\n\r\nWith a."))
	d.turn("echo 3 > blog/a")
	d.must(d.commit(wire.ChangeRequest{All: true}, ""))
	d.equal(d.sh("cd blog; git log --format=%B | xargs; git show HEAD:a HEAD~:a; git status -s"),
		"Update blog/a Start With a.\n3\n2")

	d.turn("echo 4 > blog/a")
	d.sh("touch blog/.git/index.lock")
	d.refused(d.commit(wire.ChangeRequest{}, ""), wire.Failed, "index.lock")
	d.sh("mv blog/.git/index.lock blog/.git/MERGE_HEAD")
	d.refused(d.commit(wire.ChangeRequest{}, ""), wire.Conflict, "middle of a merge")
	d.says(d.turn("echo 5 > blog/a; echo > notes").NoCommit, "not in the same Git repository")
}
