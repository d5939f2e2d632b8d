package screen

import (
	"fmt"
	"math/rand/v2"
)

// generator writes a random program. It follows the program on a Screen, to steer round the
// places where tmux and xterm disagree, which docs/escape-sequences.md lists.
type generator struct {
	*rand.Rand
	s       *Screen
	unicode bool // Wide text, but no edits within a row: tmux leaves halves of characters behind.
	steps   []string
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) emit(format string, args ...any) {
	step := csi(fmt.Sprintf(format, args...))
	g.steps = append(g.steps, step)
	g.s.feed(step)
}

func (g *generator) step() {
	switch n := g.IntN(10); {
	case n < 4:
		g.text()
	case n < 5:
		g.rendition()
	case g.s.wrapPending:
		g.emit("%s", g.pick("\r", "\r\n", "^[K", "^[2;3H"))
	case n < 7:
		g.move()
	case n < 9:
		g.edit()
	default:
		g.mode()
	}
}

func (g *generator) text() {
	for range 1 + g.IntN(12) {
		s := g.s
		switch {
		case s.insert && s.wrapPending: // tmux inserts before it wraps.
			return
		case !g.unicode:
			g.print('!' + g.Int32N(60) + 34*g.Int32N(2))
		case s.Line(s.y).used() > s.x && !s.wrapPending, s.x >= s.cols-3 && s.y+1 < s.rows && s.Line(s.y+1).used() > 0:
			g.emit("\r^[2K")
		default:
			g.emit("%s", g.pick("a", " ", "é", "e\u0301", "ж", "中", "한", "🙂", "中\u0301", "👩\u200d💻"))
		}
	}
}

// print leaves out a character that would change only a cell's underline colour, which tmux takes for no change.
func (g *generator) print(r rune) {
	s := g.s
	if r == '_' && !s.charsets.plain() { // A blank, which a plain capture spells as it was sent.
		return
	}
	l, shown := s.Line(s.y), s.charsets
	if c := l.Cell(s.x); c.Rune != shown.translate(byte(r)) || l.Extra(c).UnderlineColor == s.penExtra.UnderlineColor {
		g.emit("%c", r)
	}
}

func (g *generator) rendition() {
	target := g.pick("38", "48", "58")
	g.emit("^[%sm", g.pick(
		"", "0", "1", "2", "3", "4", "5", "7", "8", "9", "21", "22", "23", "24", "25", "27", "28", "29", "53", "55",
		"39", "49", "59", "1;4;31", "0;7;102", fmt.Sprint("4:", g.IntN(6)),
		fmt.Sprint(g.pick("3", "4", "9", "10"), g.IntN(8)),
		fmt.Sprintf("%s;5;%d", target, g.IntN(256)), fmt.Sprintf("%s:5:%d", target, g.IntN(256)),
		fmt.Sprintf("%s;2;%d;2;3;1", target, g.IntN(256)), fmt.Sprintf("%s:2::1:%d:3", target, g.IntN(256)),
	))
}

func (g *generator) move() {
	switch n := g.IntN(8); {
	case n < 2:
		g.emit("^[%d;%d%s", g.IntN(g.s.rows+2), g.IntN(g.s.cols+2), g.pick("H", "f"))
	case n < 5:
		g.emit("^[%d%s", g.IntN(9), g.pick("A", "B", "C", "D", "E", "F", "G", "`", "d", "Z"))
	case n < 6 && g.s.x > 0:
		g.emit("\b")
	default:
		g.emit("%s", g.pick("\r", "\n", "\r\n", "\v", "\x1bD", "\x1bE", "\x1bM"))
	}
}

func (g *generator) edit() {
	s := g.s
	room := s.cols - s.x
	switch n := g.IntN(8); {
	case n == 0:
		g.emit("^[%d%s", g.IntN(4), g.pick("S", "T"))
	case n == 1 && s.insideMargins():
		g.emit("^[%d%s\r", g.IntN(4), g.pick("L", "M"))
	case g.unicode:
		g.emit("\r%s", g.pick("^[K", "^[2K", "^[J"))
	case n == 2:
		g.emit("^[%d%s", g.IntN(3), g.pick("J", "K", "K", "K"))
	case n == 3 && room > 1: // tmux leaves old text in a gap wider than what it moves.
		g.emit("^[%d@", g.IntN(room/2+1))
	case n == 4 && !s.insert && room > 2 && s.charsets.plain():
		g.emit("x^[%db", g.IntN(room-1))
	case n == 5 && !s.insert: // The erase removes tmux 3.6's tab cell, whose width a capture does not give.
		g.emit("%s", g.pick("\t^[1K", "\t\t^[1K", "\x1bH", "^[g"))
	default:
		g.emit("^[%d%s", g.IntN(9), g.pick("P", "X"))
	}
}

func (g *generator) mode() {
	s := g.s
	switch n := g.IntN(6); {
	case n == 0 && !s.origin: // tmux homes to the screen's corner even in origin mode.
		g.emit("^[%d;%dr", 1+g.IntN(s.rows), 1+g.IntN(s.rows))
	case n == 1:
		g.emit("^[?6%s", g.pick("h", "l"))
	case n == 2 && !s.origin:
		g.emit("\x1b7^[1;32m^[3;3H%s\x1b8", g.pick("", "\x1b(0"))
	case n == 3 && !s.modes.Alternate:
		g.emit("^[?1049h%s^[?1049l", g.pick("", "^[2;2Hhidden", "\n\n\n\n\n\n\n\n"))
	case !g.unicode:
		g.emit("%s", g.pick("^[4h", "^[4l", "^[4l", "^[?7l", "^[?7h", "^[?7h", "\x1b(0", "\x1b(B", "\x1b(B"))
	}
}

// generate returns the steps of the program for a seed.
func generate(seed uint64, o Options) []string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), s: New(o), unicode: seed%3 == 2}
	for range 100 {
		g.step()
	}
	return g.steps
}
