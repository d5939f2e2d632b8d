package git

import (
	"strings"
)

// Commit returns a commit of a tree on top of parent, or parent itself if that has the tree. No branch moves.
func (c Checkout) Commit(tree, parent, message string) (string, error) {
	if same, err := c.Resolve(parent + "^{tree}"); err != nil || same == tree {
		return parent, err
	}
	c = c.signing()
	c.input = message
	return c.run("commit-tree", tree, "-p", parent)
}

// Rebase returns a commit carried onto another, or else the files that conflict and a tree with their markers.
// It works in a scratch worktree, so it moves no branch and touches nobody's files.
func (c Checkout) Rebase(commit, onto, scratch string) (result string, conflicts []string, err error) {
	if c.Holds(commit, onto) {
		return commit, nil, nil
	}
	merged, err := c.list("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", onto, commit)
	if len(merged) > 1 {
		return merged[0], merged[1:], nil
	} else if err != nil {
		return "", nil, err
	}
	if err := c.RemoveWorktree(scratch); err != nil {
		return "", nil, err
	}
	defer func() { _ = c.RemoveWorktree(scratch) }() // The next rebase would try again.
	if _, err := c.run("worktree", "add", "--quiet", "--detach", scratch, commit); err != nil {
		return "", nil, err
	}
	work := c.in(scratch).signing()
	if _, err := work.run("rebase", "--quiet", onto); err != nil {
		return "", nil, err
	}
	result, err = work.Resolve("HEAD")
	return result, nil, err
}

// FastForward moves the branch that is checked out, and its files, or does nothing. It overwrites no file of the owner's, even an ignored one.
func (c Checkout) FastForward(commit string) error {
	_, err := c.run("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit)
	return err
}

// Summary counts the files and lines between two commits.
func (c Checkout) Summary(from, to string) string {
	if counts, _ := c.Diff(from, to, "--shortstat"); counts != "" {
		return strings.NewReplacer("(+)", "", "(-)", "").Replace(strings.TrimSpace(counts))
	}
	return "no file changed"
}
