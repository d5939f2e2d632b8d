package helper

import (
	"bufio"
	"encoding/json"
	"io"
	"net"
	"net/http/httputil"
	"path/filepath"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
	"archipelago-terminal/sessions/files"
)

// The exported methods only carry calls, and streams, to a workspace's files. docs/dbus.md describes each.

func (s *service) Files(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		var request wire.FilesRequest
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		workspace, err := s.openWorkspace(request.Session)
		if err != nil {
			return nil, err
		}
		defer workspace.Close()
		defer releaseMemory().Reset(time.Second)
		return workspace.List(request)
	})
}

func (s *service) ViewFile(sender dbus.Sender, ref, path string, fd dbus.UnixFD) *dbus.Error {
	return s.fill(sender, fd, func() ([]byte, error) {
		workspace, err := s.openWorkspace(ref)
		if err != nil {
			return nil, err
		}
		defer workspace.Close()
		view, err := workspace.View(path)
		if err != nil {
			return nil, err
		}
		return json.Marshal(view)
	})
}

func (s *service) Upload(sender dbus.Sender, text string, fd dbus.UnixFD) *dbus.Error {
	_, failure := s.stream(sender, fd, func(actor sessions.Actor) (any, func(net.Conn), error) {
		var request wire.Upload
		if err := parse(text, &request); err != nil {
			return nil, nil, err
		}
		id, _, err := s.sessions.Workspace(request.Session)
		if err != nil {
			return nil, nil, err
		}
		request.Session = id
		upload, err := s.admitUpload(request)
		receive := func(conn net.Conn) {
			file, err := upload.Receive(httputil.NewChunkedReader(bufio.NewReader(conn)))
			if err != nil {
				sendLine(conn, wire.Uploaded{Error: explain(err)})
				return
			}
			_ = s.store.Apply(actor.Entry("upload", id)) // The file is there whether or not this is stored.
			sendLine(conn, wire.Uploaded{File: &file})
		}
		return nil, receive, err
	})
	return failure
}

func (s *service) admitUpload(request wire.Upload) (*files.Upload, error) {
	if request.Attachment {
		return s.attachments().Upload(request, s.reserve.CheckRoom)
	}
	workspace, err := s.openWorkspace(request.Session)
	if err != nil {
		return nil, err
	}
	defer workspace.Close()
	return workspace.Upload(request, s.reserve.CheckRoom)
}

func (s *service) Download(sender dbus.Sender, ref, path string, fd dbus.UnixFD) (string, *dbus.Error) {
	return s.stream(sender, fd, func(sessions.Actor) (any, func(net.Conn), error) {
		workspace, err := s.openWorkspace(ref)
		if err != nil {
			return nil, nil, err
		}
		defer workspace.Close()
		file, described, err := workspace.Read(path)
		send := func(conn net.Conn) {
			defer file.Close()
			_, _ = io.CopyN(conn, file, described.Size) // The caller knows the size, and sees what is missing.
		}
		return described, send, err
	})
}

func (s *service) openWorkspace(ref string) (*files.Workspace, error) {
	_, dir, err := s.sessions.Workspace(ref)
	if err != nil {
		return nil, err
	}
	return files.Open(dir)
}

func (s *service) attachments() files.Attachments {
	return files.Attachments(filepath.Join(s.dirs.State, "attachments"))
}

func (s *service) sweepAttachments() {
	s.attachments().Sweep(func(id string) bool { return s.sessions.Name(id) != "" })
}
