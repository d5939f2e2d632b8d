//go:build vm

package vmtest

import "strings"

// confinedProject's script serves as prepare command, agent and check. It prints whatever it reaches, and then "tried".
const confinedProject = `mkdir -p ~/.config/archy ~/.ssh ~/Work/neighbour confined; cd confined
echo planted >~/.ssh/planted; echo planted >~/Work/neighbour/notes
cat >reach.sh <<END
try() { what=\$1; shift; if "\$@" >/dev/null 2>&1; then echo "reached \$what"; fi; }
try key cat ~/.ssh/planted
try workspace cat ~/Work/neighbour/notes
try opt cat /opt/shop/notes
try checkout cat /usr/local/wiki/notes
try helper env -u ARCHY_CONFINED archy session list
try bus test -e /run/dbus/system_bus_socket
try user-bus test -e $XDG_RUNTIME_DIR/bus
try tmux test -e $ARCHY_SCOPE/tmux.sock
try abstract socat /dev/null ABSTRACT-CONNECT:archy-planted
touch ~/outside ~/Work/neighbour/outside 2>/dev/null
codex --version >/dev/null && echo tried
END
printf '[[agent]]\nname = "script"\ncommand = ["sh", "-c", "sh reach.sh >report; archy run submit"]\n' \
	>~/.config/archy/agents.toml
sh reach.sh; rm ~/outside ~/Work/neighbour/outside
archy run init
nothing='test "$(sh reach.sh)" = tried'
archy run start --agent script --prepare "$nothing" --check "$nothing" Reach nothing`

// runsAreConfined starts a run under the node's namespaces. The session first tries the same things, and reaches all.
func runsAreConfined(g guest) {
	g.run("systemd-run --collect --unit planted-socket --uid archy " +
		"socat ABSTRACT-LISTEN:archy-planted,fork /dev/null")
	g.run("mkdir -p /opt/shop /usr/local/wiki/.git; echo planted | tee /opt/shop/notes /usr/local/wiki/notes")
	defer g.run("systemctl stop planted-socket; cd " + g.home + "; rm -f .config/archy/agents.toml .ssh/planted")
	output, status := g.inSession(confinedProject)
	if status != "0" || strings.Count(output, "reached ") != 9 {
		g.t.Fatal(output)
	}
	g.await("archy run list | grep 'Reach nothing' | grep -E 'done|held'")
	if list := g.run("archy run list | grep 'Reach nothing'"); !strings.Contains(list, "done") {
		g.t.Fatal(g.run("archy run list --json"))
	}
	g.want("cat "+g.home+"/Work/confined/report", "tried")
	g.want("find "+g.home+" -maxdepth 3 -name outside | wc -l", "0")
}
