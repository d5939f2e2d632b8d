package login

import (
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// fallbackLocale comes with the C library.
const fallbackLocale = "C.UTF-8"

// keepInstalledLocales leaves an environment whose text is UTF-8. One locale that is not installed
// makes the C library ignore all the others too, and programs then fall back to ASCII.
func (env variables) keepInstalledLocales() {
	for name, value := range env {
		if name != "LANG" && !strings.HasPrefix(name, "LC_") {
			continue
		}
		choosesEncoding := name == "LANG" || name == "LC_ALL" || name == "LC_CTYPE"
		plain := value == "C" || value == "POSIX"
		if plain && !choosesEncoding {
			continue
		}
		if !isInstalledUTF8(value) {
			delete(env, name)
		}
	}
	if env["LANG"] == "" {
		env["LANG"] = fallbackLocale
	}
}

func isInstalledUTF8(locale string) bool {
	if locale == fallbackLocale {
		return true
	}
	name := plainLocale(locale)
	return strings.Contains(name, ".utf8") && slices.Contains(installedLocales(), name)
}

// plainLocale gives en_NZ.UTF-8 and en_NZ.utf8 one spelling.
func plainLocale(locale string) string {
	return strings.ReplaceAll(strings.ToLower(locale), "-", "")
}

var installedLocales = sync.OnceValue(func() []string {
	listed, _ := exec.Command("locale", "-a").Output() // Without the list, only the fallback is sure to work.
	return strings.Fields(plainLocale(string(listed)))
})
