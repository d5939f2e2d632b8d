package owner_test

import (
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"

	"archipelago-terminal/api/wire"
)

func TestABadPassphraseIsRefusedUnquoted(t *testing.T) {
	m := newMachine(t)
	m.claim()
	for input, want := range map[string]string{
		"":                           "no passphrase",
		"xyzzyé7\n":                  "at least 8 characters",
		"xyzzy\tplugh\n":             "control characters",
		"xyzzy \xff plugh\n":         "UTF-8",
		strings.Repeat("xyzzy", 205): "at most 1024 bytes",
	} {
		output, code := m.run(input, "set-passphrase")
		if code != 2 || !strings.Contains(output, want) || strings.Contains(output, "xyzzy") {
			t.Errorf("with %.20q: exit %d, %q; want 2 and %q", input, code, output, want)
		}
	}
	try(t, m.Owner(), wire.Passphrase, passphrase, "", false)
}

func TestATerminalIsAskedTwiceWithoutEcho(t *testing.T) {
	m := newMachine(t)
	for _, step := range []struct {
		again, want string
		set         bool
	}{{"another one\r", "differ", false}, {"\x03", "Cancelled", false}, {passphrase + "\r", "is set", true}} {
		cmd := m.Command("owner", "set-passphrase")
		terminal, err := pty.Start(cmd)
		must(t, err)
		var shown strings.Builder
		for _, turn := range [][2]string{{"characters): ", passphrase + "\r"}, {"Again: ", step.again}} {
			for !strings.HasSuffix(shown.String(), turn[0]) {
				_, err := io.CopyN(&shown, terminal, 1)
				must(t, err)
			}
			_, err := terminal.WriteString(turn[1])
			must(t, err)
		}
		_, _ = io.Copy(&shown, terminal)
		_ = cmd.Wait()
		terminal.Close()
		text := shown.String()
		echoed := strings.Contains(text, "pier")
		if !strings.Contains(text, step.want) || echoed || m.status().HasPassphrase != step.set {
			t.Fatalf("the terminal showed %q; want %q, no echo, and set %v", text, step.want, step.set)
		}
	}
	try(t, m.Owner(), wire.Passphrase, passphrase, "", false)
}

func TestASecondServiceIsAConflict(t *testing.T) {
	m := newMachine(t)
	first := m.status().PID
	if output, code := m.run(""); code != 4 || m.status().PID != first {
		t.Errorf("exit %d, %q; want 4 and the first service unharmed", code, output)
	}
}
