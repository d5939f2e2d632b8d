package backup

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"

	"archipelago-terminal/internal/pattern"
)

// namedFiles is how many of each kind a plan names.
const namedFiles = 100

var snapshotID = pattern.New(`^([0-9a-f]{4,64}|latest)$`)

// plan is what a restore would do.
type plan struct {
	wire.RestorePlan
	snapshot     snapshot
	mover        *mover
	replaceNewer bool
	roots        []string // The folders to restore, as paths in the snapshot.
	wanted       []string // What to fetch from the repository. A folder stands for all that is in it.
	bytes        uint64
}

func (k *Keeper) preview(ctx context.Context, j *job) error {
	p, err := k.plan(ctx, j)
	if err != nil {
		return err
	}
	k.update(j, func(view *wire.BackupJob) { view.Plan = &p.RestorePlan })
	return nil
}

func (k *Keeper) plan(ctx context.Context, j *job) (*plan, error) {
	places, err := k.Places()
	if err != nil {
		return nil, err
	}
	id := j.request.Snapshot
	if id == "" {
		id = "latest"
	}
	s, entries, err := j.repo.contents(ctx, id)
	if err != nil {
		return nil, err
	}
	k.progress(j, "Comparing files", 0)
	p := &plan{
		snapshot: s, mover: newMover(s.layout(), k.layout(places)),
		replaceNewer: j.request.ReplaceNewer, roots: s.Paths,
	}
	p.Snapshot, p.Records, p.Workspaces = s.view(), j.request.Workspace == "", []string{}
	for _, e := range entries {
		if e.Mode.IsDir() {
			p.mover.notice(e.Path)
		}
		if p.isWorkspace(e) {
			p.Workspaces = append(p.Workspaces, p.mover.path(e.Path))
		}
	}
	if j.request.Workspace != "" {
		if err := p.narrow(j.request.Workspace, entries); err != nil {
			return nil, err
		}
	}
	p.compare(entries)
	p.describe()
	return p, nil
}

// contents lists a snapshot, each folder before what is in it.
func (r repository) contents(ctx context.Context, id string) (s snapshot, entries []entry, err error) {
	if !snapshotID().MatchString(id) {
		return s, nil, wire.Errorf(wire.Invalid, "%q is not a backup's id. `archy backup list` shows them.", id)
	}
	var unreadable error
	err = r.run(ctx, func(line []byte) {
		if s.ID == "" {
			unreadable = json.Unmarshal(line, &s)
			return
		}
		var e entry
		if err := json.Unmarshal(line, &e); err != nil {
			unreadable = err
		} else if restorable(e.Mode) {
			entries = append(entries, e)
		}
	}, "ls", "--no-lock", "--tag", ourTag, id)
	switch {
	case err != nil && !resticSays(err, "no snapshot found", "no matching id"):
		return s, nil, r.explain(err)
	case s.tag("home") == "":
		return s, nil, wire.Errorf(wire.NotFound,
			"%s holds no backup %q of ours. `archy backup list` shows them.", r.name, id)
	}
	return s, entries, unreadable
}

// restorable leaves out sockets, pipes and devices, which mean nothing without their programs.
func restorable(mode fs.FileMode) bool { return mode.Type()&^(fs.ModeDir|fs.ModeSymlink) == 0 }

// isWorkspace picks the default workspace's folders, the home's own, and those outside the home.
func (p *plan) isWorkspace(e entry) bool {
	from, parent := p.mover.from, filepath.Dir(e.Path)
	ours := slices.Contains([]string{from.home, from.config, from.state, from.data}, e.Path)
	if !e.Mode.IsDir() || ours || strings.HasPrefix(filepath.Base(e.Path), ".") {
		return false
	}
	return parent == from.work || parent == from.home || slices.Contains(p.snapshot.Paths, e.Path)
}

