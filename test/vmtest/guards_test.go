//go:build vm

package vmtest

import (
	"fmt"
	"strings"
)

const (
	call       = "dbus-send --system --print-reply --dest=org.archipelago.Terminal1"
	callOwner  = call + ".Owner /org/archipelago/Terminal1/Owner org.archipelago.Terminal1.Owner."
	callHelper = call + " /org/archipelago/Terminal1 org.archipelago.Terminal1.Helper."
)

// refused checks that a script fails for an account, and for the given reason.
func (g guest) refused(account, script, reason string) {
	g.t.Helper()
	if output, err := g.try(account, script, nil); err == nil || !strings.Contains(output, reason) {
		g.t.Errorf("%s ran %q and got %q (%v), want a refusal with %q", account, script, output, err, reason)
	}
}

// inSession runs a script as an agent would, and returns its output and exit status.
func (g guest) inSession(script string) (output, status string) {
	g.t.Helper()
	result := g.home + "/Work/probe"
	g.run("rm -f " + result + ".*")
	session := g.start("probe", "(set -e\n"+script+"\n) >probe.out 2>&1 </dev/null; echo $? >probe.status; sleep 9999")
	status = g.await("grep . " + result + ".status")
	g.run("archy session end --yes " + session.ID + "; archy session forget " + session.ID)
	return g.run("cat " + result + ".out"), status
}

func strangerIsRefused(g guest) {
	c := g.startCounter("private")
	commands := []string{
		"session list", "session capture private", "session end private --yes", "session new", "helper stop",
	}
	for _, command := range commands {
		g.refused(stranger, "archy "+command, "may not use the helper")
	}
	g.login(stranger, "archy session resume private").read("may not use the helper")
	g.as(operator, callHelper+"List boolean:false")
	g.refused(stranger, callHelper+"List boolean:false", "AccessDenied")
	g.refused(stranger, callOwner+"Status", "AccessDenied")
	socket := g.run(`ls /run/user/$(id -u archy)/archy/scopes/*/tmux* -d |
		xargs stat -c '%F %n' | sed -n 's/^socket //p' | tail -1`)
	g.refused(stranger, "tmux -S "+socket+" list-sessions", "Permission denied")
	g.refused(stranger, "ls "+home, "Permission denied")
	c.survived("a stranger's tries")
}

