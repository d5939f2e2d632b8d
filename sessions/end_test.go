package sessions_test

import (
	"fmt"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

// escape leaves a grandchild with a session of its own, no parent and no environment, whose pid is in ~/name.
func escape(name string) string {
	return fmt.Sprintf(`(setsid nohup env -i sh -c 'echo $$ >"$0"; exec sleep 1000' ~/%s >/dev/null 2>&1 &)`, name)
}

func TestEndRemovesEscapedProcessesAndNothingElse(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		doomed, v := r.shell()
		other := r.run(escape("spared") + "; exec cat")
		v.Type("echo kept >notes; " + escape("escaped") + "\n")
		escaped, spared, shell := r.processIn("escaped"), r.processIn("spared"), r.process(*doomed.PID)
		defer r.kill(escaped) // Without an environment, the home's cleanup would miss them.
		defer r.kill(spared)

		r.refused(r.client.End(r.Context(), doomed.ID, "", false), wire.Busy)
		r.untouched(doomed)
		r.ok(r.client.End(r.Context(), doomed.ID, "", true))

		alive := []bool{escaped.Alive(), shell.Alive(), spared.Alive()}
		r.equal("escaped, shell and spared alive", alive, []bool{false, false, true})
		r.equal("state", r.get(doomed.ID).State, wire.Ended)
		r.equal("the session's file", read(r.path("Work/notes")), "kept\n")
		r.untouched(other)
	})
}

func TestEndSparesAHelperStartedInsideTheSession(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		doomed, v := r.shell()
		r.killHelper()
		v.Type("archy session new --name inner >/dev/null; " + escape("escaped") + "\n")
		escaped := r.processIn("escaped")
		defer r.kill(escaped)
		helper, inner := r.process(r.status().PID), r.get("inner")
		r.equal("the session that the helper came from", helper.Getenv("ARCHY_SESSION"), doomed.ID)
		innerViewer := r.attach(inner.ID, false)

		r.ok(r.client.End(r.Context(), doomed.ID, "", true))

		r.equal("escaped and helper alive", []bool{escaped.Alive(), helper.Alive()}, []bool{false, true})
		r.untouched(inner)
		innerViewer.Type("echo in $ARCHY_SESSION\n")
		innerViewer.See("in " + inner.ID)
	})
}

func TestASessionCanEndItself(t *testing.T) {
	r := newRig(t)
	s, v := r.shell()
	r.killHelper()
	v.Type("archy session end $ARCHY_SESSION --yes\n")
	r.closesAs(v, wire.SessionOver)
	r.equal("state", r.get(s.ID).State, wire.Ended)
}

func TestEndKillsWhatIgnoresSignals(t *testing.T) {
	r := newRig(t)
	s := r.run(`trap '' HUP TERM; echo $$ >~/stubborn; exec sleep 1000`)
	stubborn := r.processIn("stubborn")
	r.ok(r.client.End(r.Context(), s.ID, "", true))
	r.equal("alive", stubborn.Alive(), false)
}

func TestOnlyWorkMakesEndAsk(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s, v := r.shell()
		activity := func() any { now := r.get(s.ID); return []any{now.Command, now.Busy} }
		v.Type("sleep 1000\n")
		r.becomes("command and busy", activity, []any{"sleep", true})
		v.Type("\x1a") // A suspended job is unsaved work too.
		r.becomes("command and busy", activity, []any{"bash", true})
		v.Type("kill -9 %1\n")
		r.becomes("command and busy", activity, []any{"bash", false})
		r.ok(r.client.End(r.Context(), s.ID, "", false))
	})
}

func TestALateRepeatOfEndSparesTheReopenedSession(t *testing.T) {
	r := newRig(t)
	s := r.run("")
	r.ok(r.client.End(r.Context(), s.ID, "once", true))
	reopened, err := r.client.Reopen(r.Context(), s.ID, "")
	r.ok(err)
	r.ok(r.client.End(r.Context(), s.ID, "once", true))
	r.untouched(reopened)
}

func TestARebootInterruptsAndRerunsNothing(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		program := []string{"sh", "-c", "echo $$ >>~/runs; exec sleep 1000"}
		request := wire.NewSession{RequestID: "deploy", Program: program}
		s := r.create(request)
		r.processIn("runs")
		r.home.KillAll()
		r.home.Setenv(sessions.BootIDVariable, "another-boot")
		r.client = r.home.Client()

		after := r.create(request)
		got := []any{after.ID, after.State, after.PID, after.ExitCode}
		r.equal("id, state, pid and exit code", got, []any{s.ID, wire.Interrupted, (*int)(nil), (*int)(nil)})
		_, err := r.client.Capture(r.Context(), s.ID)
		r.refused(err, wire.Conflict)

		_, err = r.client.Reopen(r.Context(), s.ID, "")
		r.ok(err)
		v := r.attach(s.ID, false)
		v.Type("echo at $PWD\n")
		v.See("at " + s.Workspace)
		r.equal("runs", read(r.path("runs")), fmt.Sprintln(*s.PID))
	})
}

func TestThePidsOfAnotherBootAreLeftAlone(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s := r.run("exec sleep 1000")
		stranger := r.process(*s.PID)
		r.killHelper()
		r.home.Setenv(sessions.BootIDVariable, "another-boot")
		r.client = r.home.Client()
		r.equal("state", r.get(s.ID).State, wire.Interrupted)
		r.ok(r.client.End(r.Context(), s.ID, "", true))
		r.equal("alive", stranger.Alive(), true)
	})
}
