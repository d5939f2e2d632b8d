package sandbox_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/runs/sandbox"
	"archipelago-terminal/test/testrig"
)

// rig is an account with a repository, and a worktree of it.
type rig struct {
	t      *testing.T
	home   string
	policy sandbox.Policy
}

func newRig(t *testing.T, setup string) *rig {
	testrig.Need(t, "bwrap")
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "MISE_CONFIG_DIR", "npm_config_userconfig"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", "/usr/bin:/bin")
	r := &rig{t: t, home: home}
	r.policy = sandbox.Policy{Worktree: home + "/worktree", Repository: home + "/project/.git", Cache: t.TempDir()}
	r.outside(`git config --global user.name Owner; git config --global user.email owner@example.org
git config --global protocol.file.allow always
git init -q project; cd project; echo one >file; git add .; git commit -qm one; git worktree add -q ../worktree; cd
` + setup)
	return r
}

func (r *rig) outside(script string) string {
	r.t.Helper()
	cmd := child.Command(r.t.Context(), "/bin/sh", "-ec", script)
	cmd.Dir = r.home
	output, err := child.Output(cmd)
	if err != nil {
		r.t.Fatal(err)
	}
	return output
}

func (r *rig) want(script, want string) {
	r.t.Helper()
	box, err := sandbox.New(r.policy)
	if err != nil {
		r.t.Fatal(err)
	}
	var output, complaints strings.Builder
	cmd := child.Command(r.t.Context(), "/bin/sh", "-c", script)
	cmd.Dir, cmd.Env = r.policy.Worktree, r.policy.Environment(os.Environ())
	cmd.Stdout, cmd.Stderr = &output, &complaints
	if err := box.Run(cmd); strings.TrimSpace(output.String()) != want {
		r.t.Errorf("%s\ngot %q, want %q (%v)\n%s", script, &output, want, err, &complaints)
	}
}

func TestGitWorksButNothingThatItObeysCanBeChanged(t *testing.T) {
	r := newRig(t, `git init -q library; git -C library commit -qm one --allow-empty
cd worktree; git submodule -q add ~/library vendor/library; git submodule -q add ~/library absent; git commit -qm two
git submodule -q deinit absent`)
	r.want(`echo two >file; git status --porcelain; git log --format=%s`, "M file\ntwo\none")
	for _, change := range []string{
		"echo x >.git", "mv .git old", "git config core.pager x", "touch ~/project/.git/hooks/post-merge",
		"git commit -am x",
		"echo x >vendor/library/.git", "mv vendor/library old", "mv vendor old", "mkdir absent/.git",
		"umount .git", "mount -o remount,rw ~/project/.git", "touch /usr/planted",
	} {
		r.want("("+change+") || echo refused", "refused")
	}
}

func TestToolchainsAreShownWithoutWhatLiesBesideThem(t *testing.T) {
	r := newRig(t, `program() { mkdir -p "${1%/*}"; printf '#!/bin/sh\n%s\n' "$2" >"$1"; chmod +x "$1"; }
program .cargo/bin/one 'echo one'; echo planted >.cargo/credentials.toml
program sdk/go/bin/two 'cat ~/sdk/go/VERSION'; mkdir -p sdk/go/pkg/tool; echo two >sdk/go/VERSION
program apps/three/1.0/bin/three 'cat ~/apps/three/1.0/lib/word'
mkdir apps/three/1.0/lib; echo three >apps/three/1.0/lib/word
ln -s 1.0 apps/three/current; mkdir -p .local/bin .local/share
ln -s ../../apps/three/current/bin/three .local/bin/three
echo planted >.local/share/notes; ln -s ~ .local/bin/home
program project/bin/four 'echo four'; mkdir project/lib; echo planted >project/lib/source; echo planted >notes`)
	const path = "~:~/.cargo/bin:~/sdk/go/bin:~/.local/bin:~/project/bin:.:/usr/bin:/bin"
	t.Setenv("PATH", strings.ReplaceAll(path, "~", r.home))
	r.want("one; two; three; four; grep -rl planted ~; touch ~/.cargo/bin/new && echo written", "one\ntwo\nthree\nfour")
}

