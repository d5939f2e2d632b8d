package testrig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestClaudeCodeReachesTheMockAndNoNetwork(t *testing.T) {
	home := NewHome(t)
	model := home.InstallClaude()
	model.Use(func(string) []Tool { return []Tool{Bash("cut -s -d: -f1 /proc/net/dev >interfaces")} })
	cmd := home.Command()
	cmd.Path = filepath.Join(home.Dir, "..", "agents", "claude")
	cmd.Args = []string{"claude", "--print", "--allowedTools", "Bash"}
	cmd.Stdin = strings.NewReader("Is the tide in?")
	output, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(output), ModelAnswer) {
		t.Fatalf("got %v: %s", err, output)
	}
	if err := model.Heard(ClaudeKey, "Is the tide in?"); err != nil {
		t.Error(err)
	}
	interfaces, _ := os.ReadFile(filepath.Join(home.Dir, "interfaces"))
	if strings.TrimSpace(string(interfaces)) != "lo" {
		t.Errorf("it had the interfaces %q", interfaces)
	}
}
