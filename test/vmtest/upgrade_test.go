//go:build vm

package vmtest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"archipelago-terminal/test/testrig"
)

const (
	releasedCommit = testrig.ReleasedCommit
	releasedHome   = "/var/lib/archipelago/terminal"
)

// records prints what the owner has stored, in fields that no upgrade may change.
const records = `archy session list --json | jq -c 'map({id, name, workspace, pinned, pid, created_at}) | sort_by(.id)'
	archy run list --json | jq -c 'map({id, goal, state})'
	archy usage --json | jq -c '.totals | {input, cached_input, output, total}'
	archy web status --json | jq -c '[.enabled, .fingerprint, (.devices | map(.id))]'
	cd ~archy; pwd; stat -c '%U %a' .
	sha256sum .bashrc .config/archy/*.toml Work/project/file Work/project/draft
	git -c safe.directory='*' -C Work/project rev-parse HEAD`

// useTheRelease leaves settings, a landed run, uncommitted work and an agent's log.
const useTheRelease = `mkdir -p ~/.config/archy ~/.codex/sessions/2026/01/02 project; cd project; echo one >file
	printf '[limits]\nsessions = 9\n' >~/.config/archy/config.toml
	printf '[[agent]]\nname = "script"\ncommand = ["sh", "-c", "echo two >file; archy run submit"]\n' \
		>~/.config/archy/agents.toml
	archy run init; archy run start --agent script --check 'grep two file' Count on
	until grep -q two file; do sleep 1; done
	echo unsaved >draft; echo used`

// TestUpgrade takes a node that is in use from the released package to this one.
func TestUpgrade(t *testing.T) {
	g := newGuest(t, t.TempDir())
	g.home = releasedHome
	g.buildRelease()
	g.buildPrograms()
	g.host("kiosk/debian/build", g.dir, g.dir, "2")
	g.boot(virtioGPU)
	defer g.explainFailure("Upgrade")
	g.makeNode()
	g.send(g.file("release/archipelago-terminal_1_amd64.deb"), "/opt/1.deb")
	g.send(g.file("archipelago-terminal_2_amd64.deb"), "/opt/2.deb")
	g.send(g.file("install"), "/opt/install")
	g.run("systemctl daemon-reload; mount /var/lib/archipelago; /opt/install /opt/1.deb; systemctl start archy-kiosk")
	window := g.awaitWindow("")
	g.await("archy helper status")

	g.run("echo " + passphrase + " | archy owner set-passphrase")
	g.wantInSession(useTheRelease, "used")
	g.await("archy run list | grep done")
	g.writeCodexLog()
	c := g.startCounter("counter")
	g.run("archy session pin counter")
	talker := g.start("talker", "echo said before; sleep 9999")
	g.await("archy web enable")
	code := g.run("archy web pair --json | jq -r .code")
	token := g.run(asTablet("127.0.0.1:7443", code, talker.ID) + " >/dev/null; echo $token")
	attached := g.login(operator, "archy session resume talker")
	attached.read("said before")
	before := g.run(records)
	t.Log(before)

	helper := g.mainPID("archy-helper")
	g.run("/opt/install /opt/2.deb")
	g.await("test ! -e /proc/" + helper)
	g.awaitWindow(window)
	g.await("archy helper status; archy web status --json | jq -e .running")

	c.survived("the upgrade")
	g.want(records, before)
	attached.typeKeys("typed after\r")
	g.await("archy session capture talker | grep -A9 'said before' | grep 'typed after'")
	g.run(fmt.Sprintf(`curl -fsSk -H 'Origin: https://127.0.0.1:7443' -H 'Authorization: Bearer %s' \
		https://127.0.0.1:7443/api/sessions/%s/history | grep 'said before'`, token, talker.ID))
	g.want(`curl -fsSk -H 'Origin: https://127.0.0.1:7443' https://127.0.0.1:7443/api/sign-in \
		-d '{"proof":"passphrase","secret":"`+passphrase+`"}' | jq 'has("token")'`, "true")
	g.wantWholeDatabase()
	g.run("test ! -e " + home)

	// The new protections need no restart of the machine.
	g.run("archy web disable")
	g.wantInSession("timeout 3 socat TCP-LISTEN:7443 - 2>/dev/null || echo $?", "1")
	g.wantFinding("firewall", "ok: ")
	g.wantFinding("containers", "ok: ")
}

// buildRelease builds the released commit's package, with that commit's own scripts.
func (g guest) buildRelease() {
	source := g.file("release")
	g.check(os.Mkdir(source, 0o700))
	g.host("git", "archive", "--output", g.file("release.tar"), releasedCommit)
	g.host("tar", "-C", source, "-xf", g.file("release.tar"))
	g.check(os.Symlink(filepath.Join(testrig.Root(), ".tools"), filepath.Join(source, ".tools")))
	g.host("make", "-C", source, "build")
	g.host(filepath.Join(source, "kiosk", "debian", "build"), filepath.Join(source, "bin"), source, "1")
}

// writeCodexLog has the usage database hold one turn, whose log is then deleted, so that only the database knows it.
func (g guest) writeCodexLog() {
	const log = releasedHome + "/.codex/sessions/2026/01/02/rollout-2026-01-02T10-00-00-tide.jsonl"
	const tokens = `{"input_tokens":700,"output_tokens":42,"total_tokens":742}`
	const count = `{"type":"token_count","info":{"total_token_usage":` + tokens + `,"last_token_usage":` + tokens + `}}`
	g.run(`runuser -u archy -- tee ` + log + ` <<END
{"timestamp":"$(date -u +%FT%TZ)","type":"session_meta","payload":{"id":"tide","cwd":"/"}}
{"timestamp":"$(date -u +%FT%TZ)","type":"event_msg","payload":` + count + `}
END`)
	g.await("archy usage --json | jq -e '.totals.total == 742'")
	g.run("rm " + log)
}
