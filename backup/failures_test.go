package backup_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// killMidway starts a backup, kills restic or the helper while files are being read, and returns what the client says.
func (r *rig) killMidway(victim func(restic proc.Process) int) string {
	said := make(chan string)
	go func() {
		_, stderr, status := r.try("", "create")
		said <- fmt.Sprint(status, " ", stderr)
	}()
	var restic proc.Process
	testrig.Eventually(r.t, func() error {
		if job := r.status().Job; job.Stage != "Backing up" {
			return fmt.Errorf("the job is %+v", job)
		}
		return nil
	})
	for _, p := range r.Processes() {
		if strings.Contains(strings.Join(p.Args(), " "), strings.TrimSpace(passphrase)) {
			r.t.Errorf("the passphrase is on the command line of %s", p.Name)
		}
		if p.Name == "restic" {
			restic = p
		}
	}
	r.fails("", 4, "already running", "create")
	if restic.PID == 0 {
		r.t.Fatal("restic is not running")
	}
	r.must(syscall.Kill(victim(restic), syscall.SIGKILL))
	testrig.Eventually(r.t, func() error {
		// Until init has reaped it, restic takes it for alive, and its lock for one that is in use.
		if syscall.Kill(restic.PID, 0) == nil {
			return errors.New("restic is still running")
		}
		return nil
	})
	return <-said
}

// backdate moves some times of the daily backup into the past, while no helper runs.
func (r *rig) backdate(fields string) {
	r.Archy("helper", "stop")
	file := r.ArchyHome + "/state/backup/state.json"
	text, err := os.ReadFile(file)
	r.must(err)
	past := regexp.MustCompile(`"(`+fields+`)":"\d+`).ReplaceAll(text, []byte(`"$1":"2020`))
	r.must(os.WriteFile(file, past, 0o600))
}

func TestFailuresAreExplainedAndLeaveEarlierBackupsGood(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Write("Work/notes", "one")
	first := r.create()

	r.fails("wrong", 1, "not the passphrase", "create", "--to", r.repo)
	r.must(os.Rename(r.repo, r.repo+" unplugged"))
	r.fails("", 3, "is missing", "create")
	r.fails("", 3, "There is no backup at", "restore", "--yes")
	if welcome := r.Archy("welcome"); !strings.Contains(welcome, "The last backup failed") {
		t.Errorf("a login is told:\n%s", welcome)
	}
	r.must(os.Rename(r.repo+" unplugged", r.repo))

	// A sparse file takes minutes to read, and no room.
	r.Write("Work/large", "")
	r.must(os.Truncate(r.path("Work/large"), 1<<40))
	r.same(r.killMidway(func(restic proc.Process) int { return restic.PID }),
		"1 archy: restic was killed before it finished. Earlier backups are unharmed; try again.\n")
	r.same(r.killMidway(func(restic proc.Process) int { return restic.Parent }),
		"1 archy: The backup was interrupted before it finished. Earlier backups are unharmed; try again.\n")
	r.must(os.Remove(r.path("Work/large")))
	status := r.status()
	if !strings.Contains(status.Problem, "interrupted") || !status.LastGood.Equal(first.Time) ||
		time.Until(*status.Next) > time.Hour {
		t.Errorf("after the failures the status is %+v", status)
	}

	// The daily backup mends it all by itself, and thins out past the locks that the kills left.
	r.backdate("next|thinned")
	testrig.Eventually(t, func() error {
		status = r.status()
		if status.Job.Running || !status.LastGood.After(first.Time) {
			return fmt.Errorf("the status is %+v", status)
		}
		return nil
	})
	if status.Problem != "" || strings.Contains(status.Warning, "could not be removed") {
		t.Errorf("after a good backup the status is %+v", status)
	}
	listed := succeed[[]wire.Snapshot](r, "list")
	r.same([]string{listed[0].ID, listed[1].ID}, []string{status.Job.Snapshot.ID, first.ID})
	r.restic(r.repo, "check", "--read-data")

	r.Archy("backup", "off")
	holders, _ := exec.Command("grep", "--recursive", "--files-with-matches", "high .* .\\?\"dry",
		r.ArchyHome, r.Dir).Output()
	r.same(string(holders), "")
}

