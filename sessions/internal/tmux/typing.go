package tmux

import (
	"crypto/rand"
	"strconv"
	"strings"
)

// Paste gives a pane some text as a bracketed paste. The text reaches no file and no command line.
func (s Server) Paste(pane, text string) error {
	buffer := "archy-" + rand.Text()
	_, err := s.runWith(strings.NewReader(text),
		Command{"load-buffer", "-b", buffer, "-"},
		Command{"paste-buffer", "-b", buffer, "-t", pane, "-d", "-p", "-r"})
	if err != nil {
		_, _ = s.Run(Command{"delete-buffer", "-b", buffer}) // It may never have been made.
	}
	return err
}

// Press sends a key, by tmux's name for it. It first leaves copy mode, which would take the key itself.
func (s Server) Press(pane, key string) error {
	_, err := s.Run(Command{"copy-mode", "-q", "-t", pane}, Command{"send-keys", "-t", pane, key})
	return err
}

// Screen returns the rows that a pane's program shows, with their escape sequences, and the cursor's column.
func (s Server) Screen(pane string) (rows []string, column int, err error) {
	output, err := s.Run(
		Command{"display-message", "-p", "-t", pane, "#{cursor_x}"},
		Command{"capture-pane", "-p", "-e", "-t", pane})
	if err != nil {
		return nil, 0, err
	}
	rows = strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	column, err = strconv.Atoi(rows[0])
	return rows[1:], column, err
}
