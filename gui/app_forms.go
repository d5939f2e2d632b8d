package gui

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/skills"
)

// askNewApp makes an app from a name and a description, and sets the agent to work on it.
func (w *window) askNewApp() {
	name := kit.NewField("The app's name")
	description := kit.NewArea("What should it do?")
	starter := "vue"
	var starters *kit.Choice[string]
	options := []kit.Option[string]{{Name: "Vue", Value: "vue"}, {Name: "Plain", Value: "plain"}}
	starters = kit.NewChoice(func(chosen string) {
		starter = chosen
		starters.Set(chosen)
	}, options...)
	starters.Set(starter)
	advice := kit.NewParagraph("Vue suits most apps. Plain has no framework, and downloads nothing.", kit.Caption)

	body := []fyne.CanvasObject{
		kit.Labelled("Name", name),
		kit.Labelled("Description", description),
		kit.Labelled("Starter", kit.Column(8, starters.View, advice)),
	}
	w.showForm("Build an app", "Build it", name, body, func(done func(error)) {
		wanted := wire.NewApp{Name: name.Text, Description: description.Text, Starter: starter}
		if strings.TrimSpace(wanted.Description) == "" {
			done(wire.Errorf(wire.Invalid, "Say what the app should do. The agent works from that."))
			return
		}
		create := func(ctx context.Context) (wire.AppProject, error) { return w.client.NewApp(ctx, wanted) }
		request(create, func(app wire.AppProject, err error) {
			done(err)
			if err != nil {
				return
			}
			if d := w.openApp(app.Dir); d != nil {
				d.page.firstPrompts[app.Dir] = skills.BuildPrompt(app.Name, app.Description)
				d.openAgent()
			}
		})
	})
	name.OnSubmitted = func(string) { w.stage.Focus(description) }
}

func (w *window) askContribution() { w.askContributionFrom(wire.Contribution{}) }

func (w *window) askContributionFrom(typed wire.Contribution) {
	topic := kit.NewSentenceField("What do you want to change?")
	checkout := kit.NewField("Found or cloned for you")
	topic.SetText(typed.Topic)
	checkout.SetText(typed.Checkout)
	browse := kit.NewIconButton("Browse", kit.IconFolder, func() {
		w.pickFolder("Choose a checkout", checkout.Text, "", func(dir string) { checkout.SetText(w.shortPath(dir)) })
	})
	offer := newGitOffer(w, func() {
		w.show(Apps)
		w.askContributionFrom(wire.Contribution{Topic: topic.Text, Checkout: checkout.Text})
	})
	const about = "The agent works on a branch, in a separate copy. Nothing is published until you ask for that."
	body := []fyne.CanvasObject{
		kit.Labelled("The change", topic),
		kit.Labelled("Checkout", kit.Row(8, kit.Grow(checkout), browse)),
		kit.NewParagraph(about, kit.Body),
		offer.view,
	}
	w.showForm("Work on Archipelago", "Start", topic, body, func(done func(error)) {
		w.contribute(wire.Contribution{Topic: topic.Text, Checkout: checkout.Text, Clone: true}, done)
	}).submitOnEnter(topic, checkout)
}

// contribute shows the clone, if one is needed, and then the agent. If a setup step is missing, it
// offers that first.
func (w *window) contribute(wanted wire.Contribution, done func(error)) {
	grid := w.terminal.console.Terminal.GridSize()
	wanted.Cols, wanted.Rows = grid.X, grid.Y
	begin := func(ctx context.Context) (wire.Contributing, error) { return w.client.Contribute(ctx, wanted) }
	request(begin, func(result wire.Contributing, err error) {
		if result.Needs != "" {
			done(nil)
			w.offerStep(result.Needs, func() {
				w.show(Apps)
				w.askContributionFrom(wanted)
			})
			w.stage.Say(result.Because, kit.Warning)
		} else {
			done(err)
			if err == nil {
				w.terminal.resume(result.Session.ID)
			}
		}
		if result.Cloning {
			w.terminal.whenOver = func() {
				w.show(Apps)
				fetch := func(ctx context.Context) (wire.Session, error) {
					return w.client.Session(ctx, result.Session.ID)
				}
				request(fetch, func(clone wire.Session, _ error) {
					wanted.Clone = false
					if clone.State.Live() {
						w.stage.Say("The clone goes on. Choose Work on Archipelago again when it is done.", kit.Neutral)
					} else {
						w.contribute(wanted, w.stage.Report)
					}
				})
			}
		}
	})
}
