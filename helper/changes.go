package helper

import (
	"context"
	"log"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/changes"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/sessions"
	"archipelago-terminal/sessions/reserve"
)

// The exported methods only carry calls to the keeper of changes. docs/dbus.md describes each.

func (s *service) openChanges(ctx context.Context) {
	private := []string{s.dirs.State, s.dirs.Data, s.dirs.Config, s.dirs.Runtime}
	for _, agent := range agents.BuiltIn() {
		private = append(private, agent.DefaultHome())
	}
	s.keeper = changes.Open(ctx, changes.Options{
		Dir:     s.dirs.Changes(),
		Home:    sessions.Home(),
		Private: private,
		Exists:  func(session string) bool { return s.sessions.Name(session) != "" },
		Room:    func() int64 { return reserve.Room(s.dirs.State, keepsReserve()) },
		Changed: s.changed,
	})
}

// subject finds the session or the run that a request names.
func (s *service) subject(named wire.Subject) (changes.Subject, error) {
	if (named.Session == "") == (named.Run == "") {
		return changes.Subject{}, wire.Errorf(wire.Invalid, "Name either a session or a run.")
	}
	if named.Session != "" {
		id, err := s.sessions.ID(named.Session)
		return changes.Subject{Session: id}, err
	}
	run, err := s.runs.Show(named.Run)
	trees := func(checkpoint string, read func(git.Repository, string, string) error) error {
		return s.runs.Trees(run.ID, checkpoint, read)
	}
	return changes.Subject{Run: &changes.Run{Run: run, Trees: trees}}, err
}

// settledSubject is subject for a call that depends on the latest turn.
func (s *service) settledSubject(named wire.Subject) (changes.Subject, error) {
	who, err := s.subject(named)
	if err == nil && who.Session != "" {
		s.roster.SettleTurns(who.Session)
	}
	releaseMemory().Reset(time.Minute)
	return who, err
}

// parseSubject is subject for a request that is nothing else.
func (s *service) parseSubject(text string) (changes.Subject, error) {
	var named wire.Subject
	if err := parse(text, &named); err != nil {
		return changes.Subject{}, err
	}
	return s.subject(named)
}

// audit records something that has been done already, so a full disk cannot refuse it.
func (s *service) audit(actor sessions.Actor, action, session string) {
	if err := s.store.Apply(actor.Entry(action, session)); err != nil {
		log.Printf("recording %s in the audit trail: %v", action, err)
	}
}

func (s *service) Change(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		var request wire.ChangeRequest
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		who, err := s.settledSubject(request.Subject)
		if err != nil {
			return nil, err
		}
		return s.keeper.Change(who, request)
	})
}

func (s *service) Diff(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		var request wire.DiffRequest
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		who, err := s.subject(request.Subject)
		if err != nil {
			return nil, err
		}
		return s.keeper.Diff(who, request)
	})
}

func (s *service) ChangedImage(sender dbus.Sender, text string, fd dbus.UnixFD) *dbus.Error {
	return s.fill(sender, fd, func() ([]byte, error) {
		var request wire.ImageRequest
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		who, err := s.subject(request.Subject)
		if err != nil {
			return nil, err
		}
		return s.keeper.Image(who, request)
	})
}

func (s *service) Comments(sender dbus.Sender, subject string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		who, err := s.parseSubject(subject)
		if err != nil {
			return nil, err
		}
		return s.keeper.Comments(who)
	})
}

// Comments go to an agent as the owner's words, so only the owner may write them.

func (s *service) AddComment(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		var request wire.NewComment
		if err := s.parseOwners(actor, text, &request); err != nil {
			return nil, err
		}
		who, err := s.settledSubject(request.Subject)
		if err != nil {
			return nil, err
		}
		return s.keeper.AddComment(who, request)
	})
}

// parseOwners is parse for a request that only the owner may make.
func (s *service) parseOwners(actor sessions.Actor, text string, request any) error {
	if err := s.roster.OwnerOnly(actor); err != nil {
		return err
	}
	return parse(text, request)
}

