//go:build vm

package vmtest

import "strings"

// noSessionWithoutTheRule breaks nft, first under a running session and then for a whole boot.
func noSessionWithoutTheRule(g guest) {
	const (
		reason   = "planted failure"
		breakNFT = `printf '#!/bin/sh\necho ` + reason + ` >&2; exit 1\n' |
			install /dev/stdin /usr/local/sbin/nft; sync`
		mendNFT   = "rm -f /usr/local/sbin/nft; systemctl start archy-account"
		showRules = "/usr/sbin/nft list table inet archy | grep 9222"
	)
	defer g.run(mendNFT)
	c := g.startCounter("earlier")
	g.run("nft flush ruleset")
	g.await(showRules)

	g.run(breakNFT + "; /usr/sbin/nft flush ruleset")
	g.await("archy helper status | grep '" + reason + "'")
	g.refused(operator, "archy session new", reason)
	g.wantFinding("firewall", "fail: ")
	c.survived("the loss of the rule")

	g.cutPower()
	g.boot(virtioGPU)
	g.await("systemctl is-failed archy-account")
	g.refused(operator, "archy session new", reason)
	g.refused(operator, "archy session reopen earlier", "sudo systemctl start archy-account")
	g.want("pgrep -c -u archy || true", "0")
	if finding := g.finding("firewall"); !strings.Contains(finding, reason) {
		g.t.Errorf("the doctor says %q, without the reason", finding)
	}
	g.unlockByTouch()
	g.see(reason)
	g.screendump("no-firewall")

	g.run(mendNFT + "; " + showRules)
	g.await("archy helper status")
	g.wantInSession("echo started", "started")
	g.wantFinding("firewall", "ok: ")
}

// gatewayPortIsReserved listens as a session would, on the default ports and on one that the owner chose.
func gatewayPortIsReserved(g guest) {
	const settings = "/etc/archipelago-terminal/web.toml"
	g.run("archy web disable; mkdir -p $(dirname " + settings + "); echo 'listen = \":8443\"' >" + settings)
	defer g.run("rm " + settings)
	g.await("archy web enable")
	g.run("archy web disable")
	g.wantInSession(`for port in 7443 7444 8443 7445; do
		for family in TCP4 TCP6; do
			timeout 3 socat $family-LISTEN:$port - 2>/dev/null || echo -n "$? "
		done
	done; echo .`, "1 1 1 1 1 1 124 124 .")

	// What runs as archy outside its units can bind the port, and cannot answer on it.
	g.run(`for port in 7443 7445; do
		systemd-run --quiet --collect --unit listener-$port --uid archy \
			socat TCP-LISTEN:$port,fork,reuseaddr 'SYSTEM:echo planted'
	done`)
	defer g.run("systemctl stop listener-7443 listener-7445")
	g.await("socat -u TCP:127.0.0.1:7445 - | grep planted")
	g.await("grep ':1D13 00000000:0000 0A' /proc/net/tcp") // Port 7443 has a listener.
	g.refused("root", "socat -u TCP:127.0.0.1:7443,connect-timeout=5 -", "timed out")
}
