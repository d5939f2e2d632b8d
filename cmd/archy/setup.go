package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
)

func (a *app) setupCommand() *cobra.Command {
	type stepAction = func(ctx context.Context, id string, rest []string) error
	onStep := func(use string, args cobra.PositionalArgs, run stepAction) *cobra.Command {
		return &cobra.Command{
			Use: use, Args: args, ValidArgsFunction: a.completeStep,
			RunE: func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), args[0], args[1:]) },
		}
	}
	thenList := func(change func(context.Context, string) error) func(context.Context, string, []string) error {
		return func(ctx context.Context, id string, _ []string) error {
			if err := change(ctx, id); err != nil {
				return err
			}
			return a.listSteps(ctx)
		}
	}
	cmd := group(
		"setup",
		"",
		a.resetCommand(),
		&cobra.Command{
			Use:  "status",
			Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return a.listSteps(cmd.Context()) },
		},
		onStep("show STEP", cobra.ExactArgs(1), a.showStep),
		onStep("run STEP [NAME=VALUE...]", cobra.MinimumNArgs(1), a.runStep),
		onStep("skip STEP", cobra.ExactArgs(1), thenList(a.client.SkipStep)),
		onStep("cancel STEP", cobra.ExactArgs(1), thenList(a.client.CancelStep)),
	)
	yes := cmd.Flags().BoolP("yes", "y", false, "ask nothing, and run the steps that need no answer")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case *yes:
			return a.setUpUnasked(cmd.Context())
		case !onTerminal() || a.json:
			return wire.Errorf(wire.Invalid, "Setup asks questions, and there is no terminal. "+
				"Add --yes, or answer with `archy setup run STEP NAME=VALUE`.")
		}
		return a.setUpByForm(cmd.Context())
	}
	return cmd
}

func (a *app) completeStep(cmd *cobra.Command, args []string, _ string) (choices []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		steps, _ := a.client.Setup(cmd.Context(), false)
		for _, step := range steps {
			choices = append(choices, cobra.CompletionWithDesc(step.ID, step.Title))
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) listSteps(ctx context.Context) error {
	steps, err := a.client.Setup(ctx, true)
	if err != nil {
		return err
	}
	rows := [][]string{{"STEP", "STATE", "DETAIL"}}
	for _, step := range steps {
		rows = append(rows, []string{step.ID, string(step.State), cmp.Or(step.Detail, step.Summary)})
	}
	return a.print(steps, wrapped(rows))
}

func (a *app) showStep(ctx context.Context, id string, _ []string) error {
	form, err := a.client.StepForm(ctx, id)
	if err != nil {
		return err
	}
	rows := [][]string{{form.Title, strings.TrimSpace(string(form.State) + ". " + form.Detail)}}
	for _, fact := range form.Facts {
		rows = append(rows, []string{fact.Label, fact.Value})
	}
	for _, field := range slices.DeleteFunc(slices.Clone(form.Fields), func(f wire.Field) bool { return f.Settled }) {
		rows = append(rows, []string{field.Name + "=" + field.Value, field.Label})
		for _, option := range field.Options {
			about := strings.TrimSuffix(option.Title+": "+option.Detail, ": ")
			rows = append(rows, []string{"  " + option.Value, about})
		}
	}
	return a.print(form, strings.TrimSpace(wrapped(rows)+"\n\n"+paragraph(form.Note)))
}

func (a *app) runStep(ctx context.Context, id string, pairs []string) error {
	form, err := a.client.StepForm(ctx, id)
	if err != nil {
		return err
	}
	answers := wire.Answers{}
	for _, pair := range pairs {
		name, value, paired := strings.Cut(pair, "=")
		isKind := func(kind wire.FieldKind) bool {
			return slices.ContainsFunc(form.Fields, func(f wire.Field) bool { return f.Name == name && f.Kind == kind })
		}
		secret := isKind(wire.SecretField)
		switch {
		case !paired:
			return wire.Errorf(wire.Invalid, "Write each answer as NAME=VALUE. "+
				"`archy setup show %s` lists the names.", id)
		case value == "-":
			value, err = takeSecret(name + ": ")
		case secret:
			return wire.Errorf(wire.Invalid, "Every account can read a command line. "+
				"Write %s=- and give the secret on standard input.", name)
		case isKind(wire.FolderField):
			value, err = fullPath(value)
		}
		answers[name] = value
		if err != nil {
			return err
		}
	}
	step, err := a.perform(ctx, form, answers)
	if err != nil {
		return err
	} else if step.Open() {
		return wire.Errorf(wire.Failed, "%s", step.Detail)
	}
	return a.print(step, paragraph(step.Detail))
}

// setUpUnasked leaves alone what the owner has skipped or undone, and goes on past a failure.
func (a *app) setUpUnasked(ctx context.Context) error {
	steps, err := a.client.Setup(ctx, true)
	if err != nil {
		return err
	}
	var failed []string
	for _, step := range steps {
		if !step.Open() || step.Lapsed {
			continue
		}
		form, err := a.client.StepForm(ctx, step.ID)
		if err == nil && (form.NeedsAnswer() || !form.Open()) {
			continue
		} else if err == nil {
			step, err = a.perform(ctx, form, nil)
		}
		if err != nil {
			failed = append(failed, step.ID+": "+err.Error())
		} else if step.Open() {
			failed = append(failed, step.ID+": "+step.Detail)
		}
	}
	if err := a.listSteps(ctx); err != nil || failed == nil {
		return err
	}
	return wire.Errorf(wire.Failed, "Not every step succeeded.\n%s", strings.Join(failed, "\n"))
}

func (a *app) resetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "reset", Args: cobra.NoArgs}
	yes := cmd.Flags().BoolP("yes", "y", false, "make the changes")
	undo := cmd.Flags().Bool("undo", false, "put back what the last reset removed")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		mode, next := wire.ResetPreview, "Nothing has changed yet. Add --yes to do this, after a backup."
		if *undo {
			mode = wire.ResetUndo
		} else if *yes {
			mode = wire.ResetApply
		}
		reset, err := a.client.ResetSetup(cmd.Context(), mode)
		switch {
		case err != nil:
			return err
		case len(reset.Changes) == 0:
			return a.print(reset, "Setup has changed nothing, so there is nothing to reset.")
		case mode == wire.ResetApply:
			next = "The backup is in " + plain(reset.Backup) + "\n`archy setup reset --undo` puts all this back."
		case mode == wire.ResetUndo:
			next = "The reset is undone."
		}
		return a.print(reset, strings.Join(reset.Changes, "\n")+"\n\n"+next)
	}
	return cmd
}

func (a *app) devCommand() *cobra.Command {
	list := &cobra.Command{Use: "list", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		toolchains, err := a.client.Toolchains(cmd.Context())
		if err != nil {
			return err
		}
		rows := [][]string{{"PROFILE", "INSTALLED BY", "ON DISK", "PINNED"}}
		for _, t := range toolchains {
			size := unknown
			if t.Megabytes > 0 {
				size = fmt.Sprint(t.Megabytes, " MB")
			}
			rows = append(rows, []string{t.Name, cmp.Or(t.Provider, unknown), size, strings.Join(t.Tools, " ")})
		}
		a.warnOfMistakes(cmd.Context())
		return a.print(toolchains, table(rows))
	}}
	return group("dev", "Install languages, and run databases", list, a.databaseCommand(), &cobra.Command{
		Use: "setup PROFILE...", SuggestFor: []string{"install", "add"}, Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, profiles []string) error {
			return a.runStep(cmd.Context(), "toolchains", []string{"profiles=" + strings.Join(profiles, ",")})
		},
	})
}
