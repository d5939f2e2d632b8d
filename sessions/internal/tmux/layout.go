package tmux

import (
	"fmt"
	"slices"
	"strconv"
)

// folderOption carries a new pane's folder. Read from there, the path is never expanded as a format.
const folderOption = "@folder"

// Window is enough to build a window again.
type Window struct {
	Layout string     `json:"layout"` // In tmux's notation, which begins with a checksum and the size.
	Active bool       `json:"active,omitempty"`
	Panes  []PanePlan `json:"panes"`
}

// PanePlan is one pane of a Window.
type PanePlan struct {
	Folder string `json:"folder"`
	Active bool   `json:"active,omitempty"`
	Agent  bool   `json:"agent,omitempty"` // An agent has run in it.
	// Program is as in Open. Only a request to start has one: what a pane ran is never stored.
	Program []string `json:"program,omitempty"`
}

// Size returns the window's size in cells, or zeros if its layout does not say.
func (w Window) Size() (cols, rows int) {
	var checksum uint16
	if _, err := fmt.Sscanf(w.Layout, "%x,%dx%d", &checksum, &cols, &rows); err != nil {
		return 0, 0
	}
	return cols, rows
}

// Placeholder is the program for Open when Rebuild follows. Open's own pane cannot start in another
// folder, because tmux would then open every later window there too.
func Placeholder() []string { return []string{"cat", "-"} }

// Rebuild replaces the session's only window with the given ones, which all have panes.
// Once the first pane is open, any other that there is no room for is left out.
func (s Server) Rebuild(windows []Window) error {
	for i, window := range windows {
		target := ownSession + ":" + strconv.Itoa(i)
		err := s.openPane(Command{"new-window", "-k", "-t", target}, window.Panes[0])
		if err != nil && i == 0 {
			return err
		}
		if err == nil {
			s.divide(target, window)
		}
	}
	active := max(slices.IndexFunc(windows, func(w Window) bool { return w.Active }), 0)
	_, _ = s.Run(Command{"select-window", "-t", ownSession + ":" + strconv.Itoa(active)})
	return nil
}

// divide gives a window the rest of its panes. If tmux refuses the layout, they stay tiled.
func (s Server) divide(target string, window Window) {
	if len(window.Panes) == 1 {
		return
	}
	// Tiling after each split leaves room for the next.
	tile := Command{"select-layout", "-t", target, "tiled"}
	for _, pane := range window.Panes[1:] {
		_ = s.openPane(Command{"split-window", "-t", target}, pane, tile)
	}
	active := max(slices.IndexFunc(window.Panes, func(p PanePlan) bool { return p.Active }), 0)
	commands := []Command{{"select-pane", "-t", target + "." + strconv.Itoa(active)}}
	// A layout that has no checksum crashes tmux 3.3.
	if cols, _ := window.Size(); cols > 0 {
		commands = append(commands, Command{"select-layout", "-t", target, "--", window.Layout})
	}
	_, _ = s.Run(commands...)
}

// openPane runs a command that makes a pane, and then any others.
func (s Server) openPane(open Command, pane PanePlan, then ...Command) error {
	commands := []Command{
		{"set", "-g", folderOption, pane.Folder},
		slices.Concat(open, Command{"-c", "#{" + folderOption + "}", "--"}, pane.Program),
	}
	_, err := s.Run(append(commands, then...)...)
	return err
}
