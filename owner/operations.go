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

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/accounts"
	"archipelago-terminal/internal/machine"
	"archipelago-terminal/internal/proc"
	"archipelago-terminal/owner/node"
	"archipelago-terminal/owner/system"
	"archipelago-terminal/setup/catalog"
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
	var result any
	if err == nil {
		result, err = o.s.perform(who, name, args)
	}
	if err != nil {
		return "", onBus(err)
	}
	text, _ := json.Marshal(result) // Results hold only plain values.
	return string(text), nil
}

// identify goes by the uid on a node. In a preview one account runs everything, and a session is known only by its environment.
func (s *service) identify(sender dbus.Sender) (who caller, _ error) {
	var credentials map[string]dbus.Variant
	err := s.conn.BusObject().Call("org.freedesktop.DBus.GetConnectionCredentials", 0, string(sender)).Store(&credentials)
	uid, known := credentials["UnixUserID"].Value().(uint32)
	if err != nil || !known {
		return who, wire.Errorf(wire.Denied, "The bus could not say who is asking.")
	}
	if account, err := user.LookupId(strconv.Itoa(int(uid))); err == nil {
		who.account = account.Username
	}
	if s.shared {
		who.inSession = who.account == accounts.Sessions
	} else {
		pid, _ := credentials["ProcessID"].Value().(uint32)
		who.inSession = proc.ID{PID: int(pid)}.Getenv(wire.SessionVariable) != ""
	}
	if !who.inSession {
		if who.owner, err = s.admit(sender); err != nil {
			return who, err
		}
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
		who.granted, who.session = new(time.Now().Add(time.Until(s.grant.until))), cmp.Or(who.session, s.grant.session)
	}
	return who, nil
}

func (s *service) perform(who caller, name string, args []string) (result any, err error) {
	if verb, forWeb := strings.CutPrefix(name, "web "); forWeb {
		// In a preview, a session could read the gateway's files anyway. A screen that has just locked still withdraws its code.
		if err := who.may(catalog.Command{Privilege: "operator"}); err != nil && (s.shared && who.inSession || !who.inSession && verb != "unpair") {
			return nil, err
		}
		if verb == "pair" {
			return s.gateway.Pair(strings.Join(args, ""), who.password)
		}
		return s.gateway.Perform(verb, strings.Join(args, ""))
	}
	command, known := catalog.Find("system " + name)
	if !known {
		return nil, wire.Errorf(wire.NotFound, "There is no system operation %q. `archy system --help` lists them.", name)
	}
	if err := who.may(command); err != nil {
		return nil, err
	}
	if obstacle := command.Obstacle(machine.Kind()); obstacle != "" {
		return nil, wire.Errorf(wire.Unavailable, "%s", obstacle)
	}
	if command.Changes != "Nothing" {
		defer func() { log.Printf("%s asked for %q: %s", who.account, name, cmp.Or(wire.KindOf(err), "done")) }()
	}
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
	request := system.Request{Args: args, Node: s.backend != nil, Session: who.session, Operator: accounts.Login(), Handover: filepath.Dir(s.stateFile)}
	if who.account != accounts.Owner && who.account != "root" {
		request.Operator = who.account
	}
	result, err = system.Perform(name, request)
	if name == "keyboard" && err == nil {
		err = s.update(func(next *state) { next.Keyboard = args[0] })
	}
	if who.inSession && wire.KindOf(err) == wire.SignIn {
		err = wire.Errorf(wire.Denied, "The owner's permission has no sign-in to the node, or that has expired. %s", howToAllow)
	}
	return result, err
}

const howToAllow = "The owner allows it on the System screen, or with `archy system allow 15` from their own login."

func (who caller) may(command catalog.Command) error {
	switch {
	case who.owner, command.Privilege == "none", who.inSession && who.granted != nil && command.Privilege == "grant":
		return nil
	case !who.inSession:
		return wire.Errorf(wire.Denied, "Unlock the screen first.")
	case command.Privilege == "grant":
		return wire.Errorf(wire.Denied, "A session may not do that now. %s", howToAllow)
	}
	return wire.Errorf(wire.Denied, "A session can never do that. The owner does it on the screen, or from their own login.")
}
