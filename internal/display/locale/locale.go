// Package locale gives the window a usable locale where a service or container
// has none: Fyne complains of "C", and X composes accents only under UTF-8.
//
// It must run before Fyne's own initialisation. Go starts ready packages in
// the order of their paths, so it imports only what Fyne also needs.
package locale

import (
	"cmp"
	"os"
	"strings"
)

// Inherited is the environment as the program received it, for the programs that it starts.
var Inherited = os.Environ()

func init() {
	setting := func(category string) string {
		return cmp.Or(os.Getenv("LC_ALL"), os.Getenv(category), os.Getenv("LANG"))
	}
	characters, messages := setting("LC_CTYPE"), setting("LC_MESSAGES")
	if !strings.Contains(strings.ToUpper(characters), "UTF") {
		characters = "C.UTF-8"
	}
	if !strings.Contains(messages, "_") {
		messages = "en_US.UTF-8"
	}
	// These names are valid, so the calls cannot fail.
	_ = os.Unsetenv("LC_ALL")
	_ = os.Setenv("LC_CTYPE", characters)
	_ = os.Setenv("LC_MESSAGES", messages)
}
