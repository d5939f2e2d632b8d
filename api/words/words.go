// Package words writes quantities the same way in the window and the CLI.
package words

import (
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"
	"time"
)

// Bytes writes a size in powers of 1024, with a decimal only below 10.
func Bytes(n uint64) string {
	size, unit := float64(n), 0
	units := []string{"B", "KB", "MB", "GB", "TB", "PB"}
	for size >= 999.5 && unit < len(units)-1 {
		size, unit = size/1024, unit+1
	}
	if size < 9.95 && unit > 0 {
		return fmt.Sprintf("%.1f %s", size, units[unit])
	}
	return fmt.Sprintf("%.0f %s", size, units[unit])
}

// Ago says how long before now something happened, or its date if that is over a month.
func Ago(then, now time.Time) string {
	const day = 24 * time.Hour
	switch since := now.Sub(then); {
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return fmt.Sprintf("%d min ago", since/time.Minute)
	case since < 2*day:
		return fmt.Sprintf("%d h ago", since/time.Hour)
	case since < 31*day:
		return fmt.Sprintf("%d days ago", since/day)
	default:
		return "on " + then.Local().Format("2 Jan 2006")
	}
}

// Path writes a path under home with a tilde.
func Path(path, home string) string {
	if rest, under := strings.CutPrefix(path, home); under && home != "" && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}

// Version returns this program's, as Go recorded it.
func Version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return "unknown"
}

// Count writes a number with its noun, in the plural if need be.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