// sessionsAreConfined aims only at what it, or make-node, planted. Each probe first
// succeeds for an account that is allowed, so a refusal is not just a missing target.
func sessionsAreConfined(g guest) {
	g.awaitWindow("")
	g.run(fmt.Sprintf(`loginctl enable-linger %s
		for port in 9222 9223; do
			systemd-run --quiet --uid %[1]s socat TCP6-LISTEN:$port,fork,reuseaddr,ipv6only=0 'SYSTEM:echo planted'
		done`, operator))
	g.as(operator, "systemctl --user start podman.socket")
	const listener = "socat -u TCP:127.0.0.1:9222 -"
	g.await(listener)

	probes := []struct{ allowed, script, reason string }{
		{"root", "XAUTHORITY=/run/archy-kiosk/Xauthority xdpyinfo -display :7", "Authorization required"},
		{operator, "archy owner status", "may not use the lock"},
		{operator, "archy owner lock", "may not use the lock"},
		{operator, "echo " + passphrase + " | archy owner set-passphrase", "may not use the lock"},
		{operator, callOwner + "Status", "AccessDenied"},
		{"root", "ls /var/lib/archy-owner", "Permission denied"},
		{"root", "socat -u UNIX-CONNECT:/run/archy-kiosk-guard/dashboard -", "Permission denied"},
		{operator, "cat /var/lib/archipelago/lnd/wallet.db", "No such file"},
		{operator, "cat /var/lib/archipelago/secrets/rpc-password", "No such file"},
		{operator, "systemd-run --user --wait --pipe cat /var/lib/archipelago/lnd/wallet.db", "No such file"},
		{operator, "cat /etc/archipelago/ssl/node.key", "Permission denied"},
		{operator, "socat -u /dev/null UNIX-CONNECT:/run/user/1000/podman/podman.sock", "Permission denied"},
		{operator, listener, "Connection refused"},
		{operator, "socat -u TCP6:[::1]:9222 -", "Connection refused"},
		// crontab's own words for a spool that it cannot reach vary, so ls gives the reason.
		{operator, "echo '# planted' | crontab - || ls /var/spool/cron", "Permission denied"},
		{operator, "sudo -n true", "password is required"},
	}
	// One session tries them all, since starting one takes longer than a probe.
	var script strings.Builder
	for _, probe := range probes {
		g.as(probe.allowed, probe.script)
		fmt.Fprintf(&script, "if %s; then echo SUCCEEDED; fi; echo NEXT\n", probe.script)
	}
	tried, _ := g.inSession(script.String())
	outputs := strings.Split(tried, "NEXT")
	if len(outputs) != len(probes)+1 {
		g.t.Fatalf("a session's %d probes gave %q", len(probes), tried)
	}
	for i, probe := range probes {
		if strings.Contains(outputs[i], "SUCCEEDED") || !strings.Contains(outputs[i], probe.reason) {
			g.t.Errorf("a session ran %q and got %q, want a refusal with %q", probe.script, outputs[i], probe.reason)
		}
	}
	g.want("sudo -l -U archy | grep -c 'not allowed'; id -nG archy", "1\narchy")

	// A container runs under other ids, and the node's firewall may flush every rule.
	g.run("systemctl restart nftables")
	output, _ := g.inSession(`mkdir -p tiny/bin; cp /bin/busybox tiny/bin
		tar -C tiny -c . | podman import - localhost/tiny >/dev/null 2>&1
		podman info --format '{{.Store.GraphRoot}}'
		podman run --rm --pull=never --network host --user 1000 localhost/tiny /bin/busybox sh -c '
			for p in 9223 9222; do
				nc 127.0.0.1 $p -e true && echo $p open || echo $p closed
			done 2>/dev/null'`)
	if want := home + "/.local/share/containers/storage\n9223 open\n9222 closed"; output != want {
		g.t.Errorf("a session's container gave %q, want %q", output, want)
	}

	g.run("cd " + home + "; install -d -o archy .ssh; install -o archy -m 600 /root/.ssh/authorized_keys .ssh/")
	g.refused("archy", "true", "Permission denied")
}

func lockedConsoleStays(g guest) {
	g.run("archy owner lock; systemctl start getty@tty2")
	g.await("ps -t tty2 -o user:20=,comm= | grep '" + operator + ".*bash'")
	// Without a dashboard to hold off, only the lock keeps the screen.
	defer g.withoutDashboard()()
	stays := func(when string) {
		g.t.Helper()
		g.press("ctrl-alt-f2")
		g.want("timeout 5 chvt 2 || true; cat /sys/class/tty/tty0/active # "+when, "tty7")
	}
	window := g.awaitWindow("")
	stays("locked")
	const askForDashboard = "runuser -u archy-owner -- socat -u UNIX-CONNECT:/run/archy-kiosk-guard/dashboard -"
	g.want(askForDashboard, "the screen is locked; sign in first")
	g.run("kill -KILL " + window)
	stays("while the window restarts")
	g.run("systemctl kill --signal KILL archy-owner archy-kiosk-guard")
	stays("while the guard and the owner service restart")
}

// wantInSession runs a script that must succeed, with output that ends as given.
func (g guest) wantInSession(script, want string) {
	g.t.Helper()
	if output, status := g.inSession(script); status != "0" || !strings.HasSuffix(output, want) {
		g.t.Fatalf("a session ran %q and got %q (status %s), want %q", script, output, status, want)
	}
}

// finding returns the level and the message of one of the doctor's checks. It asks again if the check timed out.
func (g guest) finding(check string) string {
	g.t.Helper()
	return g.await(`{ archy doctor --json || true; } |
		jq -r '.findings[] | select(.check == "` + check + `") | .level + ": " + .message' |
		grep -v 'No answer within'`)
}

func (g guest) wantFinding(check, want string) {
	g.t.Helper()
	if got := g.finding(check); !strings.HasPrefix(got, want) {
		g.t.Errorf("the doctor's %s check says %q, want %q", check, got, want)
	}
}

// withoutDashboard turns the stand-in off, and returns how to turn it on again.
func (g guest) withoutDashboard() func() {
	g.run("systemctl disable --now archipelago-kiosk")
	return func() { g.run("systemctl enable --now archipelago-kiosk") }
}
