package suggest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// historyBytes is how much of a history's end is read: some thousands of commands.
const historyBytes = 128 << 10

// HistoryFile returns where a shell keeps its history unless it is told otherwise, or "" if that is unknown.
func HistoryFile(shell, home string) string {
	files := map[string]string{"bash": ".bash_history", "zsh": ".zsh_history", "fish": ".local/share/fish/fish_history"}
	if files[shell] == "" || home == "" {
		return ""
	}
	return filepath.Join(home, files[shell])
}

// ReadHistory returns the latest commands in a history of Bash, Zsh or fish, newest first.
// A file that cannot be read has none.
func ReadHistory(path string) []string {
	fish := filepath.Base(path) == "fish_history"
	var commands []string
	continued := false
	for line := range strings.Lines(readEnd(path)) {
		command := strings.TrimRight(line, "\r\n")
		partial := continued || strings.HasSuffix(command, `\`)
		continued = strings.HasSuffix(command, `\`)
		if fish {
			var isCommand bool
			command, isCommand = strings.CutPrefix(command, "- cmd: ")
			partial = !isCommand || strings.Contains(command, `\`)
		} else if strings.HasPrefix(command, ": ") {
			_, command, _ = strings.Cut(command, ";") // Zsh puts the time first.
		}
		// A leading space asks a shell to forget the command, and Bash writes times as comments.
		if !partial && command != "" && command[0] != ' ' && command[0] != '#' {
			commands = append(commands, strings.TrimSpace(command))
		}
	}
	slices.Reverse(commands)
	return withoutStrays(commands)
}

// readEnd returns whole lines only.
func readEnd(path string) string {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	start := max(info.Size()-historyBytes, 0)
	end := make([]byte, info.Size()-start)
	count, _ := file.ReadAt(end, start) // The shell may be rewriting it.
	text := string(end[:count])
	if start > 0 {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimPrefix(text, "\ufeff")
}

// withoutStrays drops lines that may be a password typed at the wrong prompt. A line stays if it starts
// with a program, or with a word that has been used with different arguments, as an alias is.
func withoutStrays(commands []string) []string {
	firstUse := map[string]string{}
	trusted := map[string]bool{}
	for _, command := range commands {
		program, _, _ := strings.Cut(command, " ")
		first, seen := firstUse[program]
		if !seen {
			firstUse[program] = command
			trusted[program] = isProgram(program)
		} else if first != command {
			trusted[program] = true
		}
	}
	return slices.DeleteFunc(commands, func(command string) bool {
		program, _, _ := strings.Cut(command, " ")
		return !trusted[program]
	})
}

func isProgram(word string) bool {
	if word == "cd" || word == "source" || strings.HasPrefix(word, "./") || strings.HasPrefix(word, "~/") {
		return true
	}
	_, err := exec.LookPath(word)
	return err == nil
}
