package setup

import (
	"context"
	"slices"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/browser"
	"archipelago-terminal/skills"
)

var appsStep = step{
	id: "apps", title: "App building", summary: "Skills for your agents, and Chromium to check apps.",
	describe: func(_ *Engine, _ context.Context, form *wire.Form) error {
		form.Action, form.Note = "Install the skills", "This links three skills into ~/.agents/skills, and into Claude Code's folder if you have it. Skills of your own stay as they are."
		chromium, err := browser.Find()
		if err != nil {
			chromium = err.Error()
		}
		form.Facts = []wire.Fact{{Label: "Chromium", Value: chromium}}
		return nil
	},
	run: func(e *Engine, r *run) (string, error) {
		if err := skills.For(e.Dirs).Install(); err != nil {
			return "", err
		}
		_, stop, err := browser.Start(r.ctx)
		if err != nil {
			return "", err
		}
		stop()
		return "Agents have the skills, and Chromium starts.", nil
	},
	holds: func(e *Engine, _ context.Context) error {
		if !slices.ContainsFunc(skills.For(e.Dirs).Status().Links, func(l wire.SkillLink) bool { return l.State != "missing" }) {
			return wire.Errorf(wire.NotFound, "The skills have been removed.")
		}
		_, err := browser.Find()
		return err
	},
}
