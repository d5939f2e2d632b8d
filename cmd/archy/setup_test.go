package main

import (
	"testing"

	"archipelago-terminal/internal/platform/machine"
	"archipelago-terminal/test/testrig"
)

func TestTheConsoleFormEndsWithCodexAnswering(t *testing.T) {
	home := homeWith(t)
	model := home.InstallCodex()
	l := logIn(t, home)
	const enter, down = "\r", "\x1b[B"
	// answer waits for each text in turn, and types what follows it.
	answer := func(pairs ...string) {
		t.Helper()
		for i := 0; i < len(pairs); i += 2 {
			l.See(pairs[i])
			l.Type(pairs[i+1])
		}
	}
	const decide = "Skip this step"
	l.Type("archy setup\n")
	answer("> Keyboard", enter, "> English (US)", down+enter, decide, enter, "Network and access", "", decide, enter)
	if len(machine.Addresses()) == 0 {
		answer("no network address", "", decide, "n")
	}
	answer("Keep these", enter, "> ~/Work", enter, decide, enter)
	answer("Your name", "Owner"+enter, "Email", "o@example.org"+enter, decide, enter)
	answer("> nano", enter, decide, enter, "> Leave it out", enter, decide, enter)
	answer("Scala", enter, decide, enter)
	answer("With an API key", down+down+enter, "┃ API key", "sk-fake-console"+enter, decide, enter)
	answer("Use the hooks?", enter, decide, enter)
	answer("Give agents the skills?", enter, decide, enter)
	answer("Something else", down+down+down+enter, "What should it do?", "-is the tide in?"+enter, decide, enter)
	l.See(testrig.ModelAnswer)
	if err := model.Heard("Bearer sk-fake-console", "-is the tide in?"); err != nil {
		t.Error(err)
	}
}

func TestASessionChangesTheSystemOnlyWhileAllowed(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	node := home.NewNode(testrig.NodeState{Password: "harbour light", TOTP: "123456"})
	home.Archy("session", "new", "--name", "work", "--", "sh", "-c", `echo inside "$0"; exec bash -l`, "work")
	session, operator := logIn(t, home), logIn(t, home)
	session.resume("work", "work")
	inSession := func(command, want string) {
		t.Helper()
		session.Type("clear; archy system " + command + "\n")
		session.See(want)
	}
	inSession("app stop lnd", "A session may not do that now")
	inSession("allow 15", "A session can never do that")

	operator.Type("archy system allow 15\n")
	operator.See("Dashboard password:")
	operator.Type("harbour light\r")
	operator.See("Second factor:")
	operator.Type("123456\r")
	operator.See("for 15 min. [login 0]")
	inSession("app logs lnd", "started synced to tip")
	inSession("ssh add-key key", "A session can never do that")
	inSession("timezone Lisbon", "A preview changes no setting")
	if node.Calls("package.stop") != 0 || node.Sessions() != 1 {
		t.Errorf(
			"the node has %d sign-ins, and was asked to stop an app %d times",
			node.Sessions(),
			node.Calls("package.stop"),
		)
	}

	home.Archy("system", "revoke")
	inSession("app list", "A session may not do that now")
}
