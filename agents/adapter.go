package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/paths"
)

// Adapter is all that the product knows of one agent's command line.
type Adapter interface {
	Describe() Description
	// Arguments returns ours for a launch. The owner's follow them.
	Arguments(Launch) []string
	// Present says what a running agent's own files show: the conversations that it has open, and perhaps its state.
	Present(home string, pids []int) (conversations []string, state Signal)
	// Count reads the figures in one line of a log. It reports whether the line was well formed.
	Count(line []byte, context *LogContext, found *Findings) bool
	// Tell reads the words in one line of a log.
	Tell(line []byte, story *Story)
	// Unattended returns the arguments for work with no terminal, around the owner's flags. The prompt is also on standard input.
	Unattended(l Launch, flags []string) []string
	// Narrate reads one line of what such work prints, and returns it in words.
	Narrate(line []byte, report *Report) string
}

// Description is an agent's fixed facts.
type Description struct {
	Name, Title, Program string
	// HomeVariable names its config folder, which is otherwise HomeFolder in the account's home. One without has a single login.
	HomeVariable, HomeFolder string
	LogFolders               []string // Within the config folder.
	StateFolder              string   // Where Present looks, if a change there is news.
	Shared                   []string // The settings and skills that a named login takes from the default one.
	Bulk                     []string // A line that has one of these near its start holds no figures.
	SignIn                   []string
	Errands                  []string // Its commands that hold no conversation.
}

// DefaultHome returns the config folder that the agent would use if we were to start it now.
func (d Description) DefaultHome() string {
	if d.HomeVariable == "" {
		return d.Name // No folder, but it still names the login.
	}
	home, _ := os.UserHomeDir()
	folder, _ := filepath.Abs(cmp.Or(os.Getenv(d.HomeVariable), filepath.Join(home, d.HomeFolder)))
	return folder
}

// Enter readies the login in a config folder, and returns the variables that select it.
func (d Description) Enter(dirs paths.Dirs, home string) map[string]string {
	if home == d.DefaultHome() {
		return nil
	} else if strings.HasPrefix(home, dirs.Accounts()+"/") {
		d.share(home)
	}
	return map[string]string{d.HomeVariable: home}
}

// share gives a named login the default one's settings afresh, and links to its skills. What cannot be shared is done without.
func (d Description) share(home string) {
	for _, name := range d.Shared {
		from, to := filepath.Join(d.DefaultHome(), name), filepath.Join(home, name)
		source, err := os.Stat(from)
		if err != nil {
			continue
		} else if source.IsDir() {
			_ = os.Symlink(from, to)
		} else if copied, err := os.Lstat(to); err != nil || source.ModTime().After(copied.ModTime()) { // Else the login's own is the newer word.
			if settings, err := os.ReadFile(from); err == nil {
				_ = renameio.WriteFile(to, settings, 0o600)
			}
		}
	}
}

// Launch is what we ask of an agent. With neither Resume nor Prompt, the owner typed it.
type Launch struct {
	Home, Dir      string
	Resume, Prompt string
	Hook           string // The shell command for its hooks, if the owner has agreed to them.
	Trust          bool   // Answer its question about Dir, unless it has an answer.
	Log            string // A file for its diagnostics.

	// The rest is for unattended work.
	Model    string   // Empty for its usual one.
	Cache    string   // Where its commands keep downloads and builds.
	Writable []string // What else they may write, beside Dir.
}

// Signal is a state, and when the agent gave it.
type Signal struct {
	Attention wire.Attention `json:"attention"`
	Detail    string         `json:"detail"`
	At        time.Time      `json:"at"`
}

// LogContext is what a log's earlier lines have said that its later ones need.
type LogContext struct {
	Conversation string `json:"c,omitempty"` // The top one, for a subagent's log.
	Workspace    string `json:"w,omitempty"`
	Model        string `json:"m,omitempty"`
	Subagent     bool   `json:"s,omitempty"`
	Family       string `json:"f,omitempty"` // The conversation that a fork's copied history began in.
	Recorded     bool   `json:"r,omitempty"` // It has a record for each response.
	LastTotal    int64  `json:"t,omitempty"`
	FullestReset int64  `json:"u,omitempty"`
}

// Findings are the figures of some lines.
type Findings struct {
	Responses []Response
	Windows   []wire.Window // Among them any wall, as the family Wall.
}

// Wall is the family of a reading that says until when the vendor refuses. An answer after it ends it.
const Wall = "wall"

// usualWall is how long a limit is taken to last if nothing says.
const usualWall = 5 * time.Hour

// Past these a figure is damage. One such would overflow every sum, or make a report that JSON cannot hold.
const (
	maxTokens  = 1 << 36
	maxPercent = 1000
	maxReset   = 400 * 24 * time.Hour
)

// Response is one answer of a model.
type Response struct {
	ID                             string // The same in every copy of it.
	At                             time.Time
	Conversation, Workspace, Model string
	wire.Tokens
}

// answered reports whether a response makes sense. Claude Code writes one again for each block of it.
func (f *Findings) answered(r Response) bool {
	if counts := []int64{r.Input, r.CachedInput, r.CacheWrite, r.Output, r.Reasoning}; r.At.IsZero() || slices.Min(counts) < 0 || slices.Max(counts) > maxTokens {
		return false
	}
	if last := len(f.Responses) - 1; last < 0 || f.Responses[last].ID != r.ID {
		f.Responses = append(f.Responses, r)
	} else if r.Output > f.Responses[last].Output {
		f.Responses[last].Tokens = r.Tokens
	}
	f.read(wire.Window{Limit: Wall, ResetsAt: r.At, ObservedAt: r.At})
	return true
}

func (f *Findings) walled(at time.Time, reset int64) {
	wall := WallFrom(at)
	if reset > at.Unix() && reset < at.Add(maxReset).Unix() {
		wall.ResetsAt = time.Unix(reset, 0)
	}
	f.read(wall)
}

// WallFrom returns a wall whose end the vendor has not given.
func WallFrom(at time.Time) wire.Window {
	return wire.Window{Limit: Wall, ResetsAt: at.Add(usualWall), ObservedAt: at}
}

// read keeps the newest reading of each window that makes sense.
func (f *Findings) read(w wire.Window) {
	if _, err := w.ResetsAt.MarshalJSON(); err != nil || w.ResetsAt.Sub(w.ObservedAt) > maxReset || w.Percent < 0 || w.Percent > maxPercent {
		return
	}
	for i, old := range f.Windows {
		if old.Limit == w.Limit && old.Minutes == w.Minutes {
			if !w.ObservedAt.Before(old.ObservedAt) {
				f.Windows[i] = w
			}
			return
		}
	}
	f.Windows = append(f.Windows, w)
}
