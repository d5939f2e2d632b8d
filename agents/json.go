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

func timeOf(stamp gjson.Result) time.Time {
	at, _ := time.Parse(time.RFC3339, stamp.Str)
	return at
}

// pick returns an object's members in the order of their names. It passes over the object once, where each Get would again.
func pick(object gjson.Result, names ...string) (members [5]gjson.Result) {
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
