//go:build vm

package vmtest

import (
	"strings"

	"archipelago-terminal/api/catalog"
)

func pinned(g guest, tool string) string {
	pins, err := catalog.ShippedPins()
	g.check(err)
	pin, _ := pins.Download(tool)
	return pin.Version
}

func toolsWorkOffline(g guest) {
	script := "test -z \"$(ip route show default 2>/dev/null)\"\n"
	for _, tool := range catalog.Tools {
		script += "command -v " + tool.Names[len(tool.Names)-1] + " >/dev/null\n"
	}
	want := "codex-cli " + pinned(g, "codex")
	if output, status := g.inSession(script + "codex --version"); status != "0" || !strings.HasSuffix(output, want) {
		g.t.Errorf("a session's tools gave %q (status %s), want %q", output, status, want)
	}
	if output := g.as(operator, "codex --version"); output != want {
		g.t.Errorf("the operator's Codex is %q", output)
	}
}

func setupRunsOnANode(g guest) {
	g.run("ssh-keygen -q -t ed25519 -N '' -f /opt/phone; chmod a+r /opt/phone.pub")
	g.as(operator, `archy setup run keyboard layout=de
		archy setup run network ssh_key=- </opt/phone.pub
		archy setup run host hostname=harbour timezone='new york'
		archy setup run tools`)
	g.want(`grep XKBLAYOUT /etc/default/keyboard; hostname; readlink -f /etc/localtime
		ssh -i /opt/phone -o StrictHostKeyChecking=no `+operator+`@127.0.0.1 id -un`,
		"XKBLAYOUT=\"de\"\nharbour\n/usr/share/zoneinfo/America/New_York\n"+operator)
	g.as(operator, "archy system hostname node; archy system keyboard us")
	output, _ := g.inSession(`bash -lic 'echo $STARSHIP_SHELL $(type -t z fd bat __fzf_history__) \
		$(MISE_OFFLINE=1 mise --version | cut -d" " -f1)' 2>/dev/null`)
	if want := "bash function alias alias function " + pinned(g, "mise"); !strings.HasSuffix(output, want) {
		g.t.Errorf("a session's shell has %q, want %q", output, want)
	}
	g.await(`archy doctor --json | tr -d ' \n"' | grep 'check:isolation,level:ok'`)
}

func sessionsChangeOnlyWhileAllowed(g guest) {
	attempt := func(command, want string) {
		g.t.Helper()
		if output, _ := g.inSession(command); !strings.Contains(output, want) {
			g.t.Errorf("a session ran %q and got %q, want %q", command, output, want)
		}
	}
	const zone = "readlink -f /etc/localtime"
	before := g.run(zone)
	attempt(`archy system timezone Lisbon || archy system allow 5 ||
		timedatectl --no-ask-password set-timezone Europe/Lisbon`, "A session may not do that now")
	g.want(zone, before)

	g.run(asOperator + "archy system allow 2")
	attempt(`archy system timezone Lisbon
		archy system logs ssh | grep -m1 -o Accepted
		archy system ssh add-key x`, "Europe/Lisbon.\nAccepted\narchy: A session can never")
	g.want(zone, "/usr/share/zoneinfo/Europe/Lisbon")

	g.run(`systemctl start NetworkManager
		nmcli connection add type dummy ifname cable con-name cable ipv4.method manual ipv4.addresses 192.0.2.2/24
		nmcli connection up cable`)
	g.run(asOperator + "archy system dns 192.0.2.53; " + asOperator + "archy system wifi list")
	g.want("nmcli -g IP4.DNS device show cable", "192.0.2.53")
	g.run("nmcli connection delete cable; systemctl stop NetworkManager")
	// Root's open connection outlives the server.
	g.want(`archy system ssh off >/dev/null; systemctl is-enabled ssh || true
		archy system ssh on >/dev/null; systemctl is-active ssh`, "disabled\nactive")

	g.await("archy system status | grep 'may not change'")
	attempt("archy system timezone Tokyo", "A session may not do that now")
	g.want(zone, "/usr/share/zoneinfo/Europe/Lisbon")
}

func administrationIsTheOperators(g guest) {
	g.run("echo " + operator + ":tide | chpasswd")
	g.unlockByTouch()
	g.tap("Settings", "System")
	g.tap("System administration")
	g.read("Password:")
	g.tapOut("tide")
	g.read(operator + "@node")
	g.screendump("administration")
	const shell = "pgrep -u " + operator + " -P $(pgrep -x su) -x bash"
	pid := g.await(shell)
	g.run("archy owner lock")
	g.await("test ! -e /proc/" + pid)
}

func rebootsOnRequest(g guest) {
	const bootID = "cat /proc/sys/kernel/random/boot_id"
	before := g.run(bootID)
	g.as(operator, "archy system reboot --yes")
	g.await(bootID + " | grep -vx " + before + "; test ! -e /run/nologin")
}
