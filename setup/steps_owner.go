package setup

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/payload"
	"archipelago-terminal/setup/shell"
)

var workspaceStep = step{
	id: "workspace", title: "Workspace", summary: "The folder where new sessions start.",
	describe: func(e *Engine, _ context.Context, form *wire.Form) error {
		form.Note = "A folder that is not there yet is made."
		form.Fields = []wire.Field{{
			Name: "folder", Label: "Folder", Kind: wire.FolderField,
			Value: short(e.Sessions.DefaultWorkspace()), Required: true,
		}}
		return nil
	},
	run: func(e *Engine, r *run) (string, error) {
		if err := e.Sessions.SetDefaultWorkspace(r.answers["folder"]); err != nil {
			return "", err
		}
		return "New sessions start in " + short(e.Sessions.DefaultWorkspace()) + ".", e.workspaceHolds(r.ctx)
	},
	holds: (*Engine).workspaceHolds,
}

func short(path string) string { return words.Path(path, sessions.Home()) }

func (e *Engine) workspaceHolds(context.Context) error {
	if dir := e.Sessions.DefaultWorkspace(); unix.Access(dir+"/.", unix.W_OK|unix.X_OK) != nil {
		return wire.Errorf(wire.Denied, "%s is missing, or this account may not write there. "+
			"Restore it, or choose another folder.", short(dir))
	}
	return nil
}

var gitStep = step{
	id: "git", title: "Git identity", summary: "The name on your commits.",
	describe: func(_ *Engine, ctx context.Context, form *wire.Form) error {
		form.Note = "It is public in whatever you publish, and has nothing to do with the node's identity."
		form.Fields = []wire.Field{
			{Name: "name", Label: "Your name", Kind: wire.TextField, Value: gitIdentity(ctx, "name"), Required: true},
			{Name: "email", Label: "Email", Kind: wire.TextField, Value: gitIdentity(ctx, "email"), Required: true},
		}
		return nil
	},
	run: func(_ *Engine, r *run) (string, error) {
		if !strings.Contains(strings.Trim(r.answers["email"], "@"), "@") {
			return "", wire.Errorf(wire.Invalid, "%q is not an email address. "+
				"Write one like you@example.org.", r.answers["email"])
		}
		for _, key := range []string{"name", "email"} {
			if err := setGitIdentity(r.ctx, key, r.answers[key]); err != nil {
				return "", err
			}
		}
		return "Commits are by " + r.answers["name"] + " <" + r.answers["email"] + ">.", nil
	},
	holds: func(_ *Engine, ctx context.Context) error {
		if gitIdentity(ctx, "name") == "" || gitIdentity(ctx, "email") == "" {
			return wire.Errorf(wire.NotFound, "Git no longer has a name and an email.")
		}
		return nil
	},
}

func gitIdentity(ctx context.Context, key string) string {
	// This fails for a key that is not set.
	value, _ := child.Output(child.Command(ctx, "git", "config", "--global", "--includes", "user."+key))
	return value
}

func setGitIdentity(ctx context.Context, key, value string) error {
	if gitIdentity(ctx, key) == value {
		return nil
	}
	gitConfig := filepath.Join(sessions.Home(), ".gitconfig")
	if file, err := filepath.EvalSymlinks(gitConfig); err == nil && !shell.Writable(file) {
		return wire.Errorf(wire.Denied, "%s is read-only, and was left alone. "+
			"Set user.%s where that file comes from.", short(file), key)
	}
	// Git would leave its lock behind if it were killed, so it is left to finish.
	cmd := child.Command(context.WithoutCancel(ctx), "git", "config", "--global", "--", "user."+key, value)
	cmd.SysProcAttr = nil
	if _, err := child.Output(cmd); err != nil {
		return wire.Errorf(wire.Failed, "The %s could not be saved (%v). "+
			"If Git is installed and not running, remove ~/.gitconfig.lock and try again.", key, err)
	}
	if found := gitIdentity(ctx, key); found != value {
		return wire.Errorf(wire.Conflict, "Git still gives %q for user.%s: "+
			"a file that yours includes sets it. Change it there.", found, key)
	}
	return nil
}

var editorStep = step{
	id: "editor", title: "Editor", summary: "What opens your files and commit messages.",
	describe: func(e *Engine, ctx context.Context, form *wire.Form) error {
		field := wire.Field{
			Name:     "editor",
			Label:    "Editor",
			Kind:     wire.ChoiceField,
			Required: true,
			Options:  []wire.Option{},
		}
		for _, editor := range []wire.Option{
			{Value: "nano", Title: "nano", Detail: "Nothing to learn; its keys are on the screen"},
			{Value: "nvim", Title: "Neovim", Detail: "With our profile, until you have your own"},
			{Value: "vim", Title: "Vim"},
		} {
			if payload.Find(e.Dirs, editor.Value) != "" {
				field.Options = append(field.Options, editor)
			}
		}
		login, _ := e.profile().Probe(ctx) // A shell that does not start names no editor.
		own := cmp.Or(strings.Join(e.config().Editor, " "), login.Editor, os.Getenv("VISUAL"), os.Getenv("EDITOR"))
		if own != "" {
			form.Note = "Your own settings name " + own + ", and they come before a choice made here."
		}
		field.Value = cmp.Or(e.setting(sessions.EditorSetting), own)
		offered := slices.ContainsFunc(field.Options, func(o wire.Option) bool { return o.Value == field.Value })
		if field.Value != "" && !offered {
			field.Options = append(field.Options, wire.Option{Value: field.Value, Title: "Keep " + field.Value})
		}
		field.Value = field.Suggested()
		if field.Value == "" {
			form.Note = "No editor is installed. On Debian: sudo apt install nano neovim"
		}
		form.Fields = []wire.Field{field}
		return nil
	},
	run: func(e *Engine, r *run) (string, error) {
		editor := r.answers["editor"]
		if err := editorExists(editor); err != nil {
			return "", err
		}
		err := e.Store.Apply(store.PutSetting(sessions.EditorSetting, editor))
		if err != nil || !e.profile().Written() {
			return "The editor is " + editor + ".", err
		}
		return "The editor is " + editor + ".", e.profile().Write()
	},
	holds: func(e *Engine, _ context.Context) error { return editorExists(e.setting(sessions.EditorSetting)) },
}

func editorExists(command string) error {
	if program, _, _ := strings.Cut(command, " "); !sessions.Installed(program) {
		return wire.Errorf(wire.NotFound, "The editor %q is not installed. Install it, or choose another.", program)
	}
	return nil
}
