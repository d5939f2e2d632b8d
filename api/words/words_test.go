package words

import (
	"testing"
	"time"
)

func TestWords(t *testing.T) {
	now := time.Date(2026, 12, 25, 12, 0, 0, 0, time.Local)
	for _, c := range [][2]string{
		{Bytes(0), "0 B"},
		{Bytes(1023), "1.0 KB"},
		{Bytes(42 << 20), "42 MB"},
		{Bytes(3 << 29), "1.5 GB"},
		{Ago(now.Add(time.Hour), now), "just now"},
		{Ago(now.Add(-59*time.Minute), now), "59 min ago"},
		{Ago(now.Add(-47*time.Hour), now), "47 h ago"},
		{Ago(now.AddDate(0, 0, -3), now), "3 days ago"},
		{Ago(now.AddDate(-1, 0, 0), now), "on 25 Dec 2025"},
		{Path("/home/a/Work", "/home/a"), "~/Work"},
		{Path("/home/ab", "/home/a"), "/home/ab"},
		{Path("/srv", ""), "/srv"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
