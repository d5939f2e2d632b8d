package setup

import (
	"context"
	"slices"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/browser"
	"archipelago-terminal/skills"
)

var appsStep = step{
	id: "apps", title: "App building", summary: "Skills for your agents, and Chromium to check apps.",
	describe: func(e *Engine, _ context.Context, form *wire.Form) error {
		form.Note = "Three skills are linked into ~/.agents/skills, and into Claude Code's folder if you have it. " +
			"Skills of your own stay as they are."
		field := wire.Field{
			Name: "skills", Label: "Give agents the skills?", Kind: wire.ChoiceField, Required: true,
			Options: []wire.Option{{Value: "yes", Title: "Yes"}, {Value: "no", Title: "No"}},
		}
		if skills.For(e.Dirs).Status().Declined {
			field.Value = "no"
		}
		form.Fields = []wire.Field{field}
		chromium, err := browser.Find()
		if err != nil {
			chromium = err.Error()
		}
		form.Facts = []wire.Fact{{Label: "Chromium", Value: chromium}}
		return nil
	},
	run: func(e *Engine, r *run) (string, error) {
		change, outcome := skills.For(e.Dirs).Install, "Agents have the skills"
		if r.answers["skills"] == "no" {
			change, outcome = skills.For(e.Dirs).Remove, "Agents do without the skills"
		}
		if err := change(); err != nil {
			return "", err
		}
		_, stop, err := browser.Start(r.ctx)
		if err != nil {
			return "", err
		}
		stop()
		return outcome + ", and Chromium starts.", nil
	},
	holds: func(e *Engine, _ context.Context) error {
		status := skills.For(e.Dirs).Status()
		anyThere := slices.ContainsFunc(status.Links, func(l wire.SkillLink) bool { return l.State != "missing" })
		if !status.Declined && !anyThere {
			return wire.Errorf(wire.NotFound, "The skills have been removed.")
		}
		_, err := browser.Find()
		return err
	},
}
