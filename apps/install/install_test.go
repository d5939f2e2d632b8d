package install

import (
	"archive/tar"
	"bytes"
	"os"
	"strings"
	"testing"

	"archipelago-terminal/test/testrig"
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
	const image = `"dockerImage":"localhost/archipelago-tide:0.1.0-`
	if !strings.Contains(said, "pulling image, 40 %") || !strings.Contains(first, image) {
		t.Errorf("after %s, it said:\n%s", first, said)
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
	old := r.node.Image("tide")
	said = r.archyApp(password, 0, "is ready", "install", r.app, "--yes")
	if running := r.node.Image("tide"); running == old || !strings.Contains(said, "The node runs "+running) {
		t.Errorf("the node ran %s, and now runs %s. The install said:\n%s", old, running, said)
	}
	if r.read(tideData) != "rope" || r.node.Params("package.install") == first || r.node.Sessions() != 0 {
		t.Errorf(
			"the data is %q, the changed source has %s, and %d sign-ins are left",
			r.read(tideData),
			first,
			r.node.Sessions(),
		)
	}
	r.archyApp(password, 4, "--yes", "uninstall", "tide", "--delete-data")
	r.archyApp(password, 0, "data is deleted", "uninstall", "tide", "--delete-data", "--yes")
	if r.read(tideData) != "" {
		t.Error("the data was kept against the owner's word")
	}
}

func TestANodesOwnAppsAreNeverLost(t *testing.T) {
	r := newRig(t)
	r.node.Change(func(s *testrig.NodeState) {
		s.InstallEntries = []string{`{"state":"stopped","install-progress":{"message":"no room"}}`}
	})
	r.archyApp(password, 1, "no room", "install", r.app, "--yes")
	const apps = "opt/archipelago/apps"
	if r.read(apps+"/lnd/manifest.yml") != "lnd" || r.read(apps+"/tide/manifest.yml") == "" {
		t.Error("on a node with no payload folder, the apps were not kept side by side")
	}

	r.Write("opt/journal", "WARN skipping invalid /opt/archipelago/apps/tide/manifest.yml\n")
	r.archyApp(password, 4, "skipped the manifest", "install", r.app, "--yes")
	if r.node.Calls("package.install") != 1 {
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
	headers := []tar.Header{{Name: "../a"}, {Name: "/etc/a"}, {Name: "a", Typeflag: tar.TypeSymlink, Linkname: "/"}}
	for _, header := range headers {
		var bundle bytes.Buffer
		if err := tar.NewWriter(&bundle).WriteHeader(&header); err != nil {
			t.Fatal(err)
		} else if _, err := Prepare(bundle.Bytes()); err == nil || !strings.Contains(err.Error(), "not a plain file") {
			t.Errorf("%+v gave %v", header, err)
		}
	}
	for picture, want := range map[string]bool{
		`<svg><path d="M0 0"/></svg>`:   true,
		`<svg><script>a</script></svg>`: false,
		`<svg onload="a"/>`:             false,
		`<svg><foreignObject/></svg>`:   false,
	} {
		if inertSVG([]byte(picture)) != want {
			t.Errorf("%s is inert: want %v", picture, want)
		}
	}
}

func TestTheOldTileGoesAndTheHomeStays(t *testing.T) {
	const work = "var/lib/archipelago/terminal/Work/notes"
	const staged = "opt/archipelago/apps/archy-terminal/.archy-candidate"
	r := newRig(t)
	r.Write(work, "unsaved")
	addOldTile := func() {
		r.node.AddContainer("archy-terminal", "localhost/archipelago-archy-terminal:1.0.0")
		r.Write(staged, "")
	}
	wantGone := func(after string) {
		t.Helper()
		_, err := os.Stat(r.path(staged))
		if r.node.Image("archy-terminal") != "" || err == nil || r.read(work) != "unsaved" {
			t.Errorf("after %s the old tile runs %q, its files give %v, and the home holds %q",
				after, r.node.Image("archy-terminal"), err, r.read(work))
		}
	}

	addOldTile()
	r.archyApp(password, 2, "node's own data", "uninstall", "archy-terminal", "--delete-data", "--yes")
	r.archyApp(password, 2, "node's own data", "uninstall", "terminal")
	r.archyApp(password, 0, "data is kept", "uninstall", "archy-terminal")
	wantGone("uninstalling it")

	addOldTile()
	r.archy(password, 0, "Terminal is ready", "web", "tile", "--yes")
	r.archyApp(password, 0, "data is deleted", "uninstall", "terminal-tile", "--delete-data", "--yes")
	wantGone("installing the new one and deleting its data")
}

func TestAnAppIsFollowedUnderTheIDThatTheNodeLists(t *testing.T) {
	r := newRig(t)
	const health = "  health_check: {type: cmd, endpoint: 'true'}\n"
	r.writeManifest("archy-tide", health)
	r.archyApp(password, 0, "is ready", "install", r.app, "--yes")
	r.writeManifest("tide", health)
	r.archyApp(password, 4, "another app with the id archy-tide", "install", r.app, "--yes")
	r.archyApp(password, 0, "data is deleted", "uninstall", "archy-tide", "--delete-data", "--yes")
	if r.node.Image("archy-tide") != "" || r.read(tideData) != "rope" {
		t.Errorf("the app runs %q, and another app's data is %q", r.node.Image("archy-tide"), r.read(tideData))
	}
}

func TestAFailedUninstallIsReportedAtOnce(t *testing.T) {
	r := newRig(t)
	r.node.AddContainer("tide", "localhost/tide:old")
	r.node.Change(func(s *testrig.NodeState) { s.FailUninstall = true })
	r.archyApp(password, 1, "could not remove tide", "install", r.app, "--yes")
	r.archyApp(password, 1, "could not remove tide", "uninstall", "tide")
	if r.node.Calls("package.install") != 0 {
		t.Error("it was installed over the old container, which does nothing")
	}
}

func TestAnotherImageIsNoSuccess(t *testing.T) {
	r := newRig(t)
	r.node.Change(func(s *testrig.NodeState) { s.OtherImage = "docker.io/library/tide:0.0.9" })
	r.archyApp(password, 1, `runs the image tagged "0.0.9"`, "install", r.app, "--yes")
}
