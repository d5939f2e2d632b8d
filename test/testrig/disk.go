package testrig

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
)

// onSmallDisk mounts a disk over a folder, which keeps its files, and becomes the helper. The
// helper gets no capability, so file modes apply to it even where the tests run as root.
const onSmallDisk = `cd "$1"; mount -t tmpfs -o "size=$2" none "$1"; cp -a . "$1"; cd /
exec setpriv --inh-caps=-all --ambient-caps=-all --bounding-set=-all "$3" helper`

// StartOnSmallDisk starts the helper where a folder is a disk of so many bytes. Only the helper
// and what it starts see that disk; the test reaches it by the path that is returned.
func (h *Home) StartOnSmallDisk(dir string, size int) string {
	h.t.Helper()
	unshare := []string{"--user", "--map-current-user", "--keep-caps", "--mount"}
	probe := exec.Command(Need(h.t, "unshare"), append(unshare, "mount", "-t", "tmpfs", "none", dir)...)
	if err := probe.Run(); err != nil && os.Getenv("CI") == "" {
		h.t.Skipf("user namespaces cannot mount here: %v", err)
	}
	helper := exec.Command("unshare",
		append(unshare, "sh", "-ec", onSmallDisk, "sh", dir, strconv.Itoa(size), h.Program)...)
	helper.Env, helper.Stderr = h.Env(), os.Stderr
	if err := helper.Start(); err != nil {
		h.t.Fatal(err)
	}
	go func() { _ = helper.Wait() }() // The home's cleanup kills it.
	client := h.Client()
	Eventually(h.t, func() error {
		if !client.Running(h.t.Context()) {
			return fmt.Errorf("no helper runs on the small disk at %s", dir)
		}
		return nil
	})
	return fmt.Sprintf("/proc/%d/root%s", helper.Process.Pid, dir)
}
