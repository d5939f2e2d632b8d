package backup

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

// ourTag marks our snapshots, in a repository that may hold others.
const ourTag = "archy"

// layout is where an installation keeps things. A snapshot carries its own in its tags.
type layout struct {
	home, config, state, data, work string
}

// layout returns this installation's, with real paths.
func (k *Keeper) layout(places Places) layout {
	return layout{
		home: home(), config: realPath(k.Dirs.Config), state: realPath(k.Dirs.State),
		data: realPath(k.Dirs.Data), work: realPath(places.DefaultWorkspace),
	}
}

func home() string {
	dir, _ := os.UserHomeDir()
	return realPath(dir)
}

// realPath resolves the links in as much of a path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// within reports whether path is dir, or lies under it.
func within(path, dir string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}

func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(path, dir) })
}

// records holds the copies of the databases while a backup is made.
func (l layout) records() string { return filepath.Join(l.state, "backup-records") }

func tagFlags(l layout, series string, signIns bool) []string {
	flags := []string{"--tag", ourTag, "--tag", seriesTag(series), "--tag", "sign-ins=" + strconv.FormatBool(signIns)}
	folders := [][2]string{
		{"home", l.home}, {"config", l.config}, {"state", l.state}, {"data", l.data}, {"work", l.work},
	}
	for _, tag := range folders {
		flags = append(flags, "--tag", tag[0]+"="+url.QueryEscape(tag[1])) // A comma would end a tag.
	}
	return flags
}

func seriesTag(series string) string { return "series=" + series }

// snapshot is restic's description of one.
type snapshot struct {
	ID       string    `json:"short_id"`
	Time     time.Time `json:"time"`
	Hostname string    `json:"hostname"`
	Paths    []string  `json:"paths"`
	Tags     []string  `json:"tags"`
}

func (s snapshot) tag(name string) string {
	for _, tag := range s.Tags {
		if escaped, found := strings.CutPrefix(tag, name+"="); found {
			value, _ := url.QueryUnescape(escaped)
			return value
		}
	}
	return ""
}

func (s snapshot) layout() layout {
	return layout{
		home: s.tag("home"), config: s.tag("config"), state: s.tag("state"),
		data: s.tag("data"), work: s.tag("work"),
	}
}

func (s snapshot) view() wire.Snapshot {
	return wire.Snapshot{
		ID: s.ID, Time: s.Time, Host: s.Hostname, Home: s.tag("home"), SignIns: s.tag("sign-ins") == "true",
	}
}

// list takes no lock, like all that only reads, so that it works on a full or read-only disk.
func (k *Keeper) list(ctx context.Context, j *job) error {
	var output []byte
	collect := func(line []byte) { output = append(output, line...) }
	if err := j.repo.run(ctx, collect, "snapshots", "--no-lock", "--tag", ourTag); err != nil {
		return j.repo.explain(err)
	}
	var snapshots []snapshot
	if err := json.Unmarshal(output, &snapshots); err != nil {
		return err
	}
	slices.SortFunc(snapshots, func(a, b snapshot) int { return b.Time.Compare(a.Time) })
	k.update(j, func(view *wire.BackupJob) {
		for _, s := range snapshots {
			view.Snapshots = append(view.Snapshots, s.view())
		}
	})
	return nil
}
