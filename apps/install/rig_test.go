package install

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/test/testrig"
)

const (
	password = "harbour lights"
	payload  = "opt/archipelago/web-ui/archipelago-runtime/"
	tideData = "var/lib/archipelago/tide/data.json"
)

// Each login is root in a namespace whose /opt is the test's own.
const login = `#!/bin/sh
exec unshare --map-root-user --mount sh -ec \
  'mount --bind "$0/opt" /opt; PATH=$0/bin:$PATH; exec sh -c "$SSH_ORIGINAL_COMMAND"' %q
`

// The backend's start, which empties each folder that the payload has, and refills it.
const systemctl = `#!/bin/sh
[ "$1" = restart ] || exit 0
touch /` + testrig.NodeRestartMark + `
cd /opt/archipelago
for folder in apps docker; do
  if [ -d web-ui/archipelago-runtime/$folder ]; then
    rm -rf $folder; cp -a web-ui/archipelago-runtime/$folder $folder
  fi
done
`

// rig is an app in a home that is also the node's disk, a real SSH server and the mock backend.
type rig struct {
	*testrig.Home
	t     *testing.T
	node  *testrig.Node
	app   string
	login string
	flags []string
}

func newRig(t *testing.T) *rig {
	testrig.Slow(t)
	t.Parallel()
	r := &rig{Home: testrig.NewHome(t), t: t}
	r.app = r.NewApp("tide", "plain")
	r.node = r.NewNode(testrig.NodeState{Password: password, Root: r.Dir})
	for name, text := range map[string]string{
		"login":                                 fmt.Sprintf(login, r.Dir),
		"bin/systemctl":                         systemctl,
		"bin/journalctl":                        "#!/bin/sh\ncat /opt/journal\n",
		"opt/journal":                           "",
		"opt/archipelago/apps/lnd/manifest.yml": "lnd",
		"opt/archipelago/web-ui/catalog.json":   "signed",
		tideData:                                "rope",
	} {
		r.Write(name, text)
	}
	me, _ := user.Current()
	backend, _ := url.Parse(r.node.URL)
	r.login = me.Username + "@" + r.serveSSH()
	r.flags = []string{"--node", r.login, "--ssh-config", r.path("ssh_config"), "--backend-port", backend.Port()}
	return r
}

func (r *rig) serveSSH() (address string) {
	keygen := exec.Command(testrig.Need(r.t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", r.path("key"))
	if err := keygen.Run(); err != nil {
		r.t.Fatal(err)
	}
	const server = "HostKey %s\nAuthorizedKeysFile %[1]s.pub\nStrictModes no\nForceCommand %s\n"
	const user = "IdentityFile %s\nIdentityAgent none\nUserKnownHostsFile %s\nStrictHostKeyChecking accept-new\n"
	r.Write("sshd_config", fmt.Sprintf(server, r.path("key"), r.path("login")))
	r.Write("ssh_config", fmt.Sprintf(user, r.path("key"), r.path("known_hosts")))
	return testrig.ServeSSH(r.t, r.path("sshd_config"))
}

func (r *rig) path(name string) string { return filepath.Join(r.Dir, name) }

func (r *rig) read(name string) string {
	text, _ := os.ReadFile(r.path(name))
	return string(text)
}

// archyApp runs `archy app args...` at the node, and checks its exit status and that it says something.
func (r *rig) archyApp(input string, status int, says string, args ...string) string {
	r.t.Helper()
	return r.archy(input, status, says, append([]string{"app"}, args...)...)
}

func (r *rig) archy(input string, status int, says string, args ...string) string {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), 2*time.Minute)
	defer cancel()
	template := r.Command(append(args, r.flags...)...)
	cmd := exec.CommandContext(ctx, template.Path, template.Args[1:]...)
	cmd.Dir, cmd.Env = template.Dir, template.Env
	cmd.Stdin = strings.NewReader(input)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), says) {
		r.t.Fatalf("%q ended with %v, want %d and %q:\n%s", args, cmd.ProcessState, status, says, output)
	}
	return string(output)
}

// writeManifest makes the app one that is pulled, with an id and some more lines under `app`.
func (r *rig) writeManifest(id, lines string) {
	const head = "app:\n  id: %s\n  name: Tide\n  version: 1.0.0\n  container: {image: 'docker.io/library/tide:2'}\n"
	r.Write("Work/tide/manifest.yml", fmt.Sprintf(head, id)+lines)
}
