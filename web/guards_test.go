package web

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/install"
	"archipelago-terminal/test/testrig"
)

// rig is a gateway with one device signed in, and two sessions that echo into a file.
type rig struct {
	*testrig.Gateway
	t               *testing.T
	home            *testrig.Home
	token, one, two string
}

func newRig(t *testing.T, listen, settings string) *rig {
	t.Parallel()
	r := &rig{t: t, home: testrig.NewHome(t)}
	for _, id := range []*string{&r.one, &r.two} {
		program := []string{"sh", "-c", "echo private; exec cat >>input"}
		session, err := r.home.Client().Create(t.Context(), wire.NewSession{Dir: "~", Program: program})
		*id = session.ID
		if err != nil {
			t.Fatal(err)
		}
	}
	r.Gateway = r.home.ServeWeb(listen, settings)
	r.token = r.Pair()
	return r
}

func (r *rig) wantState(id string, want wire.State) {
	r.t.Helper()
	testrig.Eventually(r.t, func() error {
		if s, err := r.home.Client().Session(r.t.Context(), id); err != nil || s.State != want {
			return fmt.Errorf("the session is %s (%w), want %s", s.State, err, want)
		}
		return nil
	})
}

func TestNoShellIOComesBeforeAGoodGrant(t *testing.T) {
	r := newRig(t, "127.0.0.1:0", "")
	late, issued := r.Grant(r.token, r.one, "{}"), time.Now()
	spent := r.Grant(r.token, r.two, "{}")
	first, err := r.Dial(r.two, spent)
	if err != nil || first.Next() != "attached" {
		t.Fatalf("a good grant failed: %v", err)
	}
	_ = first.CloseNow()
	refused := func(why, session, grant string, headers ...string) {
		t.Helper()
		s, err := r.Dial(session, grant, headers...)
		if err != nil {
			return
		}
		_ = s.Type("intruder\r")
		if state := s.Next(); state != "Denied" && state != "closed" || s.Output.Len() > 0 {
			t.Errorf("with %s the socket is %s, after %q", why, state, &s.Output)
		}
	}
	good := func() string { return r.Grant(r.token, r.one, "{}") }
	refused("no grant", r.one, "")
	refused("a made-up grant", r.one, "AAAA")
	refused("the token for a grant", r.one, r.token)
	refused("a replayed grant", r.two, spent)
	refused("another session's grant", r.two, good())
	refused("the grant in the query", r.one+"/terminal?grant="+good()+"&", "")
	refused("a foreign origin", r.one, good(), "Origin", "https://other.example")
	refused("another app's port", r.one, good(), "Origin", "https://127.0.0.1:8400")
	refused("a sandbox's origin", r.one, good(), "Origin", "null")
	refused("no origin", r.one, good(), "Origin", "")
	forged := []string{"Origin", "https://other.example", "X-Forwarded-Host", "other.example"}
	refused("a forged proxy header", r.one, good(), forged...)
	if silent, err := r.Dial(r.one, ""); err != nil || silent.Next() != "closed" {
		t.Errorf("a socket that shows nothing stays open (%v)", err)
	}
	time.Sleep(time.Until(issued.Add(grantLife)))
	refused("an expired grant", r.one, late)

	s, _ := r.home.Client().Session(t.Context(), r.one)
	if s.LastAttachedAt != nil || strings.Contains(r.home.Archy("session", "capture", r.two), "intruder") {
		t.Errorf("something reached a shell: %+v", s)
	}
}

