package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/tomlfile"
)

func readString(t *testing.T, text string) (Config, error) {
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestEverySettingIsReadHoweverTheFileWasSaved(t *testing.T) {
	want := Config{
		Limits: Limits{
			Sessions: 12, HistoryLines: 20000, HistoryMemoryMB: 256, MemoryMB: 2048,
			Tasks: 1000, TranscriptMB: 16, Attempts: 3, AttemptMinutes: 45,
		},
		Appearance: wire.Appearance{
			FontFamily: "Café Mono", FontSize: 13.5,
			Background: "#101010", Foreground: "#eeeeee", Cursor: "#f7931a", Selection: "#f7931a55",
			ANSI: []string{"#1f2430", "#f87171"},
		},
		Editor: []string{"nano", "-l"}, Agent: []string{"codex", "--profile", "my work"},
	}
	sample, err := os.ReadFile("testdata/config.toml")
	if err != nil {
		t.Fatal(err)
	}
	clean := string(sample)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for form, text := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "UTF-16": utf16, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines": strings.ReplaceAll(clean, "\n", " \n\n\t"), "no last line end": strings.TrimSpace(clean),
	} {
		if got, err := readString(t, text); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: %v (-want +got):\n%s", form, err, cmp.Diff(want, got))
		}
	}
}

func TestAnAbsentOrEmptyFileGivesTheDefaults(t *testing.T) {
	for _, path := range []string{filepath.Join(t.TempDir(), "absent"), os.DevNull} {
		if got, err := Read(path); err != nil || !cmp.Equal(got, Default()) {
			t.Errorf("%s: got %+v, %v", path, got, err)
		}
	}
}

func TestAMistakeNamesItsLineAndAppliesNothing(t *testing.T) {
	for text, want := range map[string]string{
		"[font]\nsize = 12\n[limits]\nsessions = 0": "line 4: limits.sessions: write a whole number from 1 to 256",
		"[limits]\nsessions = \"8\"":                `without quotes, in place of "8"`,
		"[limits]\nhistory_lines = 10,000":          "line 2:",
		"[limits]\ntasks = 64\ntasks = 65":          "once",
		"\nlimits = { session = 1 }": "line 2: limits.session is not a setting; " +
			"[limits] has attempt_minutes, attempts, history_lines",
		"[limits]\r\ntasks =\u00a064\r\n":        "line 2: replace the no-break space",
		"[font]\nfamily = “Inter”":               "line 2: replace the curly quotes",
		"[font]\rsize = 12\r":                    "LF or CRLF",
		"sessions = 4":                           "put it under [limits]",
		"[colours]":                              "the sections are font, layout, limits, palette",
		"[[limits]]":                             "line 1: limits is not a section",
		"[font]\nsize = nan":                     "line 2: font.size: write a number from 6 to 48",
		"[font]\nfamily = 3":                     "write text in quotes",
		"[palette]\nansi = ['#000000', 'red']":   `line 2: palette.ansi: "red" is not a colour`,
		"[layout]\neditor = 'vim \"$FILE\"'":     "plain words",
		"[layout]\nagent = []":                   "a list of 1 to 64 items",
		strings.Repeat("#", tomlfile.MaxBytes+1): "over 256 KiB",
	} {
		got, err := readString(t, text)
		if err == nil || !strings.Contains(err.Error(), want) || !cmp.Equal(got, Default()) {
			t.Errorf("%.60q: got %+v, %v; want the defaults and %q", text, got, err, want)
		}
	}
}
