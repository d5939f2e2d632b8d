//go:build vm

package vmtest

import (
	"crypto/rand"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"syscall"

	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/test/testrig"
)

// reviewByTouch has the real Codex change a project, and answers it, comments and undoes by finger.
func reviewByTouch(g guest) {
	const project, codex = home + "/Work/tides", home + "/.codex"
	model := g.serveModel()
	model.On("move", testrig.Escalate("sed -i s/8080/8443/ tides.toml; echo flood >notes", "It writes a file."))
	g.t.Cleanup(func() {
		g.run("archy session end tides --yes; archy session forget tides")
		g.run("rm -r " + project + " " + codex + "/config.toml")
	})
	g.run(`runuser -u archy -- sh -e <<'END'
mkdir -p ` + project + ` ` + codex + `
cd ` + codex + `
echo '{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}' >auth.json
cat >config.toml <<'CONFIG'
approval_policy = "on-request"
` + testrig.ModelConfig + `
[projects."` + project + `"]
trust_level = "trusted"
CONFIG
cd ` + project + `
git init -q
echo 'port = 8080' >tides.toml
echo mine >mine
END`)
	g.unlockByTouch()
	// An emulated Codex can outlast the command's patience, and a repeated request starts no second one.
	g.await("archy session new --name tides --dir " + project + " --request-id " + rand.Text() + " -- codex")

	g.await("archy agent say tides hello") // It is refused until Codex has started.
	g.await("archy agent log tides | grep '" + testrig.ModelAnswer + "'")
	g.tap("Session “tides”", "Chat", "Prompt", "m", "o", "v", "e", "Send", "Allow")
	g.await("grep 8443 " + project + "/tides.toml")
	g.tap("Changes 2")
	g.touchLine("port = 8443")
	g.tap("w", "h", "y", "Save", "Send 1 comment")
	g.eventually(func() error { return model.Heard(`tides.toml:1\n> port = 8443\n\nwhy`) })

	g.await("archy agent undo tides --dry-run")
	g.tap("Undo", "Undo 2 files")
	g.see("Redo")
	g.screendump("undone")
	g.want("cd "+project+"; echo $(ls) $(cat tides.toml)", "mine tides.toml port = 8080")
}

// serveModel puts the mock of the model on the guest's loopback, by way of SSH.
func (g guest) serveModel() *testrig.Model {
	model := new(testrig.Model)
	server := httptest.NewServer(model)
	g.t.Cleanup(server.Close)
	forward := "127.0.0.1:18080:" + server.Listener.Addr().String()
	testrig.Start(g.t, g.ssh(g.t.Context(), "root", "-N", "-R", forward), syscall.SIGTERM)
	g.await("grep ':46A0 00000000:0000 0A' /proc/net/tcp") // Port 18080 has a listener.
	return model
}

// touchLine taps a line of a diff.
func (g guest) touchLine(text string) {
	g.t.Helper()
	var line inspect.Item
	g.look(func(view inspect.Window) error {
		i := slices.IndexFunc(view.Items, func(item inspect.Item) bool { return strings.Contains(item.Name, text) })
		if i < 0 || !view.Items[i].Bounds.In(view.Items[i].View) {
			return fmt.Errorf("%q is not in view among %q", text, view.Names())
		}
		line = view.Items[i]
		return nil
	})
	g.touch(inspect.Middle(line.Bounds), tapTime)
}
