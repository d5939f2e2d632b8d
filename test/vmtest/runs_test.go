//go:build vm

package vmtest

import "strings"

// runLandsInItsOwnSlice has a script play the agent, and restarts the helper while it works.
func runLandsInItsOwnSlice(g guest) {
	output, status := g.inSession(`mkdir -p ~/.config/archy project; cd project; echo one >file
cat >~/agent.sh <<'END'
cat /proc/self/cgroup >~/cgroup; archy run cancel "${PWD##*/}" 2>~/denied
until [ -e ~/go ]; do sleep 1; done; echo two >file; archy run submit
END
printf '[[agent]]\nname = "script"\ncommand = ["sh", "%s/agent.sh"]\n' ~ >~/.config/archy/agents.toml
archy run init; archy run start --agent script --unconfined --check 'grep two file' Count on`)
	if status != "0" {
		g.t.Fatal(output)
	}
	g.await("grep 'only the owner' " + home + "/denied")
	g.run("systemctl restart archy-helper; touch " + home + "/go")
	g.await("grep two " + home + "/Work/project/file")
	g.await("archy run list | grep 'Count on' | grep done")
	g.run("rm " + home + "/.config/archy/agents.toml")
	if cgroup := g.run("cat " + home + "/cgroup"); !strings.Contains(cgroup, "/archy.slice/archy-") {
		g.t.Errorf("the agent ran in %s", cgroup)
	}
}
