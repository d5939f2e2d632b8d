package helper

import (
	"context"
	"io"
	"net"
	"os"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/sshkey"
	"archipelago-terminal/sessions"
	"archipelago-terminal/sessions/clone"
)

// The exported methods only carry calls to the cloner and the account's SSH key. docs/dbus.md describes each.

func (s *service) openCloner(ctx context.Context) {
	s.cloner = clone.Open(ctx, clone.Options{
		Dirs:   s.dirs,
		Parent: s.sessions.ChooseWorkspace,
		Room:   s.reserve.CheckRoom,
	})
}

func (s *service) Clone(sender dbus.Sender, text string, fd dbus.UnixFD) *dbus.Error {
	_, failure := s.stream(sender, fd, func(actor sessions.Actor) (any, func(net.Conn), error) {
		var request wire.Clone
		err := parse(text, &request)
		return nil, func(conn net.Conn) { s.clone(actor, request, conn) }, err
	})
	return failure
}

// clone reports to conn, and is cancelled when the caller closes its end.
func (s *service) clone(actor sessions.Actor, request wire.Clone, conn net.Conn) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	last, err := s.cloner.Clone(ctx, request, func(state wire.CloneState) { sendLine(conn, state) })
	if err != nil {
		last.Error = explain(err)
	} else {
		_ = s.store.Apply(actor.Entry("clone", "")) // The folder is there whether or not this is stored.
	}
	sendLine(conn, last)
}

func (s *service) SSHKey(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return sshkey.Find() })
}

func (s *service) MakeSSHKey(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		key, err := sshkey.Make(sessions.AccountName(os.Getuid()))
		if err != nil {
			return nil, err
		}
		sshkey.Agent{Dirs: s.dirs}.AddKey()
		_ = s.store.Apply(actor.Entry("ssh-key", "")) // The key is there whether or not this is stored.
		return key, nil
	})
}
