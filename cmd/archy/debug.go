package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/terminal/screen"
)

// replayed is what `debug replay --json` prints.
type replayed struct {
	Cols  int      `json:"cols"`
	Rows  int      `json:"rows"`
	Lines []string `json:"lines"`
}

func (a *app) debugCommand() *cobra.Command {
	replay := &cobra.Command{
		Use:  "replay FILE",
		Args: cobra.ExactArgs(1),
	}
	size := replay.Flags().String("size", "80x24", "the screen's `COLSxROWS`")
	replay.RunE = func(_ *cobra.Command, args []string) error {
		cols, rows, err := screen.ParseSize(*size)
		if err != nil {
			return wire.Errorf(wire.Invalid, "%v", err)
		}
		model := screen.New(screen.Options{Cols: cols, Rows: rows})
		if err := feed(model, args[0]); errors.Is(err, fs.ErrNotExist) {
			return wire.Errorf(wire.NotFound, "The file %q does not exist.", args[0])
		} else if err != nil {
			return err
		}
		result := replayed{Cols: cols, Rows: rows, Lines: make([]string, rows)}
		copy(result.Lines, strings.Split(model.Text(), "\n"))
		return a.print(result, strings.Join(result.Lines, "\n"))
	}
	return group("debug", "Tools for finding faults", replay)
}

func feed(model io.Writer, path string) (err error) {
	recording := os.Stdin
	if path != "-" {
		recording, err = os.Open(path)
		if err != nil {
			return err
		}
		defer recording.Close()
	}
	_, err = io.Copy(model, recording)
	return err
}
