package markup

import (
	"strings"
	"unicode"

	"archipelago-terminal/api/wire"
)

const (
	// maxComparedWords bounds the words of a line that is compared with another.
	maxComparedWords = 200
	// pairingReach is how many added lines are tried for each removed one.
	pairingReach = 4
)

// markChanges marks the words that differ between each removed line and the added line that took its place.
func markChanges(rows []Row, raw []wire.Line) {
	for removed := 0; removed < len(rows); {
		added := endOfRun(rows, removed, wire.RemovedLine)
		end := endOfRun(rows, added, wire.AddedLine)
		next := added
		for old := removed; old < added; old++ {
			for candidate := next; candidate < min(next+pairingReach, end); candidate++ {
				before, after := words(rows[old].Text), words(rows[candidate].Text)
				if compare(before, after) {
					raw[old] = marked(raw[old], before)
					raw[candidate] = marked(raw[candidate], after)
					next = candidate + 1
					break
				}
			}
		}
		removed = max(end, removed+1)
	}
}

func endOfRun(rows []Row, start int, kind wire.DiffKind) int {
	for start < len(rows) && rows[start].Kind == kind {
		start++
	}
	return start
}

// word is a run of letters and digits, a run of spaces, or any other character.
type word struct {
	text string
	kept bool // The other line has it too.
}

// words splits a line, or returns nil if it is too long to compare.
func words(text string) (found []word) {
	inWord := func(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M) }
	start := 0
	var last rune
	for at, r := range text {
		continues := inWord(last) && inWord(r) || unicode.IsSpace(last) && unicode.IsSpace(r)
		if at > 0 && !continues {
			found = append(found, word{text: text[start:at]})
			start = at
		}
		if len(found) >= maxComparedWords {
			return nil
		}
		last = r
	}
	return append(found, word{text: text[start:]})
}

// compare notes the longest sequence of words that two lines share. It reports whether they
// are alike enough for marks to help, which is when they share half of the shorter one.
func compare(before, after []word) bool {
	width := len(after) + 1
	common := make([]uint8, (len(before)+1)*width) // The longest from each pair of places on.
	for i := len(before) - 1; i >= 0; i-- {
		for j := len(after) - 1; j >= 0; j-- {
			at := i*width + j
			if before[i].text == after[j].text {
				common[at] = common[at+width+1] + 1
			} else {
				common[at] = max(common[at+width], common[at+1])
			}
		}
	}
	shared := 0
	for i, j := 0, 0; i < len(before) && j < len(after); {
		at := i*width + j
		switch {
		case before[i].text == after[j].text:
			before[i].kept, after[j].kept = true, true
			shared += inkOf(before[i : i+1])
			i++
			j++
		case common[at+width] >= common[at+1]:
			i++
		default:
			j++
		}
	}
	return shared > 0 && 2*shared >= min(inkOf(before), inkOf(after))
}

// inkOf counts the bytes that are not spaces.
func inkOf(words []word) (size int) {
	for _, w := range words {
		size += len(strings.TrimSpace(w.text))
	}
	return size
}

// marked splits a line's spans at its words, and marks those that were not kept.
func marked(line wire.Line, words []word) (result wire.Line) {
	index, used := 0, 0
	for _, span := range line {
		for rest := span.Text; rest != ""; {
			size := min(len(rest), len(words[index].text)-used)
			span.Text, span.Marked = rest[:size], !words[index].kept
			result = append(result, span)
			rest = rest[size:]
			used += size
			if used == len(words[index].text) {
				index, used = index+1, 0
			}
		}
	}
	return result
}
