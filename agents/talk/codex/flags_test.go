package codex

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyArgumentsThatMeanTheSameBesideAServerGetOne(t *testing.T) {
	for _, test := range []struct{ args, shared, obstacle string }{
		{"", "", ""},
		{"-m|x|-a|on-request|mend the feed", "", ""},
		{"-c|a=1|--enable=b|-cc=2|--oss", "-c|a=1|--enable|b|-c|c=2", ""},
		{"resume|--cd|/work|some-name", "", ""},
		{"-m|--add-dir|--|--add-dir", "", ""},
		{"--add-dir|/mnt", "", "--add-dir"},
		{"--no-daemon", "", "--no-daemon"},
		{"-p|careful", "", "-p"},
		{"--cd=/elsewhere", "", "--cd"},
		{"exec|mend the feed", "", "a command of its own"},
		{"-sread-only|resume|--last", "", "resume and -s"},
		{"fork|-c|approval_policy=never", "-c|approval_policy=never", "fork and -c"},
	} {
		fields := func(list string) []string { return strings.FieldsFunc(list, func(r rune) bool { return r == '|' }) }
		found, obstacle := readFlags(fields(test.args), "/work")
		if obstacle != test.obstacle || !slices.Equal(found.shared, fields(test.shared)) {
			t.Errorf("%s: shared %q and obstacle %q, want %q and %q",
				test.args, found.shared, obstacle, test.shared, test.obstacle)
		}
	}
}
