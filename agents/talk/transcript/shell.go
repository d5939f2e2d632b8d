package transcript

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// ShellCommand returns the script in a line such as `/bin/bash -lc 'ls -l'`, and any other line as it is.
// Only the system's own shells are taken away, since another program may be named like one.
func ShellCommand(line string) string {
	if script, found := scriptOf(splitWords(line)); found {
		return script
	}
	return line
}

// commandOf reads a command that is either a line or a list of arguments.
func commandOf(command gjson.Result) string {
	if !command.IsArray() {
		return ShellCommand(command.Str)
	}
	var args []string
	for _, arg := range command.Array() {
		args = append(args, arg.Str)
	}
	if script, found := scriptOf(args); found {
		return script
	}
	for i, arg := range args {
		if arg == "" || strings.ContainsAny(arg, " '\"\\"+shellSigns) {
			args[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(args, " ")
}

func scriptOf(args []string) (string, bool) {
	if len(args) != 3 || args[1] != "-lc" && args[1] != "-c" {
		return "", false
	}
	folder, program := path.Split(args[0])
	isShell := slices.Contains([]string{"bash", "sh", "zsh", "dash"}, program)
	return args[2], isShell && slices.Contains([]string{"", "/bin/", "/usr/bin/"}, folder)
}

// shellSigns mean something to a shell when they are not quoted.
const shellSigns = "\t\n$`;&|<>()*?[]{}#~!"

// splitWords undoes a shell's quoting. It returns nil for a line that is more than a list of words.
func splitWords(line string) (words []string) {
	var word strings.Builder
	var quote byte
	for i := 0; i < len(line); i++ {
		c := line[i]
		escapes := c == '\\' && i+1 < len(line) &&
			(quote == 0 || quote == '"' && strings.IndexByte("\"\\$`", line[i+1]) >= 0)
		switch {
		case escapes:
			i++
			word.WriteByte(line[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == '"' && (c == '$' || c == '`'), quote == 0 && strings.IndexByte(shellSigns, c) >= 0:
			return nil
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && c == ' ':
			words = append(words, word.String())
			word.Reset()
		default:
			word.WriteByte(c)
		}
	}
	if quote != 0 {
		return nil
	}
	return append(words, word.String())
}
