package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui"
)

func TestEverythingAfterDashEIsTheProgram(t *testing.T) {
	args, err := parseArguments([]string{"--size", "640x480", "-e", "grep", "-e", "--size"})
	program := []string{"grep", "-e", "--size"}
	if err != nil || args.size != fyne.NewSize(640, 480) || !slices.Equal(args.program, program) {
		t.Errorf("got %+v, %v", args, err)
	}
}

func TestBadUsageNamesTheFix(t *testing.T) {
	for line, want := range map[string]string{
		"-e":                        "needs a program",
		"bash":                      "put -e before it",
		"--size 800":                "like 1280x800",
		"--size 99999x600":          "from 160 to 8192",
		"--screen nowhere":          fmt.Sprint(gui.Screens()),
		"--session a -e sh":         "only with --size",
		"--session a --screen help": "leave out --screen",
		"--colour":                  "--help",
	} {
		if _, err := parseArguments(strings.Fields(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q in it", line, err, want)
		}
	}
}
