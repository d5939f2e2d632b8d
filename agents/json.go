package agents

import (
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"
)

// parse reads a line in place, so whatever is kept of it must go through text.
func parse(line []byte) gjson.Result {
	return gjson.Parse(unsafe.String(unsafe.SliceData(line), len(line)))
}

func text(value gjson.Result) string { return strings.Clone(value.Str) }

// keepText returns a value's text, or old if it has none. It copies only text that is new.
func keepText(old string, value gjson.Result) string {
	if value.Str == "" || value.Str == old {
		return old
	}
	return text(value)
}

func timeOf(stamp gjson.Result) time.Time {
	at, _ := time.Parse(time.RFC3339, stamp.Str)
	return at
}

// pick returns an object's members in the order of their names. It passes over the object once, where each Get would again.
func pick(object gjson.Result, names ...string) (members [7]gjson.Result) {
	missing := len(names)
	if object.IsObject() {
		object.ForEach(func(key, value gjson.Result) bool {
			for i, name := range names {
				if key.Str == name {
					members[i], missing = value, missing-1
				}
			}
			return missing > 0
		})
	}
	return members
}

func pickValid(line []byte, members []gjson.Result, names ...string) bool {
	if !gjson.ValidBytes(line) {
		return false
	}
	picked := pick(parse(line), names...)
	copy(members, picked[:])
	return true
}
