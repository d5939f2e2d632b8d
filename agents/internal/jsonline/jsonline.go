// Package jsonline finds the values in a line of JSON in one pass, without copying or allocating.
//
// It exists for the first reading of a year of agents' logs, where a general library spends most of its
// time passing over each line again for every level of it. It checks a line's structure, which is enough
// to tell one that was cut or garbled. It does not check what is inside a string or a number.
package jsonline

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unsafe"
)

// maxDepth is far above the nesting of any real line, and bounds the stack.
const maxDepth = 1000

// A Parser holds the index of the line that it parsed last. Its zero value is ready for use.
type Parser struct {
	text  string
	nodes []node
}

// node places one value in the text. The nodes of its members follow it, up to the index next.
type node struct {
	keyStart, keyEnd int32
	start, end       int32
	next             int32
}

// Parse indexes a line of under 2 GiB, and reports whether it is well formed.
// Its values and their strings share the line's memory, and last only until the next call.
func (p *Parser) Parse(line []byte) (Value, bool) {
	p.text, p.nodes = unsafe.String(unsafe.SliceData(line), len(line)), p.nodes[:0]
	end := p.value(skipSpace(p.text, 0), 0, 0, 0)
	if end == malformed || skipSpace(p.text, end) != len(line) {
		return Value{}, false
	}
	return Value{parser: p}, true
}

// malformed is returned in place of the offset at which something ends.
const malformed = -1

func skipSpace(text string, at int) int {
	for at < len(text) && text[at] <= ' ' && strings.IndexByte(" \t\r\n", text[at]) >= 0 {
		at++
	}
	return at
}

// byteAt returns 0 past the end of the text.
func byteAt(text string, at int) byte {
	if at < len(text) {
		return text[at]
	}
	return 0
}

// value indexes the value at an offset, and returns where it ends.
func (p *Parser) value(at, keyStart, keyEnd, depth int) int {
	index := len(p.nodes)
	p.nodes = append(p.nodes, node{keyStart: int32(keyStart), keyEnd: int32(keyEnd), start: int32(at)})
	var end int
	switch byteAt(p.text, at) {
	case '"':
		end = endOfString(p.text, at)
	case '{':
		end = p.members(at, '}', depth+1)
	case '[':
		end = p.members(at, ']', depth+1)
	default:
		end = endOfScalar(p.text, at)
	}
	p.nodes[index].end, p.nodes[index].next = int32(end), int32(len(p.nodes))
	return end
}

// members indexes an object or an array, and returns where it ends.
func (p *Parser) members(at int, closer byte, depth int) int {
	text := p.text
	at = skipSpace(text, at+1)
	if byteAt(text, at) == closer {
		return at + 1
	}
	for depth <= maxDepth {
		keyStart, keyEnd := 0, 0
		if closer == '}' {
			end := endOfString(text, at)
			if end == malformed {
				return malformed
			}
			keyStart, keyEnd = at+1, end-1
			at = skipSpace(text, end)
			if byteAt(text, at) != ':' {
				return malformed
			}
			at = skipSpace(text, at+1)
		}
		at = p.value(at, keyStart, keyEnd, depth)
		if at == malformed {
			return malformed
		}
		at = skipSpace(text, at)
		if byteAt(text, at) == closer {
			return at + 1
		}
		if byteAt(text, at) != ',' {
			return malformed
		}
		at = skipSpace(text, at+1)
	}
	return malformed
}

func endOfString(text string, at int) int {
	if byteAt(text, at) != '"' {
		return malformed
	}
	for {
		length := strings.IndexByte(text[at+1:], '"')
		if length < 0 {
			return malformed
		}
		at += 1 + length
		backslashes := 0
		for text[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at + 1
		}
	}
}

func endOfScalar(text string, at int) int {
	if first := byteAt(text, at); first == '-' || isDigit(first) {
		for at < len(text) && (isDigit(text[at]) || isNumberSign(text[at])) {
			at++
		}
		return at
	}
	for _, word := range [...]string{"null", "false", "true"} {
		if strings.HasPrefix(text[at:], word) {
			return at + len(word)
		}
	}
	return malformed
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func isNumberSign(b byte) bool { return b == '.' || b == '-' || b == '+' || b == 'e' || b == 'E' }

// Value is a part of a line. The zero Value is absent, and has empty contents of every kind.
type Value struct {
	parser *Parser
	index  int32
}

// Get returns an object's first member with a name. The name must be written without escapes.
func (v Value) Get(name string) Value {
	if !v.IsObject() {
		return Value{}
	}
	nodes := v.parser.nodes
	for i := v.index + 1; i < nodes[v.index].next; i = nodes[i].next {
		if v.parser.text[nodes[i].keyStart:nodes[i].keyEnd] == name {
			return Value{v.parser, i}
		}
	}
	return Value{}
}

// Items returns an array's members.
func (v Value) Items() (items []Value) {
	if v.first() != '[' {
		return nil
	}
	nodes := v.parser.nodes
	for i := v.index + 1; i < nodes[v.index].next; i = nodes[i].next {
		items = append(items, Value{v.parser, i})
	}
	return items
}

// Raw returns the value as it is written.
func (v Value) Raw() string {
	if v.parser == nil {
		return ""
	}
	n := &v.parser.nodes[v.index]
	return v.parser.text[n.start:n.end]
}

func (v Value) first() byte { return byteAt(v.Raw(), 0) }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.first() == '{' }

// IsNumber reports whether the value is a number.
func (v Value) IsNumber() bool { return v.first() == '-' || isDigit(v.first()) }

// Text returns a string's contents.
func (v Value) Text() string {
	raw := v.Raw()
	if byteAt(raw, 0) != '"' {
		return ""
	}
	if strings.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	var unescaped string
	_ = json.Unmarshal([]byte(raw), &unescaped) // A string with a bad escape is empty.
	return unescaped
}

// Float returns a number, also one that is written in quotes.
func (v Value) Float() float64 {
	digits := v.Raw()
	if !v.IsNumber() {
		digits = v.Text()
	}
	if digits == "" {
		return 0
	}
	number, _ := strconv.ParseFloat(digits, 64) // What is no number is 0.
	return number
}

// maxInt bounds what Int returns, so that a few such numbers can be added without overflow.
const maxInt = 1 << 53

// Int is Float without any fraction, and within 2^53 of zero.
func (v Value) Int() int64 {
	if v.IsNumber() {
		if number, err := strconv.Atoi(v.Raw()); err == nil {
			return max(min(int64(number), maxInt), -maxInt)
		}
	}
	number := v.Float()
	if math.IsNaN(number) {
		return 0
	}
	return int64(max(min(number, maxInt), -maxInt))
}
