package web

import (
	"fmt"
	"net/http"
	"syscall"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

const testPassword, testPassphrase = "harbour lights", "café on the pier"

// passwordRig is a gateway on a node that has a password and a passphrase.
type passwordRig struct {
	*testrig.Gateway
	t    *testing.T
	home *testrig.Home
	node *testrig.Node
}

func newPasswordRig(t *testing.T) *passwordRig {
	t.Parallel()
	r := &passwordRig{t: t, home: testrig.NewHome(t)}
	r.node = r.home.NewNode(testrig.NodeState{Password: testPassword})
	if err := r.home.Owner().SetPassphrase(t.Context(), testPassphrase); err != nil {
		t.Fatal(err)
	}
	r.Gateway = r.home.ServeWeb("127.0.0.1:0", "")
	return r
}

func (r *passwordRig) try(proof wire.Proof, secret string) (status int, token string) {
	status, answer := r.Call("", "sign-in", fmt.Sprintf(`{"proof":%q,"secret":%q}`, proof, secret))
	return status, answer.Get("token").Str
}

func (r *passwordRig) signIn(proof wire.Proof, secret string) string {
	r.t.Helper()
	status, token := r.try(proof, secret)
	if status != http.StatusOK {
		r.t.Fatalf("signing in by %s gave %d", proof, status)
	}
	return token
}

func (r *passwordRig) unlockScreen(password string) *client.Owner {
	r.t.Helper()
	screen := r.home.Owner()
	if _, err := screen.Unlock(r.t.Context(), wire.NodePassword, password); err != nil {
		r.t.Fatalf("unlocking the screen: %v", err)
	}
	return screen
}

// pairFrom pairs a browser with a screen's code, and locks that screen.
func (r *passwordRig) pairFrom(screen *client.Owner) string {
	r.t.Helper()
	defer screen.Close()
	status, err := client.Perform[wire.Gateway](r.t.Context(), screen, "web pair")
	if err != nil {
		r.t.Fatal(err)
	}
	return r.signIn(wire.PairingCode, status.Pairing.Code)
}

func (r *passwordRig) await(want int, tokens ...string) {
	r.t.Helper()
	testrig.Eventually(r.t, func() error {
		for i, token := range tokens {
			if status, _ := r.Call(token, "state", ""); status != want {
				return fmt.Errorf("browser %d gets %d, want %d", i, status, want)
			}
		}
		return nil
	})
}

func (r *passwordRig) restartGateway(meanwhile func()) {
	r.Kill()
	meanwhile()
	r.Gateway = r.home.ServeWeb(r.Origin[len("https://"):], "")
}

func TestANewPasswordSignsOutWhatTheOldOneOpened(t *testing.T) {
	r := newPasswordRig(t)
	byPassword := r.signIn(wire.NodePassword, testPassword)
	pairedByPassword := r.pairFrom(r.unlockScreen(testPassword))
	byPassphrase := r.signIn(wire.Passphrase, testPassphrase)
	pairedByOperator := r.Pair()
	session, err := r.home.Client().Create(t.Context(), wire.NewSession{Program: []string{"cat"}})
	if err != nil {
		t.Fatal(err)
	}
	terminal := r.Attach(byPassword, session.ID, "{}")

	r.node.ChangePassword("a new one")
	// A sign-in with the new password must neither hide the change nor be ended by it.
	byNewPassword := r.signIn(wire.NodePassword, "a new one")
	r.await(http.StatusUnauthorized, byPassword, pairedByPassword)
	if state := terminal.Next(); state != "SignIn" {
		t.Errorf("the open terminal is %s", state)
	}
	r.await(http.StatusOK, byPassphrase, pairedByOperator, byNewPassword)

	r.Call(byNewPassword, "sign-out", "{}")
	testrig.Eventually(t, func() error {
		if count := r.node.Sessions(); count > 0 {
			return fmt.Errorf("the node has %d sessions that nothing needs", count)
		}
		return nil
	})
}

func TestNoRestartHidesANewPassword(t *testing.T) {
	r := newPasswordRig(t)
	browser := r.signIn(wire.NodePassword, testPassword)
	r.restartGateway(func() {})
	r.await(http.StatusOK, browser)
	r.restartGateway(func() { r.node.ChangePassword("second") })
	r.await(http.StatusUnauthorized, browser)

	browser = r.signIn(wire.NodePassword, "second")
	tablet := r.pairFrom(r.unlockScreen("second"))
	status, err := r.home.Owner().Status(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	service, _ := proc.Read(status.PID)
	service.Signal(syscall.SIGKILL)
	if err := service.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	r.await(http.StatusUnauthorized, browser)
	r.await(http.StatusOK, tablet)

	r.unlockScreen("second").Close()
	r.node.ChangePassword("third")
	r.await(http.StatusUnauthorized, tablet)
}

func TestWrongPasswordsFromTheNetworkDoNotDelayTheScreen(t *testing.T) {
	r := newPasswordRig(t)
	guess := func() {
		t.Helper()
		if status, _ := r.try(wire.NodePassword, "a guess"); status != http.StatusForbidden {
			t.Fatalf("a wrong password gave %d", status)
		}
	}
	// Five use up the node's own limit for one client. Setting the passphrase clears only our count.
	guess()
	guess()
	if err := r.home.Owner().SetPassphrase(t.Context(), testPassphrase); err != nil {
		t.Fatal(err)
	}
	guess()
	guess()
	guess()
	r.unlockScreen(testPassword)
}
