package tomlfile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

type harbour struct {
	Depth float64
	Boat  []struct {
		Name string
		Crew []string `toml:"crew_names"`
	}
}

func parseHarbour(text []byte) (harbour, error) {
	h := harbour{Depth: 1}
	if err := Decode(text, &h); err != nil {
		return h, err
	}
	if len(h.Boat) > 1 && h.Boat[1].Name == "" {
		return h, At("boat.1.name", "a boat needs a name")
	}
	return h, nil
}

func newFile(t *testing.T) File {
	dir := t.TempDir()
	return File{Path: filepath.Join(dir, "harbour.toml"), Copies: filepath.Join(dir, "copies")}
}

func write(t *testing.T, file File, text string) {
	if err := os.WriteFile(file.Path, []byte(text), 0o600); err != nil {
		t.Error(err)
	}
}

func wantDepth(t *testing.T, file File, depth float64, message string) {
	t.Helper()
	got, err := Load(file, parseHarbour)
	if got.Depth != depth || (err == nil) != (message == "") || err != nil && !strings.Contains(err.Error(), message) {
		t.Errorf("got %v and %v, want %v and %q", got.Depth, err, depth, message)
	}
}

func TestAMistakeNamesItsLineAndWhatToWrite(t *testing.T) {
	for text, want := range map[string]string{
		"\ndeth = 3":                        "line 2: deth is not a setting; choose from boat, depth",
		"[[boat]]\ncrew = []":               "line 2: boat.crew is not a setting; choose from crew_names, name",
		"depth = '3'":                       "line 1: depth: write a number, without quotes",
		"[[boat]]\nname = 3":                "line 2: boat.name: write text in quotes",
		"[[boat]]\ncrew_names = 'a b'":      "line 2: boat.crew_names: write a list of text",
		"boat = 3":                          "line 1: boat: write each one under its own [[boat]]",
		"[[boat]]\nname = “a”":              "line 2: replace the curly quotes",
		"[[boat]]\nname = 'a'\n\n[[boat]]":  "line 4: a boat needs a name",
		"[[boat]]\n[[boat]]\n\nname = ''\n": "line 4: a boat needs a name",
	} {
		file := newFile(t)
		write(t, file, text)
		wantDepth(t, file, 1, file.Path+": "+want)
	}
}

func TestTheLastGoodValuesOutlastAMistakeButNotARemoval(t *testing.T) {
	file := newFile(t)
	write(t, file, "depth = 7")
	wantDepth(t, file, 7, "")
	for _, broken := range []string{"depth = 8\nsise = 1", "depth = ", strings.Repeat("#", MaxBytes+1)} {
		write(t, file, broken)
		wantDepth(t, file, 7, "last good values apply")
	}
	if err := os.Remove(file.Path); err != nil {
		t.Fatal(err)
	}
	wantDepth(t, file, 1, "")
	write(t, file, "depth = ")
	wantDepth(t, file, 1, "defaults apply")

	file.NoDefaults = true
	if _, err := Load(file, parseHarbour); !Unusable(err) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestAFileThatIsEmptyWhileItIsSavedKeepsItsCopy(t *testing.T) {
	file := newFile(t)
	write(t, file, "depth = 7")
	wantDepth(t, file, 7, "")
	write(t, file, "")
	synctest.Test(t, func(t *testing.T) {
		time.AfterFunc(saveTime/2, func() { write(t, file, "depth = ") })
		wantDepth(t, file, 7, "last good values apply")
	})
}

func TestAPipeOrAFolderDoesNotHangTheReader(t *testing.T) {
	file := newFile(t)
	if err := syscall.Mkfifo(file.Path, 0o600); err != nil {
		t.Fatal(err)
	}
	wantDepth(t, file, 1, "")
	file.Path = t.TempDir()
	wantDepth(t, file, 1, "is a directory")
}
