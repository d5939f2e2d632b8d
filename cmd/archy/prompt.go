package main

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unsafe"

	"golang.org/x/sys/unix"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
)

// Every account on a machine can read every command line, so a first prompt reaches its agent another way.

// givePrompt arranges for the agent that this process is about to become to get the request's prompt.
func givePrompt(request wire.Launch, route agents.PromptRoute, l *agents.Launch) error {
	text, err := os.ReadFile(request.PromptFile)
	if err != nil {
		return err
	}
	switch route {
	case agents.PromptOnInput:
		err = putOnStandardInput(text)
	case agents.PromptTyped:
		err = leaveToBeTyped(string(text))
	case agents.PromptByPointer:
		l.Prompt = "Your task is in the file " + request.PromptFile + ". Read it, and do what it asks."
		return nil
	case agents.PromptInArguments:
		l.Prompt, l.PromptFile = string(text), request.PromptFile
		return nil
	}
	if err != nil || request.Handoff {
		return err
	}
	return os.Remove(request.PromptFile)
}

// putOnStandardInput suits Claude Code, which reads a first prompt from there and then turns to the terminal.
func putOnStandardInput(text []byte) error {
	fd, err := unix.MemfdCreate("prompt", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	if _, err := unix.Pwrite(fd, text, 0); err != nil {
		return err
	}
	return unix.Dup3(fd, unix.Stdin, 0)
}

// leaveToBeTyped gives a prompt to the pane's tap, which pastes it once Codex is past its opening questions.
func leaveToBeTyped(prompt string) error {
	memory, err := paths.Resolve("").MakeMemory()
	if err != nil {
		return err
	}
	name := wire.WaitingPrompt(os.Getenv("ARCHY_SCOPE"), os.Getenv("TMUX_PANE"))
	return os.WriteFile(filepath.Join(memory, name), []byte(asPaste(prompt)), 0o600)
}

// asPaste makes a prompt that Codex's composer takes as plain words.
func asPaste(prompt string) string {
	// An escape could end the paste, and have the rest taken for keys.
	prompt = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, prompt)
	prompt = strings.TrimSpace(prompt)
	// These would run a shell command or one of Codex's own.
	if strings.HasPrefix(prompt, "!") || strings.HasPrefix(prompt, "/") {
		prompt = "Prompt: " + prompt
	}
	// With the caret on a last word such as @file, Enter would pick a completion.
	return prompt + " "
}

// hideArguments blanks some of this process's own arguments, for a command that goes on running.
// Go's strings for them lie in the very memory that the kernel shows to others.
func hideArguments(args []string) {
	for _, arg := range args {
		shown := unsafe.Slice(unsafe.StringData(arg), len(arg))
		for i := range shown {
			shown[i] = ' '
		}
	}
}