func TestOnlyOurOwnPageWithItsTokenIsAnswered(t *testing.T) {
	r := newRig(t, "[::1]:0", "")
	end := "sessions/" + r.one + "/end"
	for _, c := range []struct {
		token, path, body string
		headers           []string
		want              int
	}{
		{"", "state", "", nil, 401},
		{"", "sessions/" + r.one + "/history", "", []string{"Cookie", "session=" + r.token}, 401},
		{"", end, `{"force":true}`, []string{"X-Forwarded-For", "127.0.0.1"}, 401},
		{r.token, end, `{"force":true}`, []string{"Origin", "https://other.example"}, 403},
		{r.token, end, `{"force":true}`, []string{"Origin", ""}, 403},
		{r.token, "state", "", []string{"Origin", "", "Sec-Fetch-Site", "same-site"}, 403},
		{
			"", "sign-in", `{"proof":"pairing","secret":"` + r.Code() + `"}`,
			[]string{"Origin", "https://other.example", "Sec-Fetch-Site", "cross-site"}, 403,
		},
		{r.token, "sessions", `{"name":"` + strings.Repeat("a", maxBodyBytes) + `"}`, nil, 400},
		{r.token, end, "{}", nil, 409},
		{r.token, "state", "", nil, 200},
	} {
		if status, answer := r.Call(c.token, c.path, c.body, c.headers...); status != c.want {
			t.Errorf("%s with %q gave %d, want %d: %.200s", c.path, c.headers, status, c.want, answer.Raw)
		}
	}
	r.wantState(r.one, wire.Detached)

	response, err := http.Get(strings.Replace(r.Origin, "https", "http", 1) + "/api/state")
	if err != nil {
		t.Fatal(err)
	}
	text, _ := io.ReadAll(response.Body)
	pointsOn := strings.Contains(string(text), r.Origin) && strings.Contains(string(text), "ssh -t")
	if response.StatusCode != http.StatusUpgradeRequired || !pointsOn {
		t.Errorf("plain HTTP got %d: %s", response.StatusCode, text)
	}
}

func TestProxyHeadersCountOnlyFromAConfiguredProxy(t *testing.T) {
	r := newRig(t, "127.0.0.1:0", "\uFEFFtrusted_proxies = ['127.0.0.1']\r\n")
	proxied := []string{
		"Origin", "https://node.example",
		"X-Forwarded-Host", "node.example",
		"X-Forwarded-For", "10.0.0.1, 192.168.1.9",
	}
	token := r.Pair(proxied...)
	through, _ := r.Call(token, "state", "", proxied...)
	around, _ := r.Call(token, "state", "")
	afar, _ := r.Call(token, "state", "", append(proxied, "X-Forwarded-For", "203.0.113.9")...)
	status := r.home.Archy("web", "status")
	if through != 200 || around != 401 || afar != 403 || !strings.Contains(status, "192.168.1.9") {
		t.Errorf("through the proxy %d, at another origin %d, from afar %d:\n%s", through, around, afar, status)
	}
	if (Settings{}).nearby(netip.MustParseAddr("2001:db8::1")) {
		t.Error("a public address counts as nearby")
	}
}

func TestCodesWorkOnceAndGuessingIsBounded(t *testing.T) {
	r := newRig(t, "127.0.0.1:0", "")
	code, spare := r.Code(), r.Code()
	var got []int
	// A forged address earns no more tries.
	for i, secret := range []string{strings.ToLower(code), code, "a", "b", "c", "d", spare} {
		body := fmt.Sprintf(`{"proof":"pairing","secret":%q}`, secret)
		status, _ := r.Call("", "sign-in", body, "X-Forwarded-For", fmt.Sprint("10.0.0.", i))
		got = append(got, status)
	}
	if fmt.Sprint(got) != "[200 403 403 403 403 403 429]" {
		t.Errorf("the tries gave %v", got)
	}

	var last net.Conn
	for range maxFromOneAddress + 1 {
		last, _ = net.Dial("tcp", strings.TrimPrefix(r.Origin, "https://"))
		defer last.Close()
	}
	_ = last.SetDeadline(time.Now().Add(5 * time.Second))
	if _, err := io.ReadAll(last); err != nil {
		t.Error("one connection too many was kept")
	}
}

