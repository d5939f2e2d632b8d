package wire

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// MaxAnswerBytes allows for the longest SSH key.
const MaxAnswerBytes = 8 << 10

// Complete checks the answers to a form, and adds the present values for those left out.
func (f Form) Complete(given Answers) (Answers, error) {
	answers := Answers{}
	var names []string
	for _, field := range f.Fields {
		names = append(names, field.Name)
		answer, isGiven := given[field.Name]
		if !isGiven {
			answer = field.Value
		}
		if field.Applies(answers) {
			answers[field.Name] = strings.TrimSpace(strings.TrimPrefix(answer, "\uFEFF"))
			if err := field.check(answers[field.Name]); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			takes := cmp.Or(strings.Join(names, ", "), "nothing")
			return nil, Errorf(Invalid, "The step %s does not ask for %q here. It takes: %s.", f.ID, name, takes)
		}
	}
	return answers, nil
}

func (f Field) check(answer string) error {
	switch {
	case answer == "" && f.Required:
		return Errorf(Invalid, "“%s” needs an answer. Give one, or skip this step.", f.Label)
	case len(answer) > MaxAnswerBytes || strings.ContainsFunc(answer, unicode.IsControl):
		return Errorf(Invalid, "“%s” takes one line of up to %d KiB.", f.Label, MaxAnswerBytes>>10)
	case answer == "" || f.Options == nil:
		return nil
	}

	chosen := []string{answer}
	if f.Kind == SeveralField {
		chosen = strings.Split(answer, ",")
	}
	var values []string
	for _, option := range f.Options {
		values = append(values, option.Value)
	}
	for _, value := range chosen {
		if !slices.Contains(values, value) {
			choices := strings.Join(values, ", ")
			return Errorf(Invalid, "%q is not a choice for %s. Choose from: %s.", value, f.Name, choices)
		}
	}
	return nil
}
