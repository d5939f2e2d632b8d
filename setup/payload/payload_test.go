package payload_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"archipelago-terminal/test/testrig"
)

func TestVersionsAreKeptRestoredAndVerified(t *testing.T) {
	home, root, shipped := testrig.NewHome(t), t.TempDir(), t.TempDir()
	says := func(want string) {
		t.Helper()
		got, err := exec.Command(filepath.Join(root, "ngit", "current", "bin", "ngit")).Output()
		if string(got) != "ngit "+want+"\n" {
			t.Fatalf("ngit says %q (%v), want %s", got, err, want)
		}
	}
	upgrade := func(version string) {
		home.ServeDownload("ngit", version)
		home.Archy("payload", "install", "ngit", "--root", shipped)
		home.Archy("payload", "adopt", shipped, "--root", root)
	}
	refuses := func(reason string, args ...string) {
		t.Helper()
		output, err := home.Command(append([]string{"payload", "--root", root}, args...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(output), reason) {
			t.Errorf("%q printed %q (%v), want a failure with %q", args, output, err, reason)
		}
	}
	upgrade("1")
	refuses("no previous version", "restore", "ngit")
	inUse := filepath.Join(root, "ngit", "1", "bin", "sleep")
	if err := exec.Command("cp", testrig.Need(t, "sleep"), inUse).Run(); err != nil {
		t.Fatal(err)
	}
	testrig.Start(t, exec.Command(inUse, "600"), syscall.SIGKILL)
	refuses("sleep differs from its manifest", "verify")

	upgrade("2")
	upgrade("3")
	upgrade("4")
	for version, kept := range map[string]bool{"1": true, "2": false, "3": true} {
		if _, err := os.Stat(filepath.Join(root, "ngit", version)); (err == nil) != kept {
			t.Errorf("version %s: %v, want kept=%v", version, err, kept)
		}
	}
	home.Archy("payload", "restore", "ngit", "--root", root)
	upgrade("4")
	says("3")
	upgrade("5")
	says("5")

	key, manifest := filepath.Join(t.TempDir(), "key"), filepath.Join(root, "ngit", "5", "manifest.json")
	minisign := func(args ...string) {
		if output, err := exec.Command(testrig.Need(t, "minisign"), args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	minisign("-G", "-W", "-p", key+".pub", "-s", key)
	refuses("not signed", "verify", "--key", key+".pub")
	minisign("-S", "-s", key, "-m", manifest)
	home.Archy("payload", "verify", "--root", root, "--key", key+".pub")
	home.Write(manifest, `{"files":{}}`)
	refuses("not signed", "verify", "--key", key+".pub")
}
