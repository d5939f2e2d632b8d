package backup_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// interferingRestic stands before the real one, whose path is filled in. At the first backup that succeeds,
// a commit is made after restic has read Git's objects and before it reads the branch. At each, a database is written.
const interferingRestic = `#!/bin/bash
restic=%q
[[ " $* " == *" backup "* ]] || exec "$restic" "$@"
cd ~/tides || exit
if [ -e ../committed ]; then
  "$restic" "$@" || exit
else
  git -c user.name=Owner -c user.email=owner@example.org commit --quiet --allow-empty --message "At $RANDOM"
  commit=$(git rev-parse HEAD)
  object=.git/objects/${commit:0:2}/${commit:2}
  mv "$object" ../object
  "$restic" "$@"
  status=$?
  mv ../object "$object"
  [ $status = 0 ] || exit $status
  touch ../committed
fi
if [ -e ../busy ]; then echo row >>shop.db-wal; fi
`

func TestACommitDuringABackupIsNotCaughtHalfway(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	project := r.Repository("tides", map[string]string{"shop.db": "rows"})
	r.Write("bin/restic", fmt.Sprintf(interferingRestic, testrig.Need(t, "restic")))
	r.PrependPath(r.path("bin"))

	made := r.create()
	head := r.Git(project, "rev-parse", "HEAD")
	r.must(os.RemoveAll(project))
	r.restore("--workspace", "tides", "--yes")
	r.Git(project, "fsck", "--strict")
	r.same(r.Git(project, "rev-parse", "HEAD"), head)
	listed := succeed[[]wire.Snapshot](r, "list")
	if len(listed) != 1 || listed[0].ID != made.ID {
		t.Errorf("it made %s, and lists %+v", made.ID, listed)
	}
	if warning := r.status().Warning; strings.Contains(warning, "being written") {
		t.Errorf("it warns: %s", warning)
	}

	r.Write("busy", "")
	r.create()
	if warning := r.status().Warning; !strings.Contains(warning, "may not be whole: ~/tides/shop.db.") {
		t.Errorf("of a database that is never idle, it says: %s", warning)
	}
}
