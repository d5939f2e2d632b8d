package gui

import (
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

var tones = map[words.Tone]kit.Tone{
	words.Neutral: kit.Neutral,
	words.Success: kit.Success,
	words.Warning: kit.Warning,
	words.Danger:  kit.Danger,
	words.Info:    kit.Info,
}

// stateWords names a session's state, and gives its tone.
func stateWords(s wire.Session) (string, kit.Tone) {
	badge := words.SessionBadge(s)
	return badge.Text, tones[badge.Tone]
}

// shortPath writes a path as its owner would type it.
func (w *window) shortPath(path string) string { return words.Path(path, w.state.node.Home) }

func quoted(name string) string { return "“" + name + "”" }

// needYou returns the words that follow a count, in the singular or the plural.
func needYou(count int) string {
	if count == 1 {
		return " needs you"
	}
	return " need you"
}
