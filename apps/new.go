package apps

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/manifest"
	"archipelago-terminal/assets/starters"
	"archipelago-terminal/internal/process/child"
)

const (
	maxName, maxDescription = 60, 2000 // Characters.
	// No app that comes with a node has a port in this range.
	firstPort, ports = 8400, 400
)

// Slug turns words into an id.
func Slug(words string) string {
	plain := regexp.MustCompile(`[\pM'’]`).ReplaceAllString(norm.NFKD.String(strings.ToLower(words)), "")
	return strings.Join(regexp.MustCompile(`[a-z0-9]+`).FindAllString(plain, -1), "-")
}

// New makes an app's repository in request.Parent, whole or not at all.
func New(ctx context.Context, request wire.NewApp) (*Project, error) {
	app := starters.App{
		ID: cmp.Or(request.ID, Slug(request.Name)), Name: strings.TrimSpace(request.Name),
		Description: cmp.Or(strings.TrimSpace(request.Description), "A list of things to do."),
		Starter:     cmp.Or(request.Starter, "vue"),
	}
	if app.ID == "" {
		return nil, wire.Errorf(wire.Invalid,
			"The app needs a name with at least one letter from a to z, or a digit, to make its id from.")
	} else if err := manifest.CheckOwnID(app.ID); err != nil {
		return nil, err
	}
	app.Name = cmp.Or(app.Name, strings.ToUpper(app.ID[:1])+strings.ReplaceAll(app.ID[1:], "-", " "))
	app.Port = firstPort + int(crc32.ChecksumIEEE([]byte(app.ID))%ports)
	badName := utf8.RuneCountInString(request.Name) > maxName || strings.ContainsFunc(app.Name, unicode.IsControl)
	if badName || utf8.RuneCountInString(app.Description) > maxDescription {
		return nil, wire.Errorf(wire.Invalid,
			"Keep the name to one line of %d characters, and the description to %d.", maxName, maxDescription)
	}
	files, err := starters.Files(app)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(request.Parent, app.ID)
	commit := func(staging string) error { return firstCommit(ctx, staging) }
	if err := files.Create(dir, commit); errors.Is(err, fs.ErrExist) {
		return nil, wire.Errorf(wire.Conflict, "%s already exists, and was left as it is. Choose another name.", dir)
	} else if err != nil {
		return nil, err
	}
	return Open(dir)
}

// firstCommit is the starter's, not the owner's, so it needs no identity and no signing key.
func firstCommit(ctx context.Context, dir string) error {
	branch, _ := Git(ctx, dir, "config", "init.defaultBranch")
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch=" + cmp.Or(branch, "main")}, {"add", "--all", "--force"},
		{
			"-c", "user.name=Archipelago Terminal", "-c", "user.email=archy@localhost",
			"commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=Begin from the starter",
		},
	} {
		if _, err := Git(ctx, dir, args...); err != nil {
			return wire.Errorf(wire.Failed, "The app's repository could not be made (%v). "+
				"See that Git is installed and works.", err)
		}
	}
	return nil
}

// Git runs git in a folder, and returns its output.
func Git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := child.Command(ctx, append([]string{"git"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_TERMINAL_PROMPT=0")
	return child.Output(cmd)
}
