package backup

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/pattern"
)

// maxSettingsFile is far above any real settings file. A larger file is restored as it is.
const maxSettingsFile = 32 << 20

// mover maps the paths of the installation that was backed up to those of this one.
type mover struct {
	from    layout
	folders map[string]string
	pattern *regexp.Regexp // Finds those folders in text; nil if nothing has moved.
}

func newMover(from, to layout) *mover {
	m := &mover{from: from, folders: map[string]string{}}
	if from.home == to.home && from.config == to.config && from.state == to.state && from.data == to.data {
		return m
	}
	m.folders = map[string]string{from.home: to.home, from.config: to.config, from.state: to.state, from.data: to.data}
	var quoted []string
	for _, dir := range slices.SortedFunc(maps.Keys(m.folders), func(a, b string) int { return len(b) - len(a) }) {
		quoted = append(quoted, regexp.QuoteMeta(dir))
	}
	// A folder counts only as the whole start of a path: /home/al is not in /home/alice.
	m.pattern = regexp.MustCompile(`(^|[^\w./-])(` + strings.Join(quoted, "|") + `)([\w.-]*)`)
	return m
}

func (m *mover) moved() bool { return m.pattern != nil }

// path returns where a file of the snapshot belongs.
func (m *mover) path(old string) string {
	for dir := old; m.moved() && dir != "/" && dir != "."; dir = filepath.Dir(dir) {
		if now, found := m.folders[dir]; found {
			return now + old[len(dir):]
		}
	}
	return old
}

// text moves every path in some text.
func (m *mover) text(old string) string {
	if !m.moved() {
		return old
	}
	return m.pattern.ReplaceAllStringFunc(old, func(match string) string {
		parts := m.pattern.FindStringSubmatch(match)
		return parts[1] + m.path(parts[2]+parts[3])
	})
}

// splits reports whether something under a folder may belong elsewhere than under its new path.
func (m *mover) splits(dir string) bool {
	for old := range m.folders {
		if old != dir && within(old, dir) {
			return true
		}
	}
	return false
}

var notAlphanumeric = pattern.New(`[^A-Za-z0-9]`)

// notice learns of a folder in which Claude Code keeps a workspace's conversations. It is named
// after the workspace's path, and a conversation resumes only from the folder with the right name.
func (m *mover) notice(dir string) {
	parent := filepath.Dir(dir)
	if !m.moved() || filepath.Base(parent) != "projects" || !m.isLogin(filepath.Dir(parent)) {
		return
	}
	for _, old := range []string{m.from.data, m.from.home} {
		rest, found := strings.CutPrefix(filepath.Base(dir), notAlphanumeric().ReplaceAllString(old, "-"))
		if found && (rest == "" || rest[0] == '-') {
			m.folders[dir] = filepath.Join(m.path(parent), notAlphanumeric().ReplaceAllString(m.path(old), "-")+rest)
			return
		}
	}
}

func (m *mover) isLogin(dir string) bool {
	named := filepath.Dir(filepath.Dir(dir)) == filepath.Join(m.from.data, "accounts")
	return named || dir == filepath.Join(m.from.home, ".codex") || dir == filepath.Join(m.from.home, ".claude")
}

// rewrites reports whether a file holds paths that must follow the move: Git's links between
// worktrees, and the settings of the shell, the agents and ours. The owner's work never does.
func (m *mover) rewrites(file string) bool {
	if !m.moved() {
		return false
	}
	dir, name := filepath.Dir(file), filepath.Base(file)
	switch {
	case name == ".git":
		return true
	case name == "gitdir":
		return strings.Contains(file, "/.git/")
	case dir == m.from.home:
		dotfiles := []string{".bashrc", ".bash_profile", ".bash_login", ".profile", ".gitconfig", ".claude.json"}
		return slices.Contains(dotfiles, name)
	case dir == filepath.Join(m.from.data, "databases"):
		return filepath.Ext(name) == ".json"
	case m.isLogin(dir):
		return slices.Contains([]string{"config.toml", "settings.json", "hooks.json", ".claude.json"}, name)
	}
	return withinAny(file, []string{m.from.config, filepath.Join(m.from.data, "shell")})
}

// rewrite moves the paths in a staged file or link, whose path in the snapshot is old. It keeps its time.
func (m *mover) rewrite(staged, old string, info fs.FileInfo) error {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(staged)
		if err != nil || m.path(target) == target {
			return err
		}
		if err := renameio.Symlink(m.path(target), staged); err != nil {
			return err
		}
	case info.Mode().IsRegular() && info.Size() <= maxSettingsFile && m.rewrites(old):
		text, err := os.ReadFile(staged)
		if err != nil || bytes.IndexByte(text, 0) >= 0 {
			return err
		}
		if err := renameio.WriteFile(staged, []byte(m.text(string(text))), info.Mode().Perm()); err != nil {
			return err
		}
	default:
		return nil
	}
	return setTime(staged, info)
}

// setTime gives a file or a link the modification time of another.
func setTime(path string, like fs.FileInfo) error {
	at := unix.NsecToTimespec(like.ModTime().UnixNano())
	return unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{at, at}, unix.AT_SYMLINK_NOFOLLOW)
}