func (s *service) EditComment(sender dbus.Sender, subject, id, text string) *dbus.Error {
	return s.alterComment(
		sender,
		subject,
		func(who changes.Subject) error { return s.keeper.EditComment(who, id, text) },
	)
}

func (s *service) RemoveComment(sender dbus.Sender, subject, id string) *dbus.Error {
	return s.alterComment(sender, subject, func(who changes.Subject) error { return s.keeper.RemoveComment(who, id) })
}

func (s *service) alterComment(sender dbus.Sender, subject string, alter func(changes.Subject) error) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error {
		if err := s.roster.OwnerOnly(actor); err != nil {
			return err
		}
		who, err := s.parseSubject(subject)
		if err != nil {
			return err
		}
		return alter(who)
	})
}

func (s *service) SendComments(sender dbus.Sender, text string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error {
		var request wire.SendComments
		if err := s.parseOwners(actor, text, &request); err != nil {
			return err
		}
		who, err := s.subject(request.Subject)
		if err != nil {
			return err
		}
		return s.keeper.SendComments(who, request.Text, func(comments string) error {
			if who.Run != nil {
				return s.requestChanges(actor, who.Run.Run, request, comments)
			}
			ctx, cancel := context.WithTimeout(context.Background(), agentPatience)
			defer cancel()
			return s.roster.Say(ctx, actor, who.Session, wire.Prompt{Text: comments})
		})
	})
}

func (s *service) requestChanges(actor sessions.Actor, run wire.Run, request wire.SendComments, reason string) error {
	if request.Checkpoint == "" {
		i := slices.IndexFunc(run.Checkpoints, run.Awaits)
		if i < 0 {
			return wire.Errorf(wire.Conflict,
				"The run is not waiting for a review, so nothing was sent. Your comments are kept until it is.")
		}
		request.Checkpoint = run.Checkpoints[i].Digest
	}
	decision := wire.Decision{
		Digest: request.Checkpoint, Ruling: wire.ChangesRequested, Reason: reason, BackTo: request.BackTo,
	}
	_, err := s.runs.Act(actor, run.ID, wire.RunAction{Action: wire.DecideRun, Decision: decision})
	return err
}

func (s *service) PreviewUndo(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		var request wire.UndoRequest
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		who, err := s.settledSubject(wire.Subject{Session: request.Session})
		if err != nil {
			return nil, err
		}
		return s.keeper.PreviewUndo(who, request)
	})
}

func (s *service) Undo(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		var request wire.UndoRequest
		if err := s.parseOwners(actor, text, &request); err != nil {
			return nil, err
		}
		who, err := s.settledSubject(wire.Subject{Session: request.Session})
		if err != nil {
			return nil, err
		}
		done, err := s.keeper.Undo(who, request)
		if err != nil {
			return nil, err
		}
		action := "undo"
		if request.Redo {
			action = "redo"
		}
		s.audit(actor, action, who.Session)
		s.roster.TellOfUndos(who.Session)
		return done, nil
	})
}

func (s *service) PreviewCommit(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		// A preview runs the repository's filters, outside any sandbox.
		var request wire.ChangeRequest
		if err := s.parseOwners(actor, text, &request); err != nil {
			return nil, err
		}
		who, err := s.settledSubject(request.Subject)
		if err != nil {
			return nil, err
		}
		return s.keeper.PreviewCommit(who, request)
	})
}

func (s *service) Commit(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		var request wire.CommitRequest
		if err := s.parseOwners(actor, text, &request); err != nil {
			return nil, err
		}
		who, err := s.settledSubject(request.Subject)
		if err != nil {
			return nil, err
		}
		done, err := s.keeper.Commit(who, request)
		if err == nil {
			s.audit(actor, "commit", who.Session)
		}
		return done, err
	})
}

func (s *service) BeforePrompt(sender dbus.Sender, session, pane string) (note string, failure *dbus.Error) {
	failure = s.do(sender, func(sessions.Actor) (err error) {
		note, err = s.roster.BeforeTypedPrompt(session, pane)
		return err
	})
	return note, failure
}
