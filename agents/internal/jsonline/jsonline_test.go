package jsonline

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

var samples = []string{
	`{"a":{"b":[1,-2.5e3,{"c":null}],"d":"x\"y\\"},"e":true,"f":"caf\u00e9","g":{},"h":[],"i":12}`,
	" { \"a\" :\t[ 1 , false ] , \"\" : \"\\\\\\\"\" }\r",
	`[[{"a":9007199254740993}],"",1e999]`,
}

func TestALineThatIsCutOrRunsIntoAnotherIsRefused(t *testing.T) {
	var p Parser
	line := samples[0]
	for cut := 1; cut < len(line); cut++ {
		for _, damaged := range []string{line[:cut], line[:cut] + line, line[:cut] + "\x00"} {
			if _, ok := p.Parse([]byte(damaged)); ok {
				t.Errorf("%s was accepted", damaged)
			}
		}
	}
	if _, ok := p.Parse([]byte(strings.Repeat("[", 1<<20))); ok {
		t.Error("endless nesting was accepted")
	}
}

// FuzzParse wants every valid line accepted, with the values that a general library finds in it.
func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		root, ok := new(Parser).Parse(line)
		if !json.Valid(line) || !utf8.Valid(line) || len(line) > maxDepth {
			return
		}
		if !ok {
			t.Fatal("a valid line was refused")
		}
		compare(t, root, gjson.ParseBytes(line))
	})
}

func compare(t *testing.T, got Value, want gjson.Result) {
	if got.Raw() != strings.TrimSpace(want.Raw) {
		t.Fatalf("got %s, want %s", got.Raw(), want.Raw)
	}
	switch {
	case want.Type == gjson.String:
		var text string
		if err := json.Unmarshal([]byte(want.Raw), &text); err != nil || got.Text() != text {
			t.Errorf("got %q from %s", got.Text(), want.Raw)
		}
	case want.Type == gjson.Number:
		if got.Float() != want.Num || math.Abs(want.Num) < maxInt && got.Int() != int64(want.Num) {
			t.Errorf("got %v and %v from %s", got.Float(), got.Int(), want.Raw)
		}
	case want.IsArray():
		for i, item := range want.Array() {
			compare(t, got.Items()[i], item)
		}
	case want.IsObject():
		seen := map[string]bool{}
		for key, member := range want.ForEach {
			if name := key.Raw[1 : len(key.Raw)-1]; !seen[name] {
				seen[name] = true
				compare(t, got.Get(name), member)
			}
		}
	}
}
