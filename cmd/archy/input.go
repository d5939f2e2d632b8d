package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"golang.org/x/term"

	"archipelago-terminal/api/wire"
)

var errCancelled = wire.Errorf(wire.Failed, "Cancelled. Nothing has changed.")

func onTerminal() bool { return term.IsTerminal(syscall.Stdin) && term.IsTerminal(syscall.Stdout) }

var inputLines = bufio.NewScanner(os.Stdin)

// readLine returns the next line of standard input that is not blank, or "".
func readLine() string {
	for inputLines.Scan() {
		if line := strings.TrimPrefix(inputLines.Text(), "\uFEFF"); strings.TrimSpace(line) != "" {
			return line
		}
	}
	return ""
}

// askSecret reads in raw mode, so that Ctrl+C cannot leave the terminal without its echo.
func askSecret(prompt string) (string, error) {
	cooked, err := term.MakeRaw(syscall.Stdin)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(syscall.Stdin, cooked) }()
	secret, err := secretTerminal.ReadPassword(prompt)
	if errors.Is(err, io.EOF) {
		fmt.Fprint(os.Stderr, "\r\n")
		return "", errCancelled
	}
	return secret, err
}

// secretTerminal is shared, since it keeps what was typed ahead of the next question.
var secretTerminal = term.NewTerminal(struct {
	io.Reader
	io.Writer
}{os.Stdin, os.Stderr}, "")

// takeSecret asks on a terminal, and otherwise reads a line.
func takeSecret(prompt string) (string, error) {
	if term.IsTerminal(syscall.Stdin) {
		return askSecret(prompt)
	}
	return readLine(), nil
}

// confirm asks a question whose answer is no, unless a person says yes.
func confirm(question string) bool {
	if !term.IsTerminal(syscall.Stdin) {
		return false
	}
	fmt.Fprint(os.Stderr, question, " [y/N] ")
	inputLines.Scan()
	answer := strings.ToLower(strings.TrimSpace(inputLines.Text()))
	return answer == "y" || answer == "yes"
}
