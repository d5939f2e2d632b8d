package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/assets"
	"archipelago-terminal/internal/display/qr"
)

var stepMarks = map[wire.StepState]string{
	wire.StepDone:    "done",
	wire.StepFailed:  "FAILED",
	wire.StepSkipped: "skipped",
	wire.StepRunning: "running",
}

// setUpByForm offers the next open step, and any other, until the owner leaves or an agent starts.
func (a *app) setUpByForm(ctx context.Context) error {
	steps, err := a.client.Setup(ctx, true)
	for after, flowing := -1, false; err == nil; steps, err = a.client.Setup(ctx, false) {
		// The menu opens the form, and returns only after Ctrl+C or the last step.
		if next := nextOpen(steps, after); flowing && next >= 0 {
			after = next
		} else {
			after = chooseStep(ctx, steps, next)
		}
		if after < 0 {
			fmt.Println("`archy setup` carries on from here whenever you like.")
			return nil
		}
		step, err := a.offerStep(ctx, steps[after].ID, fmt.Sprintf("Step %d of %d", after+1, len(steps)))
		flowing = err == nil && !step.Open()
		switch {
		case err != nil && !errors.Is(err, huh.ErrUserAborted):
			return err
		case step.Session != "":
			return a.enter(ctx, step.Session)
		case !flowing:
			after--
		}
	}
	return err
}

func nextOpen(steps []wire.Step, after int) int {
	if i := slices.IndexFunc(steps[after+1:], wire.Step.Open); i >= 0 {
		return after + 1 + i
	}
	return -1
}

// chooseStep returns the index of the step that the owner picks, or -1. It starts on chosen.
func chooseStep(ctx context.Context, steps []wire.Step, chosen int) int {
	var options []huh.Option[int]
	for i, step := range steps {
		options = append(options, huh.NewOption(fmt.Sprintf("%-20s %s", step.Title, stepMarks[step.State]), i))
	}
	menu := huh.NewSelect[int]().Title("Set up this machine").Description("Any step can wait. " +
		"Ctrl+C leaves, and nothing is lost.").
		Options(append(options, huh.NewOption("Finish for now", -1))...).Value(&chosen)
	if ask(ctx, menu) != nil {
		return -1
	}
	return chosen
}

// offerStep shows a step and runs it, again after a failure, or skips it.
func (a *app) offerStep(ctx context.Context, id, position string) (wire.Step, error) {
	form, err := a.client.StepForm(ctx, id)
	if err != nil {
		fmt.Println(paragraph(err.Error()))
		return wire.Step{}, nil
	}
	printForm(form, position)
	answers := wire.Answers{}
	for {
		proceed, err := askAnswers(ctx, form, answers)
		if err != nil {
			return wire.Step{}, err
		} else if !proceed {
			if err := a.client.SkipStep(ctx, id); wire.KindOf(err) != wire.Busy {
				fmt.Println()
				return wire.Step{State: wire.StepSkipped}, err
			}
			return wire.Step{}, nil
		}
		step, err := a.perform(ctx, form, answers)
		if err != nil {
			step = wire.Step{State: wire.StepFailed, Detail: err.Error()}
		}
		fmt.Println(tinted(!step.Open(), paragraph(step.Detail)) + "\n")
		if step.State != wire.StepFailed {
			return step, nil
		}
	}
}

func printForm(form wire.Form, position string) {
	fmt.Printf("\x1b[1m%s: %s\x1b[m\n", position, form.Title)
	if code, err := qr.Blocks(form.QR); form.QR != "" && err == nil {
		fmt.Println(code)
	}
	var rows [][]string
	for _, fact := range form.Facts {
		rows = append(rows, []string{fact.Label, fact.Value})
	}
	if rows != nil {
		fmt.Println(wrapped(rows))
	}
	if form.State == wire.StepFailed || form.Lapsed {
		fmt.Println(tinted(false, paragraph(form.Detail)))
	}
	fmt.Println(paragraph(strings.TrimSpace(form.Summary + " " + form.Note)))
}

func tinted(good bool, text string) string {
	const green, red, plainAgain = "\x1b[32m", "\x1b[31m", "\x1b[m"
	if good {
		return green + text + plainAgain
	}
	return red + text + plainAgain
}

// askAnswers asks one field at a time, so that even a tall step fits 24 rows.
func askAnswers(ctx context.Context, form wire.Form, answers wire.Answers) (proceed bool, err error) {
	earlier := maps.Clone(answers)
	clear(answers)
	for _, field := range form.Fields {
		if !field.Applies(answers) {
			continue
		}
		answer, tried := earlier[field.Name]
		if !tried {
			answer = field.Suggested()
		}
		answers[field.Name], err = askField(ctx, field, answer)
		if err != nil {
			return false, err
		}
	}
	_, incomplete := form.Complete(answers)
	proceed = incomplete == nil
	question := huh.NewConfirm().Affirmative(form.Action).Negative("Skip this step")
	err = ask(ctx, question.WithButtonAlignment(lipgloss.Left).Value(&proceed))
	return proceed, err
}

func askField(ctx context.Context, field wire.Field, answer string) (string, error) {
	var options []huh.Option[string]
	for _, option := range field.Options {
		label := plain(strings.TrimSuffix(option.Title+": "+option.Detail, ": "))
		options = append(options, huh.NewOption(label, option.Value))
	}
	var err error
	switch field.Kind {
	case wire.ChoiceField:
		if options != nil {
			err = ask(ctx, huh.NewSelect[string]().Title(field.Label).Options(options...).Value(&answer))
		}
	case wire.SeveralField:
		chosen := slices.DeleteFunc(strings.Split(answer, ","), func(value string) bool { return value == "" })
		list := huh.NewMultiSelect[string]().Title(field.Label + " (Space picks)").Options(options...)
		err = ask(ctx, list.Height(len(options)+1).Value(&chosen))
		answer = strings.Join(chosen, ",")
	case wire.SecretField:
		err = ask(ctx, huh.NewInput().Title(field.Label).EchoMode(huh.EchoModePassword).Value(&answer))
	default:
		err = ask(ctx, huh.NewInput().Title(field.Label).Value(&answer))
	}
	return answer, err
}

func ask(ctx context.Context, field huh.Field) error {
	return huh.NewForm(huh.NewGroup(field)).WithTheme(huh.ThemeFunc(formTheme)).RunWithContext(ctx)
}

func formTheme(bool) *huh.Styles {
	theme, colors := huh.ThemeBase(true), assets.Tokens.Color
	accent, faint := lipgloss.Color(colors.Accent.String()), lipgloss.Color(assets.Tokens.Terminal.ANSI[8].String())
	f := &theme.Focused
	f.Base = f.Base.BorderForeground(accent)
	f.Title = f.Title.Bold(true)
	f.Description = f.Description.Foreground(faint)
	f.SelectSelector = f.SelectSelector.Foreground(accent)
	f.MultiSelectSelector = f.MultiSelectSelector.Foreground(accent)
	f.SelectedOption = f.SelectedOption.Foreground(accent)
	f.TextInput.Prompt = f.TextInput.Prompt.Foreground(accent)
	f.FocusedButton = f.FocusedButton.Background(accent).Foreground(lipgloss.Color(colors.OnBrand.String()))
	theme.Help.ShortKey = theme.Help.ShortKey.UnsetForeground()
	theme.Help.ShortDesc = theme.Help.ShortDesc.Foreground(faint)
	return theme
}
