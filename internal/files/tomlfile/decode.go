package tomlfile

import (
	"bytes"
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// lookalikes come with text from web pages and word processors, and TOML's own message hides them.
var lookalikes = []struct{ characters, advice string }{
	{"\u00a0", "replace the no-break space with a plain one"},
	{"“”‘’", "replace the curly quotes with straight ones"},
	{"\r", "save the file with LF or CRLF line ends"},
}

// Decode fills in a struct or a map. It refuses an unknown key, and its error says what to write.
func Decode(text []byte, into any) error {
	// A first pass tells mistakes of syntax from settings that are unknown or of the wrong type.
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		return explainSyntax(string(text), err)
	}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	failure, located := errors.AsType[*toml.DecodeError](err)
	if !located {
		return err
	}
	line, _ := failure.Position()
	return &Mistake{Line: line, Reason: explainSetting(reflect.TypeOf(into), failure)}
}

func reasonOf(err error) string { return strings.TrimPrefix(err.Error(), "toml: ") }

func explainSyntax(text string, err error) error {
	reason := reasonOf(err) + `; write each setting once, as name = 13 or name = "text"`
	mistake := &Mistake{Reason: reason}
	syntax, located := errors.AsType[*toml.DecodeError](err)
	if !located {
		return mistake
	}
	mistake.Line, _ = syntax.Position()
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	line := lines[min(mistake.Line, len(lines))-1]
	for _, lookalike := range lookalikes {
		if strings.ContainsAny(line, lookalike.characters) {
			mistake.Reason = lookalike.advice
		}
	}
	return mistake
}

// explainSetting follows a failure's key through the type that was being filled in.
func explainSetting(target reflect.Type, failure *toml.DecodeError) string {
	key := failure.Key()
	name := strings.Join(key, ".")
	for _, part := range key {
		table := elementOf(target)
		switch table.Kind() {
		case reflect.Map:
			target = table.Elem()
		case reflect.Struct:
			settings := settingsOf(table)
			target = settings[strings.ToLower(part)]
			if target == nil {
				known := strings.Join(slices.Sorted(maps.Keys(settings)), ", ")
				return fmt.Sprintf("%s is not a setting; choose from %s", name, known)
			}
		}
	}
	reason := reasonOf(failure)
	if name == "" {
		return reason
	}
	// The library's words for a wrong type name Go's types, which mean nothing to the owner.
	if strings.HasPrefix(reason, "cannot ") {
		reason = "write " + formOf(target, name)
	}
	return name + ": " + reason
}

func elementOf(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t
}

// settingsOf returns the types of a struct's settings, by name.
func settingsOf(table reflect.Type) map[string]reflect.Type {
	settings := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(table) {
		name := cmp.Or(field.Tag.Get("toml"), strings.ToLower(field.Name))
		if field.IsExported() && !field.Anonymous && name != "-" {
			settings[name] = field.Type
		}
	}
	return settings
}

// formOf says how the setting of some name and type is written.
func formOf(t reflect.Type, name string) string {
	element := elementOf(t)
	isText := element.Kind() == reflect.String ||
		reflect.PointerTo(element).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	isList := t.Kind() == reflect.Slice
	switch {
	case isList && t.Elem().Kind() == reflect.Slice:
		return `a list of lists, like [["one", "two"]]`
	case isList && isText:
		return `a list of text in quotes, like ["one", "two"]`
	case isList:
		return "each one under its own [[" + name + "]]"
	case isText:
		return "text in quotes"
	case element.Kind() == reflect.Bool:
		return "true or false, without quotes"
	case element.Kind() == reflect.Int:
		return "a whole number, without quotes"
	case element.Kind() == reflect.Float64:
		return "a number, without quotes"
	}
	return "its settings under [" + name + "]"
}
