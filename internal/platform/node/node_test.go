package node

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestOnlyLoopbackAddressesParse(t *testing.T) {
	for setting, want := range map[string]string{
		"http://127.0.0.1:81":          "127.0.0.1:81",
		"http://localhost:81/":         "127.0.0.1:81",
		"http://[::1]:81/rpc/v1":       "[::1]:81",
		"http://127.0.0.1":             "",
		"http://127.0.0.1:81/other":    "",
		"https://127.0.0.1:81":         "",
		"http://192.0.2.1:81":          "",
		"http://127.0.0.1.invalid:81":  "",
		"http://me:secret@127.0.0.1:1": "",
	} {
		if got, ok := loopbackAddress(setting); ok != (want != "") || (ok && got != want) {
			t.Errorf("loopbackAddress(%q) = %q, %v; want %q", setting, got, ok, want)
		}
	}
}

func listen(t *testing.T, address string) net.Listener {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Skipf("this machine cannot listen on %s: %v", address, err)
	}
	return listener
}

// strangers is a listener whose connections belong to another account, as if that had accepted them.
type strangers struct{ net.Listener }

func (l strangers) Accept() (net.Conn, error) {
	runtime.LockOSThread() // Never unlocked, so the thread ends with the server.
	if err := unix.Setfsuid(54321); err != nil {
		return nil, err
	}
	return l.Listener.Accept()
}

func TestAStrangersListenerIsToldNothing(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can listen as another account")
	}
	listener := listen(t, "127.0.0.1:0")
	mock := testrig.ServeNode(t, strangers{listener}, testrig.NodeState{Password: "secret"})
	_, err := at(listener.Addr().String(), dialTrusted).Login(t.Context(), "secret")
	heard := mock.Calls("auth.isSetup") + mock.Calls("auth.login")
	if heard > 0 || err == nil || !strings.Contains(err.Error(), "uid 54321") {
		t.Errorf("the stranger heard %d calls, and Login = %v", heard, err)
	}
}

func TestFiveWrongCodesEndTheSignIn(t *testing.T) {
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(address, func(t *testing.T) {
			listener := listen(t, address)
			testrig.ServeNode(t, listener, testrig.NodeState{Password: "secret", TOTP: "492817"})
			session, err := at(listener.Addr().String(), dialTrusted).Login(t.Context(), "secret")
			if err != nil {
				t.Fatal(err)
			}
			for try := 1; try <= codeTries; try++ {
				err := session.Confirm(t.Context(), "000000")
				if wire.KindOf(err) != wire.Denied || session.NeedsCode() != (try < codeTries) {
					t.Fatalf("try %d: %v, with NeedsCode %v", try, err, session.NeedsCode())
				}
			}
		})
	}
}

func TestAnAnswerThatIsNotUnderstoodSignsNobodyIn(t *testing.T) {
	for _, login := range []struct {
		status       int
		cookie, body string
		want         wire.Kind
	}{
		{200, "session=s", `{"result":null,"error":null}`, ""},
		{200, "", `{"result":null,"error":null}`, wire.Unavailable},
		{200, "session=s", `{}`, wire.Unavailable},
		{200, "session=s", `<html>`, wire.Unavailable},
		{200, "session=s", `{"result":{"requires_passkey":true},"error":null}`, wire.Unavailable},
		{200, "session=s", `{"result":null,"error":{"code":-1,"message":"Operation failed."}}`, wire.Denied},
		{307, "session=s", ``, wire.Unavailable},
		{429, "", `<html>`, wire.Limit},
	} {
		calls := make(chan struct{}, 16)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			body := `{"result":true,"error":null}`
			calls <- struct{}{}
			if len(calls) > 1 {
				body = login.body
				w.Header().Set("Set-Cookie", login.cookie)
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(login.status)
			}
			_, _ = w.Write([]byte(body))
		}))
		_, err := at(server.Listener.Addr().String(), dialTrusted).Login(t.Context(), "secret")
		if wire.KindOf(err) != login.want || len(calls) != 2 {
			t.Errorf("%+v: %v, after %d calls", login, err, len(calls))
		}
		server.Close()
	}
}
