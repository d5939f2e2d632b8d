// Package pattern declares regular expressions that cost nothing until they are used. archy starts for
// every command, hook and pane, and compiling them all would be a quarter of that start.
package pattern

import (
	"os"
	"regexp"
	"strings"
	"sync"
)

// Pattern returns its regular expression, which it compiles the first time.
type Pattern func() *regexp.Regexp

// New is regexp.MustCompile for a package's variable. In a test it compiles at once, so that a mistake is found.
func New(expression string) Pattern {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	if strings.HasSuffix(os.Args[0], ".test") {
		compiled()
	}
	return compiled
}
