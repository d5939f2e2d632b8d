package suggest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// maxEntries bounds the work for one key in a huge folder.
const maxEntries = 5000

// addFiles offers the files whose path starts with a word. quote spells the part that is to be typed.
func (l *list) addFiles(dir, home, word string, quote func(string) string) {
	folder, start := filepath.Split(word)
	switch {
	case strings.HasPrefix(folder, "~/"):
		folder = filepath.Join(home, folder[len("~/"):])
	case !filepath.IsAbs(folder):
		folder = filepath.Join(dir, folder)
	}
	for _, name := range namesIn(folder) {
		rest, matches := strings.CutPrefix(name, start)
		hidden := start == "" && strings.HasPrefix(name, ".")
		// A program would take such a name for an option.
		dashed := word == "" && strings.HasPrefix(name, "-")
		if !matches || hidden || dashed || len(*l) == maxItems {
			continue
		}
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.IsDir() {
			l.add(name+"/", quote(rest)+"/")
		} else if rest != "" {
			l.add(name, quote(rest)+" ")
		}
	}
}

// namesIn returns nothing for a folder that cannot be read.
func namesIn(folder string) []string {
	if !filepath.IsAbs(folder) {
		return nil
	}
	file, err := os.OpenFile(folder, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(maxEntries)
	slices.Sort(names)
	return names
}