func TestTheLocksOwnChecksSignADeviceIn(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	node := home.NewNode(testrig.NodeState{Password: "tide", TOTP: "123456"})
	g := home.ServeWeb("127.0.0.1:0", "")
	wrong, _ := g.Call("", "sign-in", `{"proof":"password","secret":"ebb"}`)
	_, first := g.Call("", "sign-in", `{"proof":"password","secret":"tide"}`)
	pending := first.Get("pending").Str
	if first.Get("token").Exists() || pending == "" {
		t.Fatalf("the password alone gave %s", first.Raw)
	}
	alone, _ := g.Call("", "sign-in", `{"proof":"code","secret":"123456"}`)
	_, answer := g.Call("", "sign-in", fmt.Sprintf(`{"proof":"code","secret":"123456","pending":%q}`, pending))
	token := answer.Get("token").Str
	if status, _ := g.Call(token, "state", ""); wrong != 403 || alone == 200 || status != 200 {
		t.Fatalf("a wrong password gave %d, a code alone %d, and both %s", wrong, alone, answer.Raw)
	}
	testrig.Eventually(t, func() error {
		if status, _ := home.Owner().Status(t.Context()); !status.Locked || node.Sessions() != 1 {
			return fmt.Errorf("the sign-in left %+v, and %d sessions on the node", status, node.Sessions())
		}
		return nil
	})
	if err := home.Owner().SetPassphrase(t.Context(), "a new passphrase"); err != nil {
		t.Fatal(err)
	} else if status, _ := g.Call(token, "state", ""); status != 401 {
		t.Errorf("after a new passphrase the device gets %d", status)
	}
}

func TestLogoutAndRevocationCloseTheTerminalAndLeaveTheWork(t *testing.T) {
	r := newRig(t, "127.0.0.1:0", "")
	other := r.Pair()
	first, second := r.Attach(r.token, r.one, "{}"), r.Attach(other, r.two, "{}")
	held := r.Grant(r.token, r.one, "{}")
	r.Call(r.token, "sign-out", "{}")
	if again, _ := r.Dial(r.one, held); first.Next() != "SignIn" || again.Next() != "Denied" {
		t.Error("a logout left its terminal open, or its grant good")
	}
	r.wantState(r.one, wire.Detached)
	r.wantState(r.two, wire.Running)
	r.home.Archy("web", "revoke", gjson.Get(r.home.Archy("web", "status", "--json"), "devices.0.id").Str)
	if second.Next() != "SignIn" {
		t.Error("a revocation left its terminal open")
	}
	r.wantState(r.two, wire.Detached)
}

func TestExpiryClosesTheTerminal(t *testing.T) {
	r := newRig(t, "127.0.0.1:0", "sign_in_days = 0.0001")
	if state := r.Attach(r.token, r.one, "{}").Next(); state != "SignIn" {
		t.Errorf("the attachment is %s", state)
	}
	r.wantState(r.one, wire.Detached)
}

func TestOnlyATabItselfOrATakeoverDisplacesIt(t *testing.T) {
	r := newRig(t, "127.0.0.1:0", "")
	asleep := r.Attach(r.token, r.one, `{"tab":"a"}`)
	if rival, _ := r.Dial(r.one, r.Grant(r.token, r.one, `{"tab":"b"}`)); rival.Next() != "InUse" {
		t.Error("another tab got in unasked")
	}
	woken := r.Attach(r.token, r.one, `{"tab":"a"}`)
	rival := r.Attach(r.token, r.one, `{"tab":"b","takeover":true}`)
	if asleep.Next() != "taken-over" || woken.Next() != "taken-over" {
		t.Error("a displaced tab was not told")
	}
	_ = rival.Type(strings.Repeat("a", maxFrameBytes+1))
	if rival.Next() == "silent" {
		t.Error("a frame past the limit was taken")
	}
}

func TestAStalledReaderIsSentLittleAndStallsNothing(t *testing.T) {
	r := newRig(t, "127.0.0.1:0", "")
	program := []string{"sh", "-c", "read -r _; seq 600000; touch ~/finished; exec cat"}
	flood, err := r.home.Client().Create(t.Context(), wire.NewSession{Program: program})
	if err != nil {
		t.Fatal(err)
	}
	stalled := r.Attach(r.token, flood.ID, "{}")
	_ = stalled.Type("\r")
	testrig.Eventually(t, func() error {
		_, err := os.Stat(r.home.Dir + "/finished")
		return err
	})
	r.Call(r.token, "sign-out", "{}")
	if stalled.Next() != "SignIn" || stalled.Output.Len() > window+32<<10 {
		t.Errorf("%d bytes were sent that nobody drew", stalled.Output.Len())
	}
}

func TestTheTileIsAnAppThatANodeAccepts(t *testing.T) {
	files := Tile(Settings{Listen: ":" + DefaultPort})
	candidate, err := install.Prepare(files.Tar(nil))
	if err != nil || len(candidate.Manifest.Findings) > 0 {
		t.Fatalf("the tile gave %+v, %v", candidate, err)
	}
}
