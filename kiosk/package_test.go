package kiosk

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/test/testrig"
)

// unpack builds the package, with archy standing in for the window, and returns the folder that it unpacks to.
func unpack(t *testing.T) string {
	t.Helper()
	testrig.Need(t, filepath.Join(testrig.Root(), ".tools", "bin", "nfpm"))
	dir := t.TempDir()
	archy := testrig.Build(t, "./cmd/archy")
	run(t, "cp", archy, filepath.Join(dir, "archy"))
	run(t, "cp", archy, filepath.Join(dir, "archy-terminal"))
	// A small ngit stands in for the pinned tools, and is signed.
	home := testrig.NewHome(t)
	home.ServeDownload("ngit", "1.0")
	home.Archy("payload", "install", "ngit", "--root", filepath.Join(dir, "payload"))
	key := filepath.Join(dir, "key")
	run(t, testrig.Need(t, "minisign"), "-G", "-W", "-p", key+".pub", "-s", key)
	run(t, "env", "PAYLOAD="+filepath.Join(dir, "payload"), "PAYLOAD_KEY="+key, "debian/build", dir, dir, "1")

	packages, _ := filepath.Glob(filepath.Join(dir, "*.deb"))
	if len(packages) != 1 {
		t.Fatalf("the build made %q, want one package", packages)
	}
	root := filepath.Join(dir, "root")
	run(t, testrig.Need(t, "dpkg-deb"), "--raw-extract", packages[0], root)
	return root
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	if output, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Error(err)
	}
	return string(text)
}

func TestThePackageHoldsWhatItsPartsName(t *testing.T) {
	root := unpack(t)
	for _, file := range []string{
		unitFile, accounts.BusPolicy, "/etc/profile.d/archy-welcome.sh",
		"/usr/share/applications/archipelago.terminal.desktop",
		"/usr/share/icons/hicolor/256x256/apps/archipelago.terminal.png",
		"/usr/share/man/man1/archy-session-resume.1.gz", "/usr/share/man/man1/archy-terminal.1.gz",
		"/usr/share/bash-completion/completions/archy",
		"/usr/share/zsh/vendor-completions/_archy",
		"/usr/share/fish/vendor_completions.d/archy.fish",
	} {
		if read(t, root, file) == "" {
			t.Errorf("%s is empty", file)
		}
	}

	payload := root + "/usr/lib/archipelago-terminal/payload"
	run(t, root+"/usr/bin/archy", "payload", "verify", "--root", payload, "--key", filepath.Join(root, "..", "key.pub"))

	units := filepath.Join(root, filepath.Dir(unitFile))
	services := map[string]string{wire.BusName: accounts.Sessions, wire.OwnerBusName: accounts.Owner}
	for name, account := range services {
		activation := read(t, root, "/usr/share/dbus-1/system-services", name+".service")
		_, activated, _ := strings.Cut(activation, "SystemdService=")
		text := read(t, units, strings.TrimSpace(activated))
		if !strings.Contains(text, "BusName="+name+"\nUser="+account+"\n") {
			t.Errorf("%s activates a unit that does not serve it as %s:\n%s", name, account, text)
		}
	}

	files, _ := filepath.Glob(filepath.Join(units, "*.service"))
	for _, file := range files {
		for _, start := range regexp.MustCompile(`(?m)^ExecStart=(\S+)(.*)`).FindAllStringSubmatch(read(t, file), -1) {
			if info, err := os.Stat(root + start[1]); err != nil || info.Mode().Perm() != 0o755 {
				t.Errorf("%s starts %s, which the package has as %v (%v)", filepath.Base(file), start[1], info, err)
			}
		}
	}

	depends := read(t, root, "DEBIAN/control")
	forWindow := regexp.MustCompile(`run_packages=\((.*)\)`).FindStringSubmatch(read(t, "../scripts/install-tools"))
	needed := strings.Fields(forWindow[1])
	for _, tool := range catalog.Tools {
		needed = append(needed, tool.Package)
	}
	for _, name := range needed {
		if !regexp.MustCompile(`(?m)^Depends:.* ` + regexp.QuoteMeta(name) + `(,| |$)`).MatchString(depends) {
			t.Errorf("%s is needed, and the package does not depend on it", name)
		}
	}
}

func TestTheInstallScriptRefusesWhatIsNotThePackage(t *testing.T) {
	testrig.Need(t, "dpkg-deb")
	refusals := map[string]string{
		"absent.deb": "there is no file absent.deb",
		"guard.go":   "is not the archipelago-terminal package",
	}
	for argument, want := range refusals {
		output, err := exec.Command("debian/install", argument).CombinedOutput()
		if err == nil || !strings.Contains(string(output), want) {
			t.Errorf("installing %s printed %q (%v), want a failure with %q", argument, output, err, want)
		}
	}
}
