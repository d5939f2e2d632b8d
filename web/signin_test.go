package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestSigningInAndOutThroughThePage(t *testing.T) {
	p := newPhone(t, func(home *testrig.Home) { home.NewNode(testrig.NodeState{Password: "tide", TOTP: "123456"}) })
	program := []string{"sh", "-c", "echo private; exec cat"}
	session, err := p.helper.Create(t.Context(), wire.NewSession{Program: program})
	p.must(err)

	p.Open(p.gateway.Origin + "/#/session/" + session.ID)
	p.Tap("Dashboard password")
	p.Eval(`document.querySelector("input").focus()`)
	p.Type("tide\r")
	p.See("Six digits")
	if token := p.Eval("localStorage.token"); token != "undefined" {
		t.Fatalf("the password alone gave the token %q", token)
	}
	p.Fill("Second factor", "123456\r")
	p.See("private")

	p.home.Archy("web", "revoke", "all")
	p.See("This device was signed out from the node.")
	p.SeeNo("private")
	p.Go("/settings")
	p.Go("pair=" + p.gateway.Code())
	p.Tap("Settings")
	p.Await("location.href", "/#/settings")

	token := p.Eval("localStorage.token")
	p.gateway.Kill()
	p.See("The node cannot be reached")
	p.Tap("Sign out")
	p.See("Pairing code")
	if kept := p.Eval("JSON.stringify(localStorage)"); strings.Contains(kept, token) {
		t.Errorf("the browser still holds its token: %s", kept)
	}
	p.gateway = p.home.ServeWeb(strings.TrimPrefix(p.gateway.Origin, "https://"), "")
	p.Open(p.gateway.Origin)
	testrig.Eventually(t, func() error {
		if status, _ := p.gateway.Call(token, "state", ""); status != http.StatusUnauthorized {
			return fmt.Errorf("the dropped token still gets %d", status)
		}
		return nil
	})
}
