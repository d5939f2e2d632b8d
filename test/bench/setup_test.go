//go:build bench

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"archipelago-terminal/test/testrig"
)

func TestBenchSetup(t *testing.T) {
	const start, doctor = "Bash to its first prompt and out (ms)", "archy doctor, offline (ms)"
	r, homes := newReport(t), map[string]*testrig.Home{"stock": testrig.NewHome(t), "ours": testrig.NewHome(t)}
	stock, err := os.ReadFile("/etc/skel/.bashrc")
	must(t, err)
	for _, home := range homes {
		home.Write(".bashrc", string(stock))
		home.Write(".bash_profile", ". ~/.bashrc\n")
	}
	homes["ours"].Archy("setup", "run", "tools")
	for _, tool := range []string{"starship", "fzf", "zoxide"} {
		testrig.Need(t, tool)
	}
	for range 40 {
		for name, home := range homes {
			shell := exec.Command("bash", "-i")
			shell.Dir, shell.Env = home.Dir, home.Env()
			began := time.Now()
			terminal, err := pty.Start(shell)
			must(t, err)
			_, err = terminal.WriteString("exit\n")
			must(t, err)
			must(t, shell.Wait())
			r.add(start, name, millisecondsSince(began))
			terminal.Close()
		}
	}
	r.expect(start, r.figure(start, "ours").Minus(r.figure(start, "stock")).AtMost(50, "ms more"))

	home := testrig.NewHome(t)
	home.Write(".codex/config.toml", "")
	home.PrependPath(filepath.Dir(testrig.Codex(t)))
	for range 9 {
		cmd := exec.Command("unshare", "--user", "--map-current-user", "--net", home.Program, "doctor")
		cmd.Env = home.Env()
		began := time.Now()
		if output, _ := cmd.Output(); !strings.Contains(string(output), "Sign-in required") {
			t.Fatalf("the doctor did not ask Codex:\n%s", output)
		}
		r.add(doctor, "ours", millisecondsSince(began))
	}
	r.expect(doctor, r.figure(doctor, "ours").AtMost(3000, "ms"))
}
