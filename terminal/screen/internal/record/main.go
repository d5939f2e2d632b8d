// Record runs a program on an 80x24 PTY, with the screen model answering its queries, and writes
// a recording for the replay test to standard output. Each page is shown on standard error.
//
//	go run ./internal/record -keys 'G' -keys ':vsplit\r' -- nvim --clean palette.go > testdata/neovim.rec
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/creack/pty"

	"archipelago-terminal/terminal/screen"
)

const (
	cols, rows = 80, 24
	pageEnd    = "\x1b_page\x1b\\"
)

// answers passes the model's replies back to the program.
type answers struct{ io.Writer }

func (a answers) Reply(p []byte)     { _, _ = a.Write(p) }
func (answers) TitleChanged(string)  {}
func (answers) Bell()                {}
func (answers) CopyRequested(string) {}

func main() {
	log.SetFlags(0)
	pages := []string{""}
	const keysHelp = "`text` to type for the next page, with Go's escapes such as \\r and \\x1b"
	flag.Func("keys", keysHelp, func(quoted string) error {
		keys, err := strconv.Unquote(`"` + quoted + `"`)
		pages = append(pages, keys)
		return err
	})
	quiet := flag.Duration("quiet", time.Second, "the pause in output that ends a page")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: record [-keys TEXT]... [-quiet DURATION] -- PROGRAM ARG... > NAME.rec")
	}
	if err := record(flag.Args(), pages, *quiet); err != nil {
		log.Fatal(err)
	}
}

func record(argv, pages []string, quiet time.Duration) error {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), "TERM=xterm-256color")
	master, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: cols, Rows: rows})
	if err != nil {
		return err
	}
	defer master.Close() // This hangs the program up.
	output := chunks(master)
	s := screen.New(screen.Options{Cols: cols, Rows: rows, Host: answers{master}})
	for n, keys := range pages {
		_, err := master.WriteString(keys)
		if err == nil {
			err = copyPage(io.MultiWriter(os.Stdout, s), output, quiet)
		}
		if err != nil {
			return fmt.Errorf("page %d: %w", n+1, err)
		}
		log.Printf("Page %d:\n%s", n+1, s.Text())
	}
	return nil
}

func copyPage(w io.Writer, output <-chan []byte, quiet time.Duration) error {
	for {
		select {
		case chunk, running := <-output:
			if !running {
				return errors.New("the program ended; leave out the keys that quit it")
			}
			if _, err := w.Write(chunk); err != nil {
				return err
			}
		case <-time.After(quiet):
			_, err := io.WriteString(w, pageEnd)
			return err
		}
	}
}

func chunks(r io.Reader) <-chan []byte {
	output := make(chan []byte)
	go func() {
		defer close(output)
		for buffer := make([]byte, 32<<10); ; {
			n, err := r.Read(buffer)
			if err != nil {
				return
			}
			output <- bytes.Clone(buffer[:n])
		}
	}()
	return output
}
