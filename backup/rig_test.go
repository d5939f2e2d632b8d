package backup_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// The passphrase has what a shell, a trim or a CSV reader would spoil.
const passphrase = ` high & "dry", $é `

// rig is a home, and a place for a repository outside it.
type rig struct {
	*testrig.Home
	t    *testing.T
	repo string
}

func newRig(t *testing.T) *rig {
	testrig.Slow(t)
	testrig.Need(t, "restic")
	return &rig{Home: testrig.NewHome(t), t: t, repo: filepath.Join(t.TempDir(), "my backups")}
}

// try runs `archy backup args...` with a passphrase, which may be empty.
func (r *rig) try(passphrase string, args ...string) (stdout, stderr string, status int) {
	cmd := r.Command(append([]string{"backup"}, args...)...)
	cmd.Env = append(cmd.Env, "RESTIC_PASSWORD="+passphrase)
	var out, complaint strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &complaint
	_ = cmd.Run() // Its status is returned.
	return out.String(), complaint.String(), cmd.ProcessState.ExitCode()
}

func succeed[T any](r *rig, args ...string) (result T) {
	r.t.Helper()
	stdout, stderr, status := r.try(passphrase, append(args, "--json")...)
	if status != 0 {
		r.t.Fatalf("backup %q ended with %d: %s", args, status, stderr)
	}
	r.must(json.Unmarshal([]byte(stdout), &result))
	return result
}

func (r *rig) create(args ...string) wire.Snapshot {
	r.t.Helper()
	return succeed[wire.Snapshot](r, append([]string{"create", "--to", r.repo}, args...)...)
}

func (r *rig) restore(args ...string) wire.RestorePlan {
	r.t.Helper()
	return succeed[wire.RestorePlan](r, append([]string{"restore", "--from", r.repo}, args...)...)
}

func (r *rig) status() wire.Backup {
	r.t.Helper()
	return succeed[wire.Backup](r, "status")
}

func (r *rig) fails(passphrase string, wantStatus int, reason string, args ...string) string {
	r.t.Helper()
	stdout, stderr, status := r.try(passphrase, args...)
	if status != wantStatus || stdout != "" || !strings.Contains(stderr, reason) {
		r.t.Fatalf("backup %q ended with %d, want %d and %q:\n%s%s", args, status, wantStatus, reason, stdout, stderr)
	}
	return stderr
}

// restic runs the real program on a repository, as an owner without archy would.
func (r *rig) restic(repo string, args ...string) string {
	r.t.Helper()
	cmd := exec.Command("restic", append([]string{"--no-cache", "--no-lock", "--repo", repo}, args...)...)
	cmd.Env = append(r.Env(), "RESTIC_PASSWORD="+passphrase)
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("restic %q: %v\n%s", args, err, output)
	}
	return string(output)
}

func (r *rig) path(name string) string { return filepath.Join(r.Dir, name) }

// read returns a file of the home, or "absent".
func (r *rig) read(name string) string {
	r.t.Helper()
	text, err := os.ReadFile(r.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "absent"
	}
	r.must(err)
	return string(text)
}

// files describes each file and folder under one of the home's, but for Git's own.
func (r *rig) files(name string) map[string]string {
	r.t.Helper()
	found := map[string]string{}
	r.must(filepath.Walk(r.path(name), func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(path, r.Dir)
		switch {
		case info.Name() == ".git" && info.IsDir():
			return fs.SkipDir
		case info.Mode().IsRegular():
			found[name] = fmt.Sprint(info.Mode(), info.ModTime().UnixNano(), r.read(name))
		default:
			found[name] = info.Mode().String()
		}
		return nil
	}))
	return found
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) same(got, want any) {
	r.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Errorf("(-want +got):\n%s", diff)
	}
}
