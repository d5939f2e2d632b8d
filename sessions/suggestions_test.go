package sessions_test

import (
	"fmt"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestOnlyAShellAtItsPromptGetsSuggestions(t *testing.T) {
	r := newRig(t)
	r.write(r.path(".bash_history"), "ls -l notes\n")
	r.write(r.path(".zsh_history"), ": 1700000000:0;ls -t\n")
	r.write(r.path(".zshrc"), "PS1='zsh%% '\n")
	r.write(r.path("elsewhere/tide table"), "")
	testrig.Need(t, "zsh")
	s, v := r.shell()
	suggests := func(line, want string) {
		t.Helper()
		r.becomes("suggestions after "+line, func() any {
			got, err := r.client.Suggest(r.Context(), wire.Typing{Session: s.ID, Before: line})
			r.ok(err)
			return fmt.Sprint(got)
		}, want)
	}
	const nothing, secret = "{[] false}", "{[] true}"

	v.Type("cd ~/elsewhere\n")
	suggests("ready$ ls ", `{[{ls -l notes -l notes} {tide table tide\ table }] false}`)
	for command, want := range map[string]string{"read -s": secret, "read -s -n 9": secret, "read": nothing} {
		v.Type(command + "\n")
		suggests("$ ls ", want)
		v.Type("\n")
		suggests("$ ls -", "{[{ls -l notes l notes}] false}")
	}
	v.Type("zsh\n")
	suggests("zsh% ls -", "{[{ls -t t}] false}")
	v.Type("stty -echo; cat\n")
	suggests("$ ls ", secret)
}