func TestSettingsAndVariablesComeWithoutCredentials(t *testing.T) {
	r := newRig(t, `printf 'registry=https://mirror.example.org/\r\n' >.npmrc
printf '//mirror.example.org/:_authToken=planted\r\n' >>.npmrc
cd project; git remote add origin https://planted@example.org/a; git remote add backup git@example.org:a
git config http.extraheader 'Authorization: planted'
git config url.https://me:planted@example.org/.insteadOf https://example.org/`)
	for name, value := range map[string]string{
		"GOFLAGS": "-mod=mod", "GOPROXY": "https://me:planted@example.org", "CARGO_REGISTRY_TOKEN": "planted",
		"NODE_AUTH_TOKEN": "planted", "GOOGLE_API_KEY": "planted", "SSH_AUTH_SOCK": "planted", "DATABASE_URL": "wanted",
	} {
		t.Setenv(name, value)
	}
	r.policy.Variables = []string{"DATABASE_URL"}
	r.want(`{ env; cat ~/.npmrc; git config --list; } | grep planted; tr -d '\r' <~/.npmrc; git remote get-url backup
echo $GOFLAGS $DATABASE_URL`, "registry=https://mirror.example.org/\ngit@example.org:a\n-mod=mod wanted")

	r.policy.Readable = []string{r.home + "/.npmrc"}
	r.want("grep -c planted ~/.npmrc", "1")
}

func TestOnlyTheCacheAndWhatTheOwnerNamesOutlastAProgram(t *testing.T) {
	r := newRig(t, "mkdir -p shared/hidden; echo planted >shared/hidden/key")
	r.policy.Writable, r.policy.Hidden = []string{r.home + "/shared"}, []string{r.home + "/shared/hidden"}
	const files = "$XDG_CACHE_HOME/a ~/shared/b ~/c /tmp/d $TMPDIR/e"
	r.want("touch "+files+" && echo written; cat ~/shared/hidden/key", "written")
	r.want("ls "+files+" | sed 's,.*/,,' | sort", "a\nb")
}

func TestALinkThatAnAgentLeftIsNotFollowed(t *testing.T) {
	r := newRig(t, "mkdir .ssh worktree/.run; ln -s ~/.ssh worktree/.run/review")
	r.policy.Output = ".run/review"
	if _, err := sandbox.New(r.policy); err == nil || !strings.Contains(err.Error(), "symbolic link") {
		t.Errorf("got %v", err)
	}
}

func TestAHomeBehindALinkWorks(t *testing.T) {
	r := newRig(t, "echo planted >key; echo fund=false >.npmrc")
	linked := filepath.Join(t.TempDir(), "home")
	if err := os.Symlink(r.home, linked); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", linked)
	r.policy.Worktree, r.policy.Repository = linked+"/worktree", linked+"/project/.git"
	r.want("git log --format=%s; cat ~/key ~/.npmrc", "one\nfund=false")
}

func TestASandboxThatFailsIsToldFromAProgramThatFails(t *testing.T) {
	r := newRig(t, "")
	if err := sandbox.Probe(t.Context()); err != nil {
		t.Fatal(err)
	}
	box, err := sandbox.New(r.policy)
	if err != nil {
		t.Fatal(err)
	}
	for dir, started := range map[string]bool{r.policy.Worktree: true, r.home + "/missing": false} {
		cmd := child.Command(t.Context(), "false")
		cmd.Dir = dir
		if err := box.Run(cmd); err == nil || errors.Is(err, sandbox.ErrNotStarted) == started {
			t.Errorf("in %s: got %v", dir, err)
		}
	}
}

func TestProjectsAmongTheSystemsFilesAreHidden(t *testing.T) {
	r := newRig(t, `put() { mkdir -p "${1%/*}"; echo "$2" >"$1"; chmod +x "$1"; }
for project in opt/shop opt/site opt/tool/plugins/mine usr/src/blog usr/local/wiki usr/share/nginx/html usr/.git; do
  put $project/notes planted
done
for checkout in opt/site opt/tool/plugins/mine usr/local/wiki usr/share/nginx/html; do git init -q $checkout; done
put usr/share/word one
put opt/tool/two 'cat ~/opt/tool/data/word'; put opt/tool/data/word two; mkdir usr/bin; ln -s ~/opt/tool/two usr/bin
put opt/site/bin/three 'echo three'
put opt/sdk/1.0/bin/four 'cat ~/opt/sdk/word'; put opt/sdk/word four`)
	sandbox.AddSystem(t, r.home)
	t.Setenv("PATH", strings.ReplaceAll("~/usr/bin:~/opt/site/bin:~/opt/sdk/1.0/bin:/usr/bin:/bin", "~", r.home))
	r.want("cat ~/usr/share/word; two; three; four; grep -rl planted ~", "one\ntwo\nthree\nfour")

	r.policy.Readable = []string{r.home + "/opt/shop", r.home + "/usr/src/blog", r.home + "/usr/local/wiki"}
	r.want("grep -rl planted ~ | wc -l", "3")
}