// narrow limits the plan to one folder, given by a workspace's name or by its path here or in the snapshot.
func (p *plan) narrow(workspace string, entries []entry) error {
	wanted := filepath.Clean(workspace)
	if rest, found := strings.CutPrefix(wanted, "~/"); found {
		wanted = filepath.Join(home(), rest)
	}
	var matches []string
	for _, e := range entries {
		if !e.Mode.IsDir() || !withinAny(e.Path, p.snapshot.Paths) {
			continue
		}
		named := filepath.Base(e.Path) == wanted && p.isWorkspace(e)
		if named || e.Path == wanted || p.mover.path(e.Path) == wanted {
			matches = append(matches, e.Path)
		}
	}
	if len(matches) == 0 {
		return wire.Errorf(wire.NotFound, "That backup has no workspace %q. It has: %s.", workspace,
			cmp.Or(examples(p.Workspaces), "none"))
	}
	if len(matches) > 1 {
		return wire.Errorf(wire.Conflict, "%q matches %s. Give its full path.", workspace, examples(matches))
	}
	p.roots, p.Workspace = matches, p.mover.path(matches[0])
	return nil
}

func (p *plan) newJudge() *judge { return &judge{mover: p.mover, taken: p.snapshot.Time} }

// takes reports whether a verdict lets the backup's copy in.
func (p *plan) takes(v verdict) bool {
	return v == missing || v == older || v == newer && p.replaceNewer
}

func (p *plan) compare(entries []entry) {
	judge, records := p.newJudge(), p.mover.from.records()
	sets := map[verdict]*wire.FileSet{missing: &p.Missing, older: &p.Older, newer: &p.Newer, inTheWay: &p.InTheWay}
	for _, set := range sets {
		set.Paths = []string{}
	}
	var blocked []string
	for _, e := range entries {
		if !withinAny(e.Path, p.roots) || within(e.Path, records) || withinAny(e.Path, blocked) {
			continue
		}
		v := judge.compare(e)
		if p.takes(v) {
			p.want(e)
		}
		switch {
		case v == inTheWay:
			blocked = append(blocked, e.Path)
		case e.Mode.IsDir():
			continue
		case v == same:
			p.Same++
			continue
		}
		set := sets[v]
		set.Count++
		set.Bytes += uint64(e.Size)
		if len(set.Paths) < namedFiles {
			set.Paths = append(set.Paths, p.mover.path(e.Path))
		}
	}
	if p.Records {
		p.wanted = append(p.wanted, records)
	}
}

func (p *plan) want(e entry) {
	p.bytes += uint64(e.Size)
	if len(p.wanted) == 0 || !within(e.Path, p.wanted[len(p.wanted)-1]) {
		p.wanted = append(p.wanted, e.Path)
	}
}

func (p *plan) describe() {
	say := func(format string, args ...any) { p.Lines = append(p.Lines, fmt.Sprintf(format, args...)) }
	tell := func(set wire.FileSet, what string) {
		if set.Count > 0 {
			say("%s: %s (%s): %s.", what, files(set.Count), words.Bytes(set.Bytes), examples(set.Paths))
		}
	}
	what := "The whole home"
	if p.Workspace != "" {
		what = words.LogLine(words.Path(p.Workspace, home()))
	}
	say("%s, as it was on %s at %s.", what, words.LogLine(p.snapshot.Hostname),
		p.snapshot.Time.Local().Format("15:04 on 2 Jan 2006"))
	tell(p.Missing, "Missing here, and restored")
	tell(p.Older, "Older here, and replaced")
	if p.replaceNewer {
		tell(p.Newer, "Newer here, and replaced as you asked")
	} else {
		tell(p.Newer, "Newer here, and kept")
	}
	tell(p.InTheWay, "A file here and a folder there, or the reverse, and kept")
	if p.Same > 0 {
		say("Already the same: %s.", files(p.Same))
	}
	if !p.Records {
		return
	}
	say("Sessions, runs, usage and settings that are missing here are added. Nothing is deleted.")
	if p.mover.from.home != home() {
		say("The home was %s, and is now %s. Records, links and settings follow it.",
			words.LogLine(p.mover.from.home), home())
	}
	if !p.Snapshot.SignIns {
		say("This backup holds no sign-ins, so agents that are signed out stay so.")
	}
}
