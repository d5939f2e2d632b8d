package node

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"archipelago-terminal/api/wire"

	"archipelago-terminal/internal/pattern"
)

// The backend's limits on a sign-in that awaits its second factor.
const (
	codeTries = 5
	codeTime  = 300 * time.Second
)

var (
	errExpired = wire.Errorf(wire.Conflict, "That sign-in has expired. Enter the dashboard's password again.")
	timeCode   = pattern.New(`^[0-9]{6}$`)
)

// Session is one sign-in, held only in memory. Once it is complete, it is safe for concurrent use.
type Session struct {
	backend   *Backend
	triesLeft int
	codeBy    time.Time
	holds     atomic.Int32 // How many holders it has, apart from whoever signed in.

	mu          sync.Mutex // Covers the cookies.
	token, csrf string
}

// HasPassword reports whether the node's owner has chosen a password.
func (b *Backend) HasPassword(ctx context.Context) (bool, error) {
	var chosen bool
	err := b.call(ctx, new(Session), "auth.isSetup", nil, &chosen)
	if wire.KindOf(err) == wire.Denied {
		return false, errDown
	}
	if err != nil {
		return false, err
	}
	return chosen, nil
}

// Login checks the dashboard's password. The owner is not signed in while the session NeedsCode.
func (b *Backend) Login(ctx context.Context, password string) (*Session, error) {
	// Whatever a node accepts before its onboarding is not the owner's secret.
	chosen, err := b.HasPassword(ctx)
	if err != nil {
		return nil, err
	}
	if !chosen {
		return nil, wire.Errorf(wire.Conflict, "This node has no password yet. "+
			"Finish its setup in the dashboard, or use a local passphrase.")
	}
	s := &Session{backend: b}
	var result *struct {
		RequiresTOTP bool `json:"requires_totp"`
	}
	if err := b.call(ctx, s, "auth.login", map[string]any{"password": password}, &result); err != nil {
		return nil, err
	}
	// Any other result may ask for a factor that we do not know.
	if s.token == "" || (result != nil && !result.RequiresTOTP) {
		return nil, errStrange
	}
	if result != nil {
		s.triesLeft = codeTries
		s.codeBy = time.Now().Add(codeTime)
	}
	return s, nil
}

// NeedsCode reports whether the backend still awaits the second factor.
func (s *Session) NeedsCode() bool { return s.triesLeft > 0 && time.Now().Before(s.codeBy) }

// Confirm gives the second factor: six digits from the authenticator, or else a backup code.
func (s *Session) Confirm(ctx context.Context, code string) error {
	code = strings.Join(strings.Fields(code), "")
	method := "auth.login.backup"
	if timeCode().MatchString(code) {
		method = "auth.login.totp"
	}
	var result struct{ Success bool }
	err := s.backend.call(ctx, s, method, map[string]any{"code": code}, &result)
	switch wire.KindOf(err) {
	case "":
		if !result.Success {
			return errStrange
		}
		s.triesLeft = 0
	case wire.Conflict:
		// This counts as a wrong try, because a wrong code may be why the backend ended the sign-in.
		s.triesLeft = 0
		return wire.Errorf(wire.Denied, "%v", err)
	case wire.Denied:
		s.triesLeft--
		if s.triesLeft == 0 {
			return wire.Errorf(wire.Denied, "That code is wrong, and the node allows only %d tries. "+
				"Enter the dashboard's password again.", codeTries)
		}
		return wire.Errorf(wire.Denied, "That code is wrong. "+
			"Enter the authenticator's current six digits, or an unused backup code.")
	}
	return err
}

// Ended reports whether the node has ended the session, as it does when its password changes.
// With an error, the node did not say. Asking also keeps the session from expiring as idle.
func (s *Session) Ended(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := s.backend.post(ctx, s, "system.get-hostname", nil)
	switch {
	case err != nil:
		return false, err
	case reply.status == http.StatusUnauthorized:
		return true, nil
	case reply.status != http.StatusOK:
		return false, errDown
	}
	return false, nil
}

// Hold keeps the session signed in past Logout, until release is called. The session may be nil.
func (s *Session) Hold() (release func()) {
	if s == nil {
		return func() {}
	}
	s.holds.Add(1)
	return s.Logout
}

// Logout frees the session, of which the node keeps only 50. If the backend is away, it expires there.
func (s *Session) Logout() {
	if s.holds.Add(-1) < 0 {
		_ = s.backend.call(context.Background(), s, "auth.logout", nil, nil)
	}
}

func (s *Session) sign(request *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.token != "" {
		request.AddCookie(&http.Cookie{Name: "session", Value: s.token})
	}
	if s.csrf != "" {
		request.AddCookie(&http.Cookie{Name: "csrf_token", Value: s.csrf})
		request.Header.Set("X-CSRF-Token", s.csrf)
	}
}

// keep drops the `remember` cookie, which would outlive a logout.
func (s *Session) keep(cookies []*http.Cookie) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cookie := range cookies {
		switch cookie.Name {
		case "session":
			s.token = cookie.Value
		case "csrf_token":
			s.csrf = cookie.Value
		}
	}
}
