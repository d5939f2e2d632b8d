package sessions_test

import (
	"os/exec"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
)

// startHelperFrom starts the helper from a shell that has run a script first.
func (r *rig) startHelperFrom(script string) {
	r.Helper()
	starter := exec.Command("sh", "-c", script+`; exec "$0" helper status`, r.home.Program)
	starter.Env = r.home.Env()
	r.ok(starter.Run())
}

func (r *rig) addToProfile(name, text string) {
	r.write(r.path(name), read(r.path(name))+text+"\n")
}

// reported waits for a script to have written a file in the home, and returns that.
func (r *rig) reported(name string) string {
	r.Helper()
	r.becomes("the last line of "+name, func() any { return strings.HasSuffix(read(r.path(name)), "end\n") }, true)
	return read(r.path(name))
}

const describeLogin = `{ env; echo umask $(umask); echo charmap $(locale charmap); echo end; } >~/`

func TestShellsAndProgramsGetAFreshLoginAndNothingOfTheShellThatStartedTheHelper(t *testing.T) {
	r := newRig(t)
	r.addToProfile(".bash_profile", "export FROM_PROFILE=1; . ~/.bashrc")
	r.addToProfile(".bashrc", "[[ $- == *i* ]] || return\necho Welcome; export FROM_BASHRC='two\nlines'")
	r.startHelperFrom(`umask 077; export VIRTUAL_ENV=/srv/venv PATH=/srv/venv/bin:/srv/app/node_modules/.bin:$PATH ` +
		`DATABASE_URL=postgres://starter AWS_SECRET_ACCESS_KEY=starter GIT_AUTHOR_NAME=starter DISPLAY=:starter ` +
		`CODEX_HOME=$ARCHY_HOME/data/accounts/codex/starter LANG=xx_NZ.UTF-8 LC_TIME=xx_DK.UTF-8`)

	_, shell := r.shell()
	shell.Type(describeLogin + "shell\r")
	r.run(describeLogin + "program")
	for _, name := range []string{"shell", "program"} {
		got := r.reported(name)
		for _, leak := range []string{"starter", "/srv/", "xx_"} {
			if strings.Contains(got, leak) {
				t.Errorf("the %s got %q from the helper's starter:\n%s", name, leak, got)
			}
		}
		for _, want := range []string{"FROM_PROFILE=1", "FROM_BASHRC=two\nlines", "umask 0022", "charmap UTF-8"} {
			if !strings.Contains(got, want) {
				t.Errorf("the %s lacks %q:\n%s", name, want, got)
			}
		}
	}
}

func TestASignalThatTheHelpersStarterBlockedStillReachesASession(t *testing.T) {
	r := newRig(t)
	r.startHelperFrom(`exec env --block-signal=WINCH "$0" helper status`)
	r.create(wire.NewSession{Program: []string{"cp", "/proc/self/status", r.path("status")}})
	noneBlocked := func() any { return strings.Contains(read(r.path("status")), "SigBlk:\t0000000000000000") }
	r.becomes("whether no signal is blocked", noneBlocked, true)
}

func TestAProgramGetsTheProfileAsItIsNow(t *testing.T) {
	r := newRig(t)
	r.run("true")
	r.write(r.path("tools/greet"), describeLogin+"greeted\n") // With no first line that names its interpreter.
	r.addToProfile(".bash_profile", "umask 027; PATH=~/tools:$PATH; cd /")

	s := r.create(wire.NewSession{Program: []string{"greet"}})
	got := r.reported("greeted")
	for _, want := range []string{"umask 0027", "PWD=" + s.Workspace + "\n", "TERM=tmux-256color"} {
		if !strings.Contains(got, want) {
			t.Errorf("the program lacks %q:\n%s", want, got)
		}
	}
}

func TestAProfileThatHandsOverToAnotherShellStillLetsAProgramStart(t *testing.T) {
	r := newRig(t)
	r.addToProfile(".bash_profile", "export FROM_PROFILE=1; [[ $- == *i* ]] && exec sh")
	r.run(describeLogin + "program")
	if got := r.reported("program"); !strings.Contains(got, "FROM_PROFILE=1") {
		t.Errorf("the program lacks the profile:\n%s", got)
	}
}

func TestASessionGetsTheDesktopOfWhoeverAsked(t *testing.T) {
	r := newRig(t)
	r.startHelperFrom("export DISPLAY=:1 BROWSER=first")
	r.home.Setenv("DISPLAY", ":2")
	r.home.Setenv("BROWSER", "second")
	r.home.Archy("session", "new", "--", "sh", "-c", `echo "$DISPLAY $BROWSER end" >~/desktop`)
	r.equal("desktop", r.reported("desktop"), ":2 second end\n")
}

func TestProgramsFindSetupsToolchainsWithNoProfile(t *testing.T) {
	r := newRig(t)
	r.write(r.path(".local/share/mise/shims/shimmed"), "#!/bin/sh\necho shim\n")
	r.write(r.path(".nvm/versions/node/v22.1.0/bin/from-nvm"), "#!/bin/sh\necho nvm\n")
	r.run("{ shimmed; from-nvm; echo end; } >~/found")
	r.equal("found", r.reported("found"), "shim\nnvm\nend\n")
}
