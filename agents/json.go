package agents

import (
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents/internal/jsonline"
)

// parse reads a line in place, so whatever is kept of it must go through text.
func parse(line []byte) gjson.Result {
	return gjson.Parse(unsafe.String(unsafe.SliceData(line), len(line)))
}

func text(value gjson.Result) string { return strings.Clone(value.Str) }

// keepText returns a copy of a value's text, or old if it has none. It copies only text that is new.
func keepText(old string, value jsonline.Value) string {
	text := value.Text()
	if text == "" || text == old {
		return old
	}
	return strings.Clone(text)
}

func copyText(value jsonline.Value) string { return keepText("", value) }

// stampOf returns the time in an object's member "timestamp", or the zero time.
func stampOf(object jsonline.Value) time.Time {
	at, _ := time.Parse(time.RFC3339, object.Get("timestamp").Text())
	return at
}

// parsers lend their memory from one line to the next.
var parsers = sync.Pool{New: func() any { return new(jsonline.Parser) }}

// countLine passes a line of a log to count, and reports whether both found it well formed.
func countLine(raw []byte, count func(line jsonline.Value) bool) bool {
	parser := parsers.Get().(*jsonline.Parser)
	defer parsers.Put(parser)
	line, wellFormed := parser.Parse(raw)
	return wellFormed && count(line)
}

func timeOf(stamp gjson.Result) time.Time {
	at, _ := time.Parse(time.RFC3339, stamp.Str)
	return at
}

// pick returns the named members of an object, in the order given. It reads the object once,
// where a Get for each name would read it again and again.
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
