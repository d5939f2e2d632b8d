package owner

import (
	"cmp"
	"encoding/json"
	"log"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/platform/machine"
	"archipelago-terminal/internal/platform/node"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/owner/system"
)

// operations is the object behind wire.SystemInterface, the only one that sessions can call.
type operations struct{ s *service }

// caller is who asks for an operation.
type caller struct {
	account   string
	inSession bool
	owner     bool // An administrator, or an unlocked window.
	granted   *time.Time
	session   *node.Session
	password  *wire.PasswordWatch // Set if the dashboard's password alone unlocked the caller.
}

func (o operations) Perform(sender dbus.Sender, name string, args []string) (string, *dbus.Error) {
	who, err := o.s.identify(sender)
	if err != nil {
		return "", bus.Refusal(explain(err))
	}
	result, err := o.s.perform(who, name, args)
	if err != nil {
		return "", bus.Refusal(explain(err))
	}
	text, _ := json.Marshal(result) // Results hold only plain values.
	return string(text), nil
}

// identify finds out who is calling, and what they have been allowed.
func (s *service) identify(sender dbus.Sender) (caller, error) {
	var who caller
	peer, known := s.bus.Identify(sender)
	if !known {
		return who, wire.Errorf(wire.Denied, "The bus could not say who is asking.")
	}
	if account, err := user.LookupId(strconv.Itoa(peer.UID)); err == nil {
		who.account = account.Username
	}
	if s.shared {
		who.inSession = who.account == accounts.Sessions
	} else {
		// In a preview one account runs everything, so a session is known only by its environment.
		who.inSession = proc.ID{PID: peer.PID}.Getenv(wire.SessionVariable) != ""
	}

	if !who.inSession {
		administrator, err := s.admit(sender)
		if err != nil {
			return who, err
		}
		who.owner = administrator
		s.lookIfUnwatched()
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if v := s.visits[sender]; v != nil && !who.inSession {
		who.owner = who.owner || v.unlocked
		who.session = v.session
		who.password = s.passwordOpened(v)
	}
	if s.grant != nil && time.Now().Before(s.grant.until) {
		who.granted = new(time.Now().Add(time.Until(s.grant.until)))
		who.session = cmp.Or(who.session, s.grant.session)
	}
	return who, nil
}

func (s *service) perform(who caller, name string, args []string) (any, error) {
	if verb, forWeb := strings.CutPrefix(name, "web "); forWeb {
		return s.performForWeb(who, verb, strings.Join(args, ""))
	}

	command, known := catalog.Find("system " + name)
	if !known {
		return nil, wire.Errorf(wire.NotFound, "There is no system operation %q. "+
			"`archy system --help` lists them.", name)
	}
	if err := who.may(command); err != nil {
		return nil, err
	}
	if obstacle := command.Obstacle(machine.Kind()); obstacle != "" {
		return nil, wire.Errorf(wire.Unavailable, "%s", obstacle)
	}

	result, err := s.performForSystem(who, name, args)
	if command.Changes != "Nothing" {
		outcome := "done"
		if err != nil {
			outcome = string(wire.KindOf(err))
		}
		log.Printf("%s asked for %q: %s", who.account, name, outcome)
	}
	return result, err
}

func (s *service) performForWeb(who caller, verb, argument string) (any, error) {
	// In a preview, a session could read the gateway's files anyway.
	previewSession := who.inSession && !s.shared
	// A screen that has just locked must still be able to withdraw its pairing code.
	withdrawsCode := !who.inSession && verb == "unpair"
	if !previewSession && !withdrawsCode {
		if err := who.may(catalog.Command{Privilege: "operator"}); err != nil {
			return nil, err
		}
	}

	if verb == "pair" {
		return s.gateway.Pair(argument, who.password)
	}
	return s.gateway.Perform(verb, argument)
}

func (s *service) performForSystem(who caller, name string, args []string) (any, error) {
	switch name {
	case "status":
		status := machine.Describe()
		status.AllowedUntil = who.granted
		return status, nil
	case "allow":
		return s.allow(who, args)
	case "revoke":
		s.replaceGrant(nil, nil)
		return wire.Changed{Message: "Sessions may not change the system."}, nil
	}

	request := system.Request{
		Args:     args,
		Node:     s.backend != nil,
		Session:  who.session,
		Operator: accounts.Login(),
		Handover: filepath.Dir(s.stateFile),
	}
	if who.account != accounts.Owner && who.account != "root" {
		request.Operator = who.account
	}
	result, err := system.Perform(name, request)
	if name == "keyboard" && err == nil {
		err = s.update(func(next *state) { next.Keyboard = args[0] })
	}
	if who.inSession && wire.KindOf(err) == wire.SignIn {
		err = wire.Errorf(wire.Denied, "The owner's permission has no sign-in to the node, "+
			"or that has expired. %s", howToAllow)
	}
	return result, err
}

const howToAllow = "The owner allows it on the System screen, or with `archy system allow 15` from their own login."

// may returns why the caller may not run a command, or nil.
func (who caller) may(command catalog.Command) error {
	switch {
	case who.owner, command.Privilege == "none":
		return nil
	case !who.inSession:
		return wire.Errorf(wire.Denied, "Unlock the screen first.")
	case command.Privilege != "grant":
		return wire.Errorf(wire.Denied, "A session can never do that. "+
			"The owner does it on the screen, or from their own login.")
	case who.granted == nil:
		return wire.Errorf(wire.Denied, "A session may not do that now. %s", howToAllow)
	}
	return nil
}
