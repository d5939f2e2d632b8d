package shapes

import (
	"bytes"
	"image"
	"strings"
	"testing"

	"golang.org/x/text/unicode/runenames"
)

func eachSize(check func(w, h int)) {
	for w := 5; w <= 22; w++ {
		check(w, 2*w)
		check(w, 2*w+3)
	}
}

func edge(mask *image.Alpha, side int) (pixels []byte) {
	w, h := mask.Rect.Dx(), mask.Rect.Dy()
	line := [...]image.Rectangle{
		left: image.Rect(0, 0, 1, h), right: image.Rect(w-1, 0, w, h),
		up: image.Rect(0, 0, w, 1), down: image.Rect(0, h-1, w, h),
	}[side]
	for y := line.Min.Y; y < line.Max.Y; y++ {
		for x := line.Min.X; x < line.Max.X; x++ {
			pixels = append(pixels, mask.AlphaAt(x, y).A>>7)
		}
	}
	return pixels
}

// armsByName reads a character's arms from its Unicode name, as in "DOWN LIGHT AND RIGHT HEAVY".
func armsByName(name string) (arms [4]string) {
	sides := map[string][]int{
		"LEFT": {left}, "RIGHT": {right}, "UP": {up}, "DOWN": {down},
		"HORIZONTAL": {left, right}, "VERTICAL": {up, down},
	}
	weights := map[string]string{"LIGHT": "light", "SINGLE": "light", "HEAVY": "heavy", "DOUBLE": "double"}
	weight := ""
	for part := range strings.SplitSeq(name, " AND ") {
		var named []int
		for word := range strings.FieldsSeq(part) {
			named = append(named, sides[word]...)
			if weights[word] != "" {
				weight = weights[word]
			}
		}
		for _, side := range named {
			arms[side] = weight
		}
	}
	return arms
}

func TestEveryArmMeetsTheStraightLineOfItsWeight(t *testing.T) {
	straight := map[string][]rune{
		"light": []rune("─│"), "heavy": []rune("━┃"), "double": []rune("═║"), "": []rune("⠀⠀"),
	}
	for r := rune(0x2500); r <= 0x257f; r++ {
		name := runenames.Name(r)
		if strings.Contains(name, "DASH") || strings.Contains(name, "DIAGONAL") {
			continue
		}
		eachSize(func(w, h int) {
			for side, weight := range armsByName(name) {
				got, want := edge(Draw(r, w, h), side), edge(Draw(straight[weight][side/2], w, h), side^1)
				if !bytes.Equal(got, want) || (weight != "") != bytes.Contains(got, []byte{1}) {
					t.Fatalf("%c at %dx%d, side %d: edge %v, want %v", r, w, h, side, got, want)
				}
			}
		})
	}
}

// strokes counts the separate pieces of ink, which touch by sides or corners.
func strokes(mask *image.Alpha) (n int) {
	var erase func(x, y int)
	erase = func(x, y int) {
		if mask.AlphaAt(x, y).A < 0x50 {
			return
		}
		mask.Pix[mask.PixOffset(x, y)] = 0
		for i := range 9 {
			erase(x+i%3-1, y+i/3-1)
		}
	}
	for i := range mask.Pix {
		if mask.Pix[i] >= 0x50 {
			n++
			erase(i%mask.Stride, i/mask.Stride)
		}
	}
	return n
}

func TestStrokesJoinWhereTheyShould(t *testing.T) {
	for want, characters := range map[int]string{
		1: "┌┓┗┘├┫┮┺┼╃╋╭╮╯╰╱╲╳╼╒╖╘╜╞╡╥╨╪╫⠁\ue0b1\ue0b5\ue0b7\ue0b9",
		2: "═║╔╗╚╝╟╢╤╧╌╎╍╏⠃",
		3: "╠╣╦╩┆┇⠇",
		4: "╬┊┋",
		8: "⣿",
	} {
		for _, r := range characters {
			eachSize(func(w, h int) {
				if got := strokes(Draw(r, w, h)); got != want {
					t.Fatalf("%c at %dx%d has %d strokes, want %d", r, w, h, got, want)
				}
			})
		}
	}
}

func TestComplementsTileTheCell(t *testing.T) {
	for _, set := range []string{
		"█", "▀▄", "▌▐", "▚▞", "▘▟", "▝▙", "▖▜", "▗▛", "▇▔", "▉▕",
		"🬀🬁🬃🬇🬏🬞", "🬂🬋🬭", "🬀🬻", "🬔🬧", "\ue0b8\ue0be", "\ue0ba\ue0bc",
	} {
		eachSize(func(w, h int) {
			total := make([]int, w*h)
			for _, r := range set {
				for i, coverage := range Draw(r, w, h).Pix {
					total[i] += int(coverage)
				}
			}
			for i, sum := range total {
				if sum < opaque-4 || sum > opaque+16 {
					t.Fatalf("%s at %dx%d cover pixel %d,%d by %d", set, w, h, i%w, i/w, sum)
				}
			}
		})
	}
}

func TestPowerlineCapsCoverTheSideThatTheyContinue(t *testing.T) {
	for r, side := range map[rune]int{0xe0b0: left, 0xe0b2: right, 0xe0b4: left, 0xe0b6: right} {
		eachSize(func(w, h int) {
			if got := edge(Draw(r, w, h), side); bytes.Contains(got[1:h-1], []byte{0}) {
				t.Fatalf("%U at %dx%d: edge %v", r, w, h, got)
			}
		})
	}
}

func TestEveryPatternIsItsOwn(t *testing.T) {
	seen := map[string]rune{}
	spans := [][2]rune{{0x23ba, 0x23bd}, {0x2500, 0x259f}, {0x2800, 0x28ff}, {0x1fb00, 0x1fb3b}, {0xe0b0, 0xe0b8}}
	for _, span := range spans {
		for r := span[0]; r <= span[1]; r++ {
			pixels := string(Draw(r, 16, 35).Pix)
			if other, ok := seen[pixels]; ok {
				t.Errorf("%c and %c look the same", other, r)
			}
			seen[pixels] = r
		}
	}
}
