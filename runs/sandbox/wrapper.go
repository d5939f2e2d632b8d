package sandbox

// ClaudeWrapper is a program in an agent's sandbox. It runs its one argument, a command of Claude Code's,
// in a second sandbox from which Claude Code's login cannot be seen.
const ClaudeWrapper = "/run/archy/without-login"

// claudeWrapperScript covers the whole folder, since a cover on one file is lost when a renewal replaces that file.
// A new user namespace also closes Claude Code's memory, and its view of the files in /proc, to the command.
const claudeWrapperScript = `#!/bin/bash
login=$(realpath "${CLAUDE_CONFIG_DIR:?}") || exit
needed=()
for folder in skills shell-snapshots session-env projects; do
  needed+=(--ro-bind-try "$login/$folder" "$login/$folder")
done
exec bwrap --unshare-user --cap-drop ALL --dev-bind / / --tmpfs "$login" "${needed[@]}" -- /bin/bash -c "$1"
`

// WithClaudeWrapper returns a sandbox that also has the program ClaudeWrapper.
func (s *Sandbox) WithClaudeWrapper() *Sandbox {
	v := s.view.clone()
	v.add(mount{kind: fileCopy, to: ClaudeWrapper, contents: []byte(claudeWrapperScript), executable: true})
	return &Sandbox{view: v}
}
