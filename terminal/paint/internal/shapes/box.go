package shapes

import (
	"image"
	"math"
	"strings"
)

// boxArms gives the arms of U+2500 to U+257F in the order left, right, up, down:
// l is light, h heavy and d double.
var boxArms = strings.Fields(`
	ll.. hh.. ..ll ..hh ll.. hh.. ..ll ..hh ll.. hh.. ..ll ..hh .l.l .h.l .l.h .h.h
	l..l h..l l..h h..h .ll. .hl. .lh. .hh. l.l. h.l. l.h. h.h. .lll .hll .lhl .llh
	.lhh .hhl .hlh .hhh l.ll h.ll l.hl l.lh l.hh h.hl h.lh h.hh ll.l hl.l lh.l hh.l
	ll.h hl.h lh.h hh.h lll. hll. lhl. hhl. llh. hlh. lhh. hhh. llll hlll lhll hhll
	llhl lllh llhh hlhl lhhl hllh lhlh hhhl hhlh hlhh lhhh hhhh ll.. hh.. ..ll ..hh
	dd.. ..dd .d.l .l.d .d.d d..l l..d d..d .dl. .ld. .dd. d.l. l.d. d.d. .dll .ldd
	.ddd d.ll l.dd d.dd dd.l ll.d dd.d ddl. lld. ddd. ddll lldd dddd .l.l l..l l.l.
	.ll. .... .... .... l... ..l. .l.. ...l h... ..h. .h.. ...h lh.. ..lh hl.. ..hl`)

// The indexes of the arms; an arm's opposite is arm^1, and those across it are arm^2 and arm^3.
const (
	left = iota
	right
	up
	down
)

const noArm, doubleArm = '.', 'd'

func (c cell) box(r rune) {
	arms := boxArms[r-0x2500]
	switch {
	case r >= '╭' && r <= '╰':
		c.roundedCorner(arms[right] != noArm, arms[down] != noArm)
	case r >= '╱' && r <= '╳':
		if r != '╲' {
			c.diagonal(true)
		}
		if r != '╱' {
			c.diagonal(false)
		}
	default:
		c.junction(arms)
	}
	switch {
	case r >= '┄' && r <= '┇':
		c.cutDashes(3, arms[up] != noArm)
	case r >= '┈' && r <= '┋':
		c.cutDashes(4, arms[up] != noArm)
	case r >= '╌' && r <= '╏':
		c.cutDashes(2, arms[up] != noArm)
	}
}

// thickness keeps every weight at the parity of the light line, so that all share one centre.
func (c cell) thickness(weight byte) int {
	switch weight {
	case 'l':
		return c.stroke
	case 'h':
		return c.stroke + 2*max(1, c.stroke/2)
	case doubleArm:
		return 3 * c.stroke
	}
	return 0
}

// band returns the extent of a line of some thickness along the middle of size.
func band(size, thickness int) (from, to int) {
	from = (size - thickness) >> 1
	return from, from + thickness
}

// arm returns the rectangle from one side of the cell to the far edge of a central band
// of thickness across. A negative thickness stops it that much short instead.
func (c cell) arm(side, thickness, across int) image.Rectangle {
	length, breadth := c.w, c.h
	if side >= up {
		length, breadth = c.h, c.w
	}
	var box image.Rectangle
	box.Min.Y, box.Max.Y = band(breadth, thickness)
	if from, to := band(length, across); side&1 == 0 {
		box.Max.X = to
	} else {
		box.Min.X, box.Max.X = from, length
	}
	if side >= up {
		return image.Rectangle{image.Pt(box.Min.Y, box.Min.X), image.Pt(box.Max.Y, box.Max.X)}
	}
	return box
}

// junction draws double arms as solid bars and hollows them out, then adds the single arms.
func (c cell) junction(arms string) {
	across := func(side int) int { return max(c.stroke, c.thickness(arms[side^2]), c.thickness(arms[side^3])) }
	for side := range arms {
		if arms[side] == doubleArm {
			c.fill(c.arm(side, c.thickness(doubleArm), across(side)), opaque)
		}
	}
	for side := range arms {
		if arms[side] == doubleArm {
			c.fill(c.arm(side, c.stroke, c.stroke), 0)
		}
	}
	for side := range arms {
		if arms[side] == doubleArm || arms[side] == noArm {
			continue
		}
		reach := across(side)
		if arms[side^1] == noArm && arms[side^2] == doubleArm && arms[side^3] == doubleArm {
			reach = -c.stroke // A tee ends at the nearer of the two lines.
		}
		c.fill(c.arm(side, c.thickness(arms[side]), reach), opaque)
	}
}

// cutDashes breaks a line into dashes whose rhythm carries on in the next cell.
func (c cell) cutDashes(dashes int, vertical bool) {
	size := c.w
	if vertical {
		size = c.h
	}
	dashes = max(1, min(dashes, size/2))
	gap := max(1, size/dashes/3)
	for i := 1; i <= dashes; i++ {
		end := split(size, i, dashes)
		if vertical {
			c.fill(image.Rect(0, end-gap, c.w, end), 0)
		} else {
			c.fill(image.Rect(end-gap, 0, end, c.h), 0)
		}
	}
}

func (c cell) roundedCorner(rightwards, downwards bool) {
	half := float64(c.stroke) / 2
	x0, _ := band(c.w, c.stroke)
	y0, _ := band(c.h, c.stroke)
	cx, cy := float64(x0)+half, float64(y0)+half
	radius := min(cx, cy)
	c.smooth(func(x, y float64) bool {
		x, y = x-cx, y-cy
		if !rightwards {
			x = -x
		}
		if !downwards {
			y = -y
		}
		return math.Abs(math.Hypot(max(0, radius-x), max(0, radius-y))-radius) <= half
	})
}

// diagonal joins two opposite corners.
func (c cell) diagonal(rising bool) {
	w, h := float64(c.w), float64(c.h)
	limit := float64(c.stroke) / 2 * math.Hypot(w, h)
	c.smooth(func(x, y float64) bool {
		if rising {
			x = w - x
		}
		return math.Abs(x*h-y*w) <= limit
	})
}

// scanLine draws DEC's lines 1, 3, 7 and 9; line 5 is the light horizontal.
func (c cell) scanLine(r rune) {
	y := (c.h - c.stroke) * [...]int{0, 1, 3, 4}[r-0x23ba] / 4
	c.rect(0, y, c.w, y+c.stroke)
}
