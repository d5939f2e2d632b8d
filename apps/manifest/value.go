package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"archipelago-terminal/api/wire"

	"archipelago-terminal/internal/pattern"
)

// value is a place in a manifest. One that is absent has no node, and its parent's line.
type value struct {
	manifest *Manifest
	node     *yaml.Node
	path     string
	line     int
}

func (v value) child(step string, node *yaml.Node, line int) value {
	if node != nil && node.Alias != nil {
		node = node.Alias
	}
	return value{v.manifest, node, strings.TrimPrefix(v.path+step, "."), line}
}

func (v value) is(kind yaml.Kind) bool { return v.present() && v.node.Kind == kind }
func (v value) present() bool          { return v.node != nil && v.node.ShortTag() != "!!null" }

type entry struct {
	key string
	value
}

func (v value) entries() (all []entry) {
	for i := 0; v.is(yaml.MappingNode) && i < len(v.node.Content); i += 2 {
		key := v.node.Content[i]
		all = append(all, entry{key.Value, v.child("."+key.Value, v.node.Content[i+1], key.Line)})
	}
	return all
}

func (v value) get(keys ...string) value {
	for _, key := range keys {
		next := v.child("."+key, nil, v.line)
		for _, e := range v.entries() {
			if e.key == key {
				next = e.value
			}
		}
		v = next
	}
	return v
}

func (v value) items() (all []value) {
	for i := 0; v.is(yaml.SequenceNode) && i < len(v.node.Content); i++ {
		all = append(all, v.child(fmt.Sprintf("[%d]", i), v.node.Content[i], v.node.Content[i].Line))
	}
	return all
}

func (v value) text() string {
	if v.is(yaml.ScalarNode) {
		return v.node.Value
	}
	return ""
}

func (v value) number() (n int64, ok bool) {
	ok = v.is(yaml.ScalarNode) && v.node.ShortTag() == "!!int" && v.node.Decode(&n) == nil
	return n, ok
}

func (v value) says(truth bool) bool { return strings.EqualFold(v.text(), fmt.Sprint(truth)) }

func (v value) report(level wire.Level, message, fix string) {
	finding := wire.AppFinding{
		Level:   level,
		Field:   cmp.Or(v.path, "manifest"),
		Line:    v.line,
		Message: message,
		Fix:     fix,
	}
	v.manifest.Findings = append(v.manifest.Findings, finding)
}

func (v value) fail(message, fix string) { v.report(wire.Failure, message, fix) }
func (v value) warn(message, fix string) { v.report(wire.Warning, message, fix) }

// must fails a text that is there and breaks a rule. The schema has reported any other kind of value.
func (v value) must(holds func(string) bool, problem, fix string) bool {
	if v.is(yaml.ScalarNode) && !holds(v.text()) {
		v.fail(fmt.Sprintf("%.80q %s.", v.text(), problem), fix)
		return false
	}
	return true
}

func (v value) mustBeOneOf(choices ...string) {
	named := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == "" })
	isChoice := func(text string) bool { return slices.Contains(choices, text) }
	v.must(isChoice, "is not allowed here", "Use one of "+strings.Join(named, ", ")+".")
}

func (v value) mustBeFilled() {
	v.must(func(text string) bool { return strings.TrimSpace(text) != "" }, "is blank", "Give it a value.")
}

func (v value) mustBeAbsolute() bool {
	isAbsolute := func(text string) bool { return strings.HasPrefix(text, "/") && !climbs(text) }
	return v.must(isAbsolute, "is not a plain absolute path", "Begin it with /, and leave out `..`.")
}

func climbs(text string) bool { return strings.Contains(text, "..") }

func matches(expression string) func(string) bool {
	wanted := pattern.New(expression)
	return func(text string) bool { return wanted().MatchString(text) }
}

// distinct fails the second use of a name.
type distinct map[string]bool

func (seen distinct) add(at value, name string) {
	if seen[name] && name != "" {
		at.fail(fmt.Sprintf("%.80q appears twice.", name), "Remove or rename one.")
	}
	seen[name] = true
}
