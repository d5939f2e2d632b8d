package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/payload"
	"archipelago-terminal/setup/toolchain"
)

var toolsStep = step{
	id: "tools", title: "Shell and tools", summary: "A better prompt, history and search, in these colours.",
	describe: func(e *Engine, _ context.Context, form *wire.Form) error {
		found, missing := sessions.Tools()
		form.Action, form.Note = "Set up the shell", "This adds one line to ~/.bashrc. "+
			"Whatever you have set yourself stays as it is."
		form.Facts = []wire.Fact{{Label: "Installed", Value: cmp.Or(strings.Join(found, ", "), "None")}}
		if len(missing) > 0 {
			command := "sudo apt install " + strings.Join(missing, " ")
			form.Facts = append(form.Facts, wire.Fact{Label: "To add the rest, on Debian 13", Value: command})
		}
		hasNgit := payload.Find(e.Dirs, "ngit") != ""
		if hasNgit {
			form.Facts[0].Value += ", ngit"
		}
		offer, err := e.offer("ngit")
		const label = "ngit, for Git over Nostr"
		form.Fields = []wire.Field{{Name: "ngit", Label: label, Kind: wire.ChoiceField, Value: "no", Settled: hasNgit,
			Options: []wire.Option{
				{Value: "no", Title: "Leave it out"}, {Value: "yes", Title: "Download it", Detail: offer},
			}}}
		return err
	},
	run: func(e *Engine, r *run) (string, error) {
		err := e.profile().Install(r.ctx)
		if err == nil && r.answers["ngit"] == "yes" {
			err = e.provide(r, "ngit")
		}
		found, _ := sessions.Tools()
		return fmt.Sprintf("Shells that you open from now on have it. "+
			"%d of its %d tools are installed.", len(found), len(catalog.Tools)), err
	},
	holds: func(e *Engine, ctx context.Context) error {
		login, err := e.profile().Probe(ctx)
		if err == nil && !login.Loaded {
			return wire.Errorf(wire.NotFound, "Bash no longer loads the profile.")
		}
		return err
	},
}

var toolchainsStep = step{
	id: "toolchains", title: "Toolchains", summary: "The languages that you build with.",
	describe: func(e *Engine, ctx context.Context, form *wire.Form) error {
		pins, installed, err := e.survey(ctx)
		if err != nil {
			return err
		}
		field := wire.Field{Name: "profiles", Label: "Languages", Kind: wire.SeveralField, Required: true}
		for _, profile := range pins {
			option := wire.Option{Value: profile.Name, Title: profile.Title, Detail: toolchain.Offer(profile)}
			if provider := installed[profile.Name].Provider; provider != "" {
				option.Detail = "Installed through " + strings.Replace(provider, "archy", "setup", 1)
			}
			field.Options = append(field.Options, option)
		}
		form.Action = "Install"
		form.Fields = []wire.Field{field}
		form.Note = "A project that names its own version gets that one."
		if e.mise().Path == "" {
			offer, _ := e.offer("mise")
			form.Facts = []wire.Fact{{Label: "This will be downloaded", Value: offer}}
		}
		return nil
	},
	run: func(e *Engine, r *run) (string, error) {
		pins, _, err := e.survey(r.ctx)
		if err != nil {
			return "", err
		}
		var proved, failures []string
		for _, profile := range pins {
			if !slices.Contains(strings.Split(r.answers["profiles"], ","), profile.Name) {
				continue
			}
			if err := e.installToolchain(r, profile); err != nil {
				failures = append(failures, e.Explain(err).Message)
			} else {
				proved = append(proved, profile.Title)
			}
		}
		verified := strings.Join(proved, ", ") + " ran a small program."
		if failures == nil {
			return verified + e.reachHint(r.ctx), nil
		} else if proved != nil {
			failures = append(failures, verified)
		}
		return "", wire.Errorf(wire.Failed, "%s", strings.Join(slices.Compact(failures), " "))
	},
	holds: func(e *Engine, ctx context.Context) error {
		_, installed, err := e.survey(ctx)
		if err == nil && len(installed) == 0 {
			return wire.Errorf(wire.NotFound, "No toolchain is installed any more.")
		}
		return err
	},
}

func (e *Engine) reachHint(ctx context.Context) string {
	if login, _ := e.profile().Probe(ctx); login.Loaded {
		return " New shells have it."
	}
	return " Shells get it once the step “Shell and tools” is done."
}

func (e *Engine) installToolchain(r *run, profile catalog.Toolchain) error {
	_, installed, err := e.survey(r.ctx)
	if err != nil {
		return err
	}
	if existing := installed[profile.Name]; existing.Provider != "" && existing.Provider != "archy" {
		r.report(wire.Progress{What: "Building a small program with your " + profile.Title})
		return e.mise().Prove(r.ctx, profile, existing)
	}
	if err := e.provide(r, "mise"); err != nil {
		return err
	}
	return e.mise().Install(r.ctx, profile, r.report)
}

func (e *Engine) mise() toolchain.Mise {
	return toolchain.Mise{Path: payload.Find(e.Dirs, "mise"), Home: sessions.Home()}
}

func (e *Engine) survey(ctx context.Context) ([]catalog.Toolchain, map[string]toolchain.Installed, error) {
	pins, err := e.pins()
	if err != nil {
		return nil, nil, err
	}
	installed, err := e.mise().Survey(ctx, pins.Toolchains)
	return pins.Toolchains, installed, err
}

// Toolchains lists the profiles.
func (e *Engine) Toolchains() ([]wire.Toolchain, error) {
	ctx, cancel := context.WithTimeout(e.ctx, lookPatience)
	defer cancel()
	pins, installed, err := e.survey(ctx)
	list := make([]wire.Toolchain, len(pins))
	for i, p := range pins {
		list[i] = wire.Toolchain{
			Name:      p.Name,
			Title:     p.Title,
			Tools:     p.Tools,
			Megabytes: p.Megabytes,
			Provider:  installed[p.Name].Provider,
		}
	}
	return list, err
}
