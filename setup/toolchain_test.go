package setup_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

var realProfiles = flag.String("toolchains", "", "profiles to install from the network, joined by commas")

// serveNode gives the account the real mise, and pins node to a script on a loopback mirror.
// Setting the result tampers with that script.
func (a *account) serveNode() *atomic.Bool {
	tampered := new(atomic.Bool)
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		version := path.Base(path.Dir(r.URL.Path))
		name := "node-" + version + "-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
		script := "#!/bin/sh\ncase $1 in -v | --version) echo " + version + " ;; *) echo 42 ;; esac\n"
		archive := a.Archive(map[string]string{name + "/bin/node": script, name + "/bin/npm": script})
		switch path.Base(r.URL.Path) {
		case "index.json":
			const built = `"date":"2020-01-01","files":["linux-x64","linux-arm64"]`
			fmt.Fprintf(w, `[{"version":"v1.2.3",%s},{"version":"v1.0.0",%[1]s}]`, built)
		case "SHASUMS256.txt":
			fmt.Fprintf(w, "%x  %s.tar.gz\n", sha256.Sum256(archive), name)
		case name + ".tar.gz":
			if tampered.Load() {
				archive = append(archive, 0)
			}
			_, _ = w.Write(archive)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	a.t.Cleanup(mirror.Close)
	a.PrependPath(filepath.Dir(testrig.Mise(a.t)))
	for name, value := range map[string]string{
		"MISE_NODE_MIRROR_URL": mirror.URL + "/", "MISE_NODE_GPG_VERIFY": "0", "MISE_NODE_COMPILE": "0",
		"MISE_USE_VERSIONS_HOST": "0", "MISE_DISABLE_UPDATE_WARNING": "1",
	} {
		a.Setenv(name, value)
	}
	a.Pin("[[toolchain]]\nname = 'node'\ntitle = 'Node.js'\ntools = ['node@1.2.3']\n" +
		"file = 'main.js'\ncommands = [['node', 'main.js']]\n")
	return tampered
}

var node = wire.Answers{"profiles": "node"}

func TestAToolchainIsTheDefaultOnlyOnceItWorks(t *testing.T) {
	testrig.Slow(t)
	a := newAccount(t)
	tampered := a.serveNode()
	tampered.Store(true)
	a.runs("tools", nil, wire.StepDone, "")
	a.runs("toolchains", node, wire.StepFailed, "mise could not install Node.js")
	same(t, a.read(".config/mise/conf.d/archy-node.toml"), "")

	tampered.Store(false)
	a.Archy("dev", "setup", "node")
	same(t, a.shell("node --version"), "v1.2.3")
	a.Write("old/.nvmrc", "1.0.0\n")
	same(t, a.shell("cd old; mise install >&2; node --version"), "v1.0.0")
	a.Archy("dev", "setup", "node")
	same(t, a.shell("cd old; MISE_OFFLINE=1 node --version"), "v1.0.0")
}

func TestTheOwnersOwnToolchainIsCheckedAndLeftAlone(t *testing.T) {
	a := newAccount(t)
	a.serveNode()
	a.Write(".nvm/versions/node/v20.0.0/bin/node", "#!/bin/sh\necho broken")
	a.runs("toolchains", node, wire.StepFailed, "broken")
	a.Write(".nvm/versions/node/v20.0.0/bin/node", "#!/bin/sh\necho 42")
	a.runs("toolchains", node, wire.StepDone, "")

	a.must(os.RemoveAll(a.Dir + "/.nvm"))
	same(t, a.shell("mise use --global node@1.0.0 >&2; echo $?"), "0")
	a.runs("toolchains", node, wire.StepDone, "")
	same(t, a.read(".config/mise/conf.d/archy-node.toml"), "")
	same(t, a.shell("echo $(ls .local/share/mise/installs/node | grep -c 1.2.3)"), "0")
}

// TestRealToolchains needs the network and gigabytes, so it runs only with -toolchains.
func TestRealToolchains(t *testing.T) {
	for profile := range strings.FieldsFuncSeq(*realProfiles, func(r rune) bool { return r == ',' }) {
		t.Run(profile, func(t *testing.T) {
			a := newAccount(t)
			a.Setenv("PATH", filepath.Dir(testrig.Mise(t))+":/usr/bin:/bin")
			a.Setenv("SSL_CERT_FILE", os.Getenv("SSL_CERT_FILE"))
			a.runs("toolchains", wire.Answers{"profiles": profile}, wire.StepDone, "ran a small program")
			t.Log(profile, "takes", a.shell("du -sm .local/share/mise/installs | cut -f1"), "MB")
		})
	}
}
