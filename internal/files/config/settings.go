package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/assets"
)

// A setter checks a TOML value and stores it. Its error says what to write instead.
type (
	setter  func(value any) error
	section map[string]setter
)

func (c *Config) settings() map[string]section {
	look := &c.Appearance
	return map[string]section{
		"limits": {
			"sessions":          whole(&c.Limits.Sessions, 1, 256),
			"history_lines":     whole(&c.Limits.HistoryLines, 100, 200_000),
			"history_memory_mb": whole(&c.Limits.HistoryMemoryMB, 1, 4096),
			"memory_mb":         whole(&c.Limits.MemoryMB, 32, 1<<24),
			"tasks":             whole(&c.Limits.Tasks, 32, 1<<20),
			"transcript_mb":     whole(&c.Limits.TranscriptMB, 1, 1<<16),
			"attempts":          whole(&c.Limits.Attempts, 1, 64),
			"attempt_minutes":   whole(&c.Limits.AttemptMinutes, 1, 7*24*60),
		},
		"font": {"family": text(&look.FontFamily), "size": fontSize(&look.FontSize)},
		"palette": {
			"background": color(&look.Background),
			"foreground": color(&look.Foreground),
			"cursor":     color(&look.Cursor),
			"selection":  color(&look.Selection),
			"ansi":       list(&look.ANSI, 16, color, `["#1f2430", "#f87171"]`),
		},
		"layout": {"editor": command(&c.Editor), "agent": command(&c.Agent)},
		"runs": {
			"readable":  list(&c.Runs.Readable, 100, fullPath, `["~/.npmrc"]`),
			"writable":  list(&c.Runs.Writable, 100, fullPath, `["~/.m2"]`),
			"variables": list(&c.Runs.Variables, 100, text, `["DATABASE_URL"]`),
		},
	}
}

func whole(target *int, least, most int64) setter {
	return func(value any) error {
		n, ok := value.(int64)
		if !ok || n < least || n > most {
			return fmt.Errorf("write a whole number from %d to %d, without quotes, in place of %#v", least, most, value)
		}
		*target = int(n)
		return nil
	}
}

func fontSize(target *float64) setter {
	return func(value any) error {
		*target, _ = value.(float64)
		if n, ok := value.(int64); ok {
			*target = float64(n)
		}
		if *target >= wire.MinFontSize && *target <= wire.MaxFontSize {
			return nil
		}
		const advice = "write a number from %d to %d, without quotes, in place of %#v"
		return fmt.Errorf(advice, wire.MinFontSize, wire.MaxFontSize, value)
	}
}

func text(target *string) setter {
	return func(value any) error {
		var ok bool
		*target, ok = value.(string)
		if !ok {
			return fmt.Errorf("write text in quotes in place of %v", value)
		}
		return nil
	}
}

// fullPath takes a path from the root or from ~.
func fullPath(target *string) setter {
	return func(value any) error {
		path, _ := value.(string)
		if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
			path = home + path[1:]
		}
		if !filepath.IsAbs(path) {
			return fmt.Errorf("write a path that starts with / or ~/, in quotes, in place of %#v", value)
		}
		*target = filepath.Clean(path)
		return nil
	}
}

func color(target *string) setter {
	return func(value any) error {
		var parsed assets.Color
		err := parsed.UnmarshalText(fmt.Append(nil, value))
		*target = parsed.String()
		return err
	}
}

func list(target *[]string, most int, item func(*string) setter, example string) setter {
	return func(value any) error {
		values, ok := value.([]any)
		if !ok || len(values) == 0 || len(values) > most {
			return fmt.Errorf("write a list of 1 to %d items, like %s", most, example)
		}
		*target = make([]string, len(values))
		for i, value := range values {
			if err := item(&(*target)[i])(value); err != nil {
				return err
			}
		}
		return nil
	}
}

// command takes a list of arguments, or a string of plain words.
func command(target *[]string) setter {
	const example = `["nvim", "-c", "set number"]`
	return func(value any) error {
		words, ok := value.(string)
		if !ok {
			return list(target, 64, text, example)(value)
		}
		*target = strings.Fields(words)
		if len(*target) == 0 || strings.ContainsAny(words, `"'\$`) {
			return errors.New("write plain words, which no shell reads, or a list like " + example)
		}
		return nil
	}
}
