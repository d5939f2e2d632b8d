package claude

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/agents/talk/transcript"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// maxEditedBytes bounds a file that is read to show a change in its place.
const maxEditedBytes = 8 << 20

// describeEdit shows what Edit, MultiEdit or Write would do to the file as it is now.
func (c *card) describeEdit(input gjson.Result) bool {
	path := input.Get("file_path").Str
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.request.field("cwd").Str, path)
	}
	before, err := readText(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	after, applied := edited(before, input)

	var edit wire.FileEdit
	c.ask.Kind, c.ask.Title = wire.EditAsk, "Change this file?"
	switch {
	case applied && isNew:
		edit = markup.Addition(path, after)
		c.ask.Title = "Create this file?"
	case input.Get("content").Exists() && (err != nil || len(before) > talk.MaxAskBytes):
		return false // We cannot show all that would be lost.
	case applied && err == nil && len(after)-len(before) <= talk.MaxAskBytes:
		edit = markup.Rewrite(path, before, after)
	case input.Get("replace_all").Bool() || input.Get("edits.#(replace_all==true)").Exists():
		return false // We cannot show where it applies.
	default:
		edit = transcript.ClaudeReplacements(input)
	}
	c.ask.Edits, c.ask.Detail = []wire.FileEdit{edit}, markup.OneLine(path)
	if target, err := filepath.EvalSymlinks(path); err == nil && target != filepath.Clean(path) {
		c.ask.Reason = "That path leads to " + markup.OneLine(target) + "."
	}
	return true
}

func readText(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxEditedBytes {
		return "", errors.ErrUnsupported
	}
	text, err := os.ReadFile(path)
	return string(text), err
}

// edited returns a file's text after a tool has changed it. It reports false if what is to be replaced is not there.
func edited(text string, input gjson.Result) (string, bool) {
	if content := input.Get("content"); content.Exists() {
		return content.Str, true
	}
	replacements := input.Get("edits").Array()
	if len(replacements) == 0 {
		replacements = []gjson.Result{input}
	}
	// Claude Code matches text without its carriage returns, and puts them back.
	hasReturns := strings.Count(text, "\r\n") == strings.Count(text, "\n") && strings.Contains(text, "\n")
	if hasReturns {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	for _, replacement := range replacements {
		old, replaced := replacement.Get("old_string").Str, replacement.Get("new_string").Str
		// It deletes a line together with its end.
		if replaced == "" && !strings.HasSuffix(old, "\n") && strings.Contains(text, old+"\n") {
			old += "\n"
		}
		count := min(strings.Count(text, old), 1)
		if replacement.Get("replace_all").Bool() {
			count = strings.Count(text, old)
		}
		if count == 0 || old == "" && text != "" || count*len(replaced) > maxEditedBytes {
			return "", false
		}
		text = strings.Replace(text, old, replaced, count)
	}
	if hasReturns {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text, true
}
