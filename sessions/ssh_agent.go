package sessions

import (
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"archipelago-terminal/internal/platform/sshkey"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/scope"
)

// sshAgent returns the socket of the agent that a session starts with. If that is ours, it is started
// meanwhile, so that the session does not wait. A run's attempt gets none of ours.
func (m *Manager) sshAgent(r store.Session) string {
	inherited := os.Getenv(sshkey.Variable)
	if r.Kind != interactive {
		return inherited
	}
	agent := sshkey.Agent{Dirs: m.Dirs}
	socket, ours := agent.Socket(inherited)
	if ours {
		go func() {
			if err := agent.Start(); err != nil {
				log.Printf("starting ssh-agent: %v", err)
			}
		}()
	}
	return socket
}

// linkSSHAgent points a session at the agent of the terminal that attaches. If that has none, and the
// last one has gone with its login, the session gets the agent that a new one would.
func (m *Manager) linkSSHAgent(r store.Session, socket string) {
	link := filepath.Join(r.ScopeDir, scope.AgentLink)
	if socket == "" && !sshkey.Listening(link) {
		socket = m.sshAgent(r)
	}
	if socket != "" {
		_ = renameio.Symlink(socket, link) // The terminal works without it.
	}
}

// releaseSSHAgent stops our agent unless a session may still use it.
func (m *Manager) releaseSSHAgent() {
	if !slices.ContainsFunc(m.all(), m.alive) {
		sshkey.Agent{Dirs: m.Dirs}.Stop()
	}
}
