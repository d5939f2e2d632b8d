package hold

import "golang.org/x/sys/unix"

// change is what an event means for a hold.
type change int

const (
	nothing change = iota
	landed
	left // The finger lifted, or moved too far from where it landed.
)

// finger follows the first touch through a device's single-touch events.
type finger struct {
	wobble, at, origin [2]int32
	touching, wasDown  bool
}

// follow takes one event. A report's events come in any order, so it judges only at the report's end.
func (f *finger) follow(e event) change {
	switch {
	case e.Type == unix.EV_KEY && e.Code == buttonTouch:
		f.touching = e.Value != 0
	case e.Type == unix.EV_ABS && e.Code <= axisY:
		f.at[e.Code] = e.Value
	case e.Type == unix.EV_SYN:
		return f.judge()
	}
	return nothing
}

func (f *finger) judge() change {
	wasDown := f.wasDown
	f.wasDown = f.touching
	switch {
	case f.touching && !wasDown:
		f.origin = f.at
		return landed
	case !f.touching || f.strayed(axisX) || f.strayed(axisY):
		return left
	}
	return nothing
}

func (f *finger) strayed(axis int) bool {
	distance := f.at[axis] - f.origin[axis]
	return max(distance, -distance) > f.wobble[axis]
}
