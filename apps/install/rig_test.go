package install

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"archipelago-terminal/internal/loopback"
	"archipelago-terminal/internal/testrig"
)

const (
	password = "harbour lights"
	payload  = "opt/archipelago/web-ui/archipelago-runtime/"
)

// Each login is root in a namespace whose /opt is the test's own.
const login = `#!/bin/sh
exec unshare --map-root-user --mount sh -ec 'mount --bind "$0/opt" /opt; PATH=$0/bin:$PATH; exec sh -c "$SSH_ORIGINAL_COMMAND"' %q
`

// The backend's start, which empties each folder that the payload has, and refills it.
const systemctl = `#!/bin/sh
[ "$1" = restart ] || exit 0
cd /opt/archipelago
for folder in apps docker; do
  if [ -d web-ui/archipelago-runtime/$folder ]; then rm -rf $folder; cp -a web-ui/archipelago-runtime/$folder $folder; fi
done
`

// rig is an app in a home that is also the node's disk, a real SSH server and the mock backend.
type rig struct {
	*testrig.Home
	t     *testing.T
	node  *testrig.Node
	app   string
	flags []string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{Home: testrig.NewHome(t), t: t}
	r.app = r.NewApp("tide", "plain")
	r.node = r.NewNode(testrig.NodeState{Password: password, DeleteData: func(id string) { os.RemoveAll(r.path("data/" + id)) }})
	for name, text := range map[string]string{
		"login": fmt.Sprintf(login, r.Dir), "bin/systemctl": systemctl, "bin/journalctl": "#!/bin/sh\ncat /opt/journal\n", "opt/journal": "",
		"opt/archipelago/apps/lnd/manifest.yml": "lnd", "opt/archipelago/web-ui/catalog.json": "signed", "data/tide/data.json": "rope",
	} {
		r.Write(name, text)
	}
	port, _ := loopback.FreePort(0)
	me, _ := user.Current()
	if err := exec.Command(testrig.Need(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", r.path("key")).Run(); err != nil {
		t.Fatal(err)
	}
	r.Write("sshd_config", fmt.Sprintf("ListenAddress 127.0.0.1:%d\nHostKey %s\nAuthorizedKeysFile %[2]s.pub\nStrictModes no\nPidFile none\nForceCommand %s\n", port, r.path("key"), r.path("login")))
	r.Write("ssh_config", fmt.Sprintf("IdentityFile %s\nIdentityAgent none\nUserKnownHostsFile %s\nStrictHostKeyChecking accept-new\n", r.path("key"), r.path("known_hosts")))
	_ = os.Mkdir("/run/sshd", 0o755) // Only root's server needs it.
	testrig.Start(t, exec.Command(testrig.Need(t, "/usr/sbin/sshd"), "-D", "-q", "-f", r.path("sshd_config")), syscall.SIGTERM)
	testrig.Eventually(t, func() error {
		return exec.Command("ssh", "-F", r.path("ssh_config"), "-p", fmt.Sprint(port), "127.0.0.1", "true").Run()
	})
	backend, _ := url.Parse(r.node.URL)
	r.flags = []string{"--node", fmt.Sprintf("%s@127.0.0.1:%d", me.Username, port), "--ssh-config", r.path("ssh_config"), "--backend-port", backend.Port()}
	return r
}

func (r *rig) path(name string) string { return filepath.Join(r.Dir, name) }

func (r *rig) read(name string) string {
	text, _ := os.ReadFile(r.path(name))
	return string(text)
}

// archyApp runs `archy app args...` at the node, and checks its exit status and that it says something.
func (r *rig) archyApp(input string, status int, says string, args ...string) string {
	r.t.Helper()
	cmd := r.Command(append(append([]string{"app"}, args...), r.flags...)...)
	cmd.Stdin = strings.NewReader(input)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), says) {
		r.t.Fatalf("%q ended with %v, want %d and %q:\n%s", args, cmd.ProcessState, status, says, output)
	}
	return string(output)
}
