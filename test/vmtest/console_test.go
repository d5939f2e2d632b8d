//go:build vm

package vmtest

// failedXOffersALogin gives X a configuration that it cannot parse.
func failedXOffersALogin(g guest) {
	const broken = "/etc/X11/xorg.conf.d/99-broken.conf"
	defer g.withoutDashboard()()
	defer g.run("rm -f " + broken)
	g.run("printf '" + operator + ":tide\\nroot:tide\\n' | chpasswd; archy owner lock; systemctl start getty@tty2")
	defer g.run("passwd --lock root")
	g.run("echo nonsense >" + broken + "; systemctl restart archy-kiosk")
	g.awaitConsole(8)
	g.readConsole("login:")
	g.screendump("login-prompt")
	g.wantFinding("display", "fail: ")

	// The second console logs the operator in without a password, so it must stay out of reach.
	stays := func(when string) {
		g.t.Helper()
		g.press("ctrl-alt-f2")
		g.want("timeout 5 chvt 2 || true; cat /sys/class/tty/tty0/active # "+when, "tty8")
	}
	stays("at the prompt")
	g.run("systemctl restart archy-kiosk-guard")
	stays("after a restart of the guard")

	// A node's root may still have its published password.
	g.typeLine("root")
	g.readConsole("Only an operator")
	g.typeLine(operator)
	g.readConsole("Password:")
	g.typeLine("ebb")
	g.readConsole("The password was wrong")
	g.typeLine(operator)
	g.readConsole("Password:")
	g.typeLine("tide")
	g.readConsole(operator + "@node")

	g.run("rm " + broken)
	g.typeLine("exit")
	g.awaitConsole(7)
	g.awaitWindow("")
	g.awaitDrawing("after-login-prompt")
	g.press("ctrl-alt-f2")
	g.want("sleep 3; cat /sys/class/tty/tty0/active", "tty7")
}

// readConsole waits for text on the console that has the login prompt.
func (g guest) readConsole(text string) {
	g.t.Helper()
	g.await("grep -aF '" + text + "' /dev/vcs8")
}

// typeLine types a lower-case word on the guest's own keyboard.
func (g guest) typeLine(word string) {
	g.t.Helper()
	send := func(key string) {
		g.monitor("human-monitor-command", map[string]any{"command-line": "sendkey " + key + " 50"})
	}
	for _, letter := range word {
		send(string(letter))
	}
	send("ret")
}
