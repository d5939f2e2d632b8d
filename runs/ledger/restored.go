package ledger

// restored follows a home that came back from a backup under another path. Unlike a move it
// keeps the approvals: the repository and the worktree are the very ones that were approved.
func (r *Run) restored(e Event) error {
	if r.Workspace == e.Workspace && r.Charter.Worktree == e.Worktree {
		return ErrRepeat
	}
	r.Workspace, r.Charter.Worktree = e.Workspace, e.Worktree
	return nil
}