func TestAFullDestinationKeepsWhatItHas(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	outside := r.StartOnSmallDisk(filepath.Dir(r.repo), 2<<20) + "/" + filepath.Base(r.repo)
	r.Write("Work/notes", "one")
	r.Write("Work/closed", "two")
	r.must(os.Chmod(r.path("Work/closed"), 0))
	r.fails(passphrase, 1, "without 1 file that could not be read: ~/Work/closed", "create", "--to", r.repo)

	noise := make([]byte, 4<<20)
	rand.Read(noise)
	r.Write("Work/noise", string(noise))
	r.fails("", 1, "is full", "create")
	r.must(os.Remove(r.path("Work/notes")))
	r.restore("--workspace", "Work", "--yes")
	r.same(r.read("Work/notes"), "one")
	r.restic(outside, "check")
}

func TestBadRequestsAreRefused(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.same(succeed[[]wire.Snapshot](r, "list"), []wire.Snapshot{})
	r.fails(passphrase, 3, "No backup is set up", "create")
	r.fails("", 2, "needs the backup's passphrase", "create", "--to", r.repo)
	for _, destination := range []string{
		"s3:bucket", "sftp:-oPort=1:x", "sftp:a b@localhost:x", "sftp:localhost", "/a\nb",
	} {
		r.fails(passphrase, 2, "is not a destination", "create", "--to", destination)
	}
	r.fails(passphrase, 2, "erased with the home", "create", "--to", "~")
	r.fails(passphrase, 3, "does not exist", "create", "--to", r.repo+"/unmounted/disk")
	r.Write(r.repo+"/photo.jpg", "")
	r.fails(passphrase, 4, "holds other files", "create", "--to", r.repo)
	r.fails(passphrase, 2, "not a backup's id", "restore", "--from", r.repo, "--snapshot=--help")
	r.same(r.status().Destination, "")
}

// serveSFTP hands each connection to a real sshd of its own, which trusts the keys in dir/authorized.
func (r *rig) serveSFTP(dir string) net.Listener {
	sshd := testrig.Need(r.t, "/usr/sbin/sshd")
	r.must(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", dir+"/host").Run())
	r.Write(dir+"/config", fmt.Sprintf(
		"HostKey %s/host\nAuthorizedKeysFile %[1]s/authorized\nStrictModes no\nSubsystem sftp internal-sftp\n", dir))
	_ = os.Mkdir("/run/sshd", 0o755) // Only root's server needs it.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	r.t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			socket, _ := conn.(*net.TCPConn).File()
			conn.Close()
			server := exec.Command(sshd, "-i", "-q", "-f", dir+"/config")
			server.Stdin, server.Stdout = socket, socket
			go func() {
				defer socket.Close()
				_ = server.Run() // The client reports a failure.
			}()
		}
	}()
	return listener
}

func TestAnSFTPServerTakesTheBackupOnceItTrustsOurKey(t *testing.T) {
	t.Parallel()
	r, server := newRig(t), t.TempDir()
	listener := r.serveSFTP(server)
	me, err := user.Current()
	r.must(err)
	r.repo = fmt.Sprintf("sftp://%s@%s/%s/repo", me.Username, listener.Addr(), server)
	r.Write("Work/notes", "one")
	refusal := r.fails(passphrase, 1, "authorized_keys", "create", "--to", r.repo)
	r.Write(server+"/authorized", refusal[strings.Index(refusal, "ssh-ed25519"):])
	made := r.create()
	r.same(r.restic(server+"/repo", "dump", made.ID, r.path("Work/notes")), "one")

	r.must(os.Remove(server + "/host"))
	r.must(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", server+"/host").Run())
	r.fails("", 1, "another SSH host key", "create")
	listener.Close()
	r.fails("", 1, "Connection refused", "create")
}
