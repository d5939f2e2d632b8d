package install

import (
	"archive/tar"
	"bytes"
	"strings"
	"testing"

	"archipelago-terminal/internal/testrig"
)

func TestInstallUninstallAndReinstallKeepTheData(t *testing.T) {
	r := newRig(t)
	r.Write(payload+"apps/lnd/manifest.yml", "lnd")
	r.Write(payload+"docker/other/Dockerfile", "")
	r.Write("Work/tide/.env", "SECRET=1")
	r.archyApp(password, 4, "/var/lib/archipelago/tide", "install", r.app)
	r.archyApp("wrong", 1, "not the dashboard's password", "install", r.app, "--yes")
	if r.read(payload+"apps/tide/manifest.yml") != "" {
		t.Fatal("it was staged without a yes and the password")
	}

	said := r.archyApp(password, 0, "Tide is ready", "install", r.app, "--yes")
	first := r.node.Params("package.install")
	if !strings.Contains(said, "pulling image, 40 %") || r.node.Calls("server.get-state") != 5 || !strings.Contains(first, `"dockerImage":"localhost/archipelago-tide:0.1.0-`) {
		t.Errorf("after %d looks and %s, it said:\n%s", r.node.Calls("server.get-state"), first, said)
	}
	for file, want := range map[string]string{
		"apps/tide/manifest.yml": "context: /opt/archipelago/docker/tide", "docker/tide/server/main.js": "createServer",
		"web-ui/assets/img/app-icons/tide.svg": "<svg", "apps/lnd/manifest.yml": "lnd", "web-ui/catalog.json": "signed",
	} {
		if got := r.read("opt/archipelago/" + file); !strings.Contains(got, want) {
			t.Errorf("%s holds %.80q, want %q", file, got, want)
		}
	}
	if r.read("opt/archipelago/docker/tide/.env") != "" {
		t.Error("a file that Git ignores was sent")
	}

	r.archyApp(password, 0, "data is kept", "uninstall", "tide")
	r.archyApp(password, 0, "is ready", "install", r.app, "--yes")
	r.Write("Work/tide/public/new.css", "")
	r.archyApp(password, 0, "keeping its data", "install", r.app, "--yes")
	if r.read("data/tide/data.json") != "rope" || r.node.Params("package.install") == first || r.node.Sessions() != 0 {
		t.Errorf("the data is %q, the changed source has %s, and %d sign-ins are left", r.read("data/tide/data.json"), first, r.node.Sessions())
	}
	r.archyApp(password, 4, "--yes", "uninstall", "tide", "--delete-data")
	r.archyApp(password, 0, "data is deleted", "uninstall", "tide", "--delete-data", "--yes")
	if r.read("data/tide/data.json") != "" {
		t.Error("the data was kept against the owner's word")
	}
}

func TestANodesOwnAppsAreNeverLost(t *testing.T) {
	r := newRig(t)
	r.node.Change(func(s *testrig.NodeState) {
		s.InstallEntries = []string{`{"state":"stopped","install-progress":{"message":"no room"}}`}
	})
	r.archyApp(password, 1, "no room", "install", r.app, "--yes")
	if r.read("opt/archipelago/apps/lnd/manifest.yml") != "lnd" || r.read("opt/archipelago/apps/tide/manifest.yml") == "" {
		t.Error("on a node with no payload folder, the apps were not kept side by side")
	}

	r.Write("opt/journal", "WARN skipping invalid /opt/archipelago/apps/tide/manifest.yml\n")
	if r.archyApp(password, 4, "skipped the manifest", "install", r.app, "--yes"); r.node.Calls("package.install") != 1 {
		t.Error("an id that the backend had not loaded was installed")
	}
	r.Write(payload+"apps/other/manifest.yml", "")
	r.Write(payload+"apps/tide/.archy-candidate", "")
	r.archyApp(password, 4, "would remove /opt/archipelago/apps/lnd", "install", r.app, "--yes")
	r.Write("opt/archipelago/apps/notes/manifest.yml", "")
	r.archyApp(password, 4, "another app with the id notes", "install", r.NewApp("notes", "plain"), "--yes")
	r.archyApp(password, 4, "not installed by archy", "uninstall", "notes")
	r.archyApp(password, 2, "node's own data", "uninstall", "secrets", "--delete-data", "--yes")
	r.Setenv("ARCHY_SESSION", "1")
	r.archyApp(password, 1, "agent in a session", "install", r.app, "--yes")
}

func TestABundleCannotReachOutOrRunInTheDashboard(t *testing.T) {
	for _, header := range []tar.Header{{Name: "../a"}, {Name: "/etc/a"}, {Name: "a", Typeflag: tar.TypeSymlink, Linkname: "/"}} {
		var bundle bytes.Buffer
		if err := tar.NewWriter(&bundle).WriteHeader(&header); err != nil {
			t.Fatal(err)
		} else if _, err := Prepare(bundle.Bytes()); err == nil || !strings.Contains(err.Error(), "not a plain file") {
			t.Errorf("%+v gave %v", header, err)
		}
	}
	for picture, want := range map[string]bool{`<svg><path d="M0 0"/></svg>`: true, `<svg><script>a</script></svg>`: false, `<svg onload="a"/>`: false, `<svg><foreignObject/></svg>`: false} {
		if inertSVG([]byte(picture)) != want {
			t.Errorf("%s is inert: want %v", picture, want)
		}
	}
}
