package config

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzConfig(f *testing.F) {
	f.Add("[limits]\r\nsessions = 3\r\nmemory_mb = 0\r\n[font]\nsize = 13.5\nfamily = “Inter”")
	f.Add("layout = { editor = ['vi', '-p'], agent = 'codex' }\n" +
		"[colors]\nbackground = '#050608'\nansi = ['#000000']\n[font]\nsize = 1e1")
	f.Fuzz(func(t *testing.T, text string) {
		config, err := readString(t, text)
		if err != nil && !strings.Contains(err.Error(), ": line ") {
			t.Errorf("the error names no line: %v", err)
		}
		_, unsendable := json.Marshal(config)
		if err == nil && (unsendable != nil || config.Limits.Sessions < 1) {
			t.Errorf("%+v was accepted (%v)", config, unsendable)
		}
	})
}
