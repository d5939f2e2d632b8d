//go:build ruleguard

// Package style holds the project's own lint rules, which gocritic reads. They keep one step to a line.
package style

import "github.com/quasilyte/go-ruleguard/dsl"

func mapAsTernary(m dsl.Matcher) {
	m.Match(`map[bool]$_{$*_}[$_]`).
		Report("write an if in place of a map of true and false")
}

func orOverErrors(m dsl.Matcher) {
	m.Match(`cmp.Or($*_)`).
		Where(m["$$"].Type.Is("error")).
		Report("cmp.Or makes every call, even after one has failed; check each error in turn")
}

func stepInHeader(m dsl.Matcher) {
	m.Match(
		`if $step; $_ { $*_ }`,
		`if $step; $_ { $*_ } else { $*_ }`,
		`if $step; $_ { $*_ } else if $*_ { $*_ }`,
		`switch $step; { $*_ }`,
		`switch $step; $_ { $*_ }`,
	).
		Where(!m["step"].Text.Matches(`^[\w, ]+ := |^(_, )?err = `)).
		At(m["step"]).
		Report("put this step on a line of its own; a header only declares what its condition tests")
}
