// Package design looks at a running app in Chromium, at each width that it must fit.
package design

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/assets"
	"archipelago-terminal/assets/webkit"
	"archipelago-terminal/internal/platform/browser"
)

// Screen is one stop of the walk through an app. Its parts happen in this order.
type Screen struct {
	Name  string
	Open  string
	Fill  map[string]string // By the field's label.
	Tap   string
	State string
}

// Plan is what an app says of itself.
type Plan struct {
	Screens []Screen `toml:"screen"`
	// Without gives, for each required state that the app cannot have, the reason.
	Without map[string]string `toml:"without"`
}

var (
	sizes = [][2]int64{{320, 568}, {390, 844}, {768, 1024}, {1440, 900}}
	// The check brings these about by itself, at the first page. Their screenshots come last.
	troubles = []struct {
		state   string
		weather weather
	}{
		{"loading", held},
		{"offline", cut},
		{"denied", http.StatusUnauthorized},
		{"error", http.StatusInternalServerError},
	}
	walkedStates = []string{"empty", "invalid", "success"}

	fixes = map[string]string{
		"overflow": "Let it wrap or shrink, or put it in a box that scrolls.",
		"contrast": "Use a brighter token, such as --archy-body or --archy-secondary.",
		"target":   "Use the kit's control, or give it a min-width and min-height of var(--archy-size-target).",
		"colour":   "Use a var(--archy-…) colour from the kit's tokens.css, at any opacity.",
		"state": "Show it in words, in an element with that data-state. " +
			"If the app cannot have it, give the reason under [without] in " + wire.ProjectFile + ".",
		"screen":   "Bring that [[screen]] of " + wire.ProjectFile + " into step with the page.",
		"embedded": "Load the kit's embed.js, and give html and body no background of your own.",
		"script":   "Catch the failure and show it as a state. Ask questions in the kit's dialog.",
		"remote":   "Serve it from the app, or fetch it in the app's server. A node may be offline.",
	}
)

// maxPerKind keeps a report readable when one mistake is on every row.
const maxPerKind = 12

type fault struct{ Kind, Message string }

// place is where a fault was first seen.
type place struct {
	screen string
	widths []string
}

type review struct {
	*tab
	plan        Plan
	folder      string
	faults      []fault
	places      map[fault]*place
	shown       map[string]bool
	screenshots []string
}

// Review walks the app at origin, which ends in a slash and has no data yet, and saves screenshots in folder.
// An error means that it could not finish.
func Review(
	ctx context.Context,
	origin string,
	plan Plan,
	folder string,
) (findings []wire.AppFinding, screenshots []string, _ error) {
	ctx, stop, err := browser.Start(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer stop()
	r := &review{
		tab:    openTab(ctx, origin),
		plan:   plan,
		folder: folder,
		places: map[fault]*place{},
		shown:  map[string]bool{},
	}
	r.weatherTroubles()
	simulated := r.screenshots
	r.screenshots = nil
	r.walk()
	r.embed()
	r.screenshots = append(r.screenshots, simulated...)
	if r.err != nil {
		err = wire.Errorf(wire.Failed, "Chromium could not finish with the page (%.200v). "+
			"See whether it works with `archy app preview`.", r.err)
	}
	return r.findings(), r.screenshots, err
}

func (r *review) shows(state string) bool {
	return slices.Contains(ask[[]string](r.tab, "states"), state)
}

func (r *review) weatherTroubles() {
	defer r.setWeather(fair)
	for _, trouble := range troubles {
		if r.plan.Without[trouble.state] != "" {
			continue
		}
		r.setWeather(trouble.weather)
		r.open("")
		reached := r.await(func() bool { return r.shows(trouble.state) })
		r.look("simulated-" + trouble.state)
		if !reached {
			r.note(fault{"state", fmt.Sprintf("The state %q is not shown when it applies", trouble.state)}, "", "")
		} else if trouble.state == "error" && r.plan.Without["retry"] == "" {
			r.setWeather(fair)
			recovered := func() bool { return !r.shows("error") && !r.shows("loading") }
			if !ask[bool](r.tab, "tap", "", "[data-state=error]") || !r.await(recovered) {
				r.note(fault{"state", `The state "error" has no button that tries again and recovers`}, "", "")
			}
		}
	}
}

func (r *review) walk() {
	screens := r.plan.Screens
	if screens == nil {
		screens = []Screen{{Name: "home"}}
	}
	for i, screen := range screens {
		if i == 0 || screen.Open != "" {
			r.open(screen.Open)
		}
		obstacle := r.reach(screen)
		r.look(screen.Name)
		if obstacle != "" {
			r.note(fault{"screen", obstacle + ", so the later screens were not checked"}, screen.Name, "")
			return
		}
		for _, state := range ask[[]string](r.tab, "states") {
			r.shown[state] = true
		}
	}
	for _, state := range walkedStates {
		if !r.shown[state] && r.plan.Without[state] == "" {
			r.note(fault{"state", fmt.Sprintf("No [[screen]] shows the state %q", state)}, "", "")
		}
	}
}

// reach works the page, and returns what stood in the way.
func (r *review) reach(screen Screen) string {
	for _, label := range slices.Sorted(maps.Keys(screen.Fill)) {
		if !r.await(func() bool { return ask[bool](r.tab, "fill", label, screen.Fill[label]) }) {
			return fmt.Sprintf("There is no field labelled %q", label)
		}
	}
	if screen.Tap != "" && !r.await(func() bool { return ask[bool](r.tab, "tap", screen.Tap, "") }) {
		return fmt.Sprintf("There is no control that reads %q", screen.Tap)
	}
	if screen.State == "" {
		r.await(func() bool { return ask[bool](r.tab, "settle") && !r.shows("loading") })
	} else if !r.await(func() bool { return r.shows(screen.State) }) {
		return fmt.Sprintf("The state %q did not appear", screen.State)
	}
	return ""
}

func (r *review) embed() {
	r.open("")
	if problem := ask[string](r.tab, "embed", assets.Tokens.Color.Bar); problem != "" {
		r.note(fault{"embedded", "The page " + problem}, "", "")
	}
	r.look("embedded")
}

// look measures and pictures the page at each size.
func (r *review) look(screen string) {
	ask[bool](r.tab, "settle")
	for _, size := range sizes {
		r.do(chromedp.EmulateViewport(size[0], size[1]))
		picture := r.screenshot()
		faults := ask[[]fault](
			r.tab,
			"faults",
			webkit.Palette(),
			assets.Tokens.Color.Backdrop,
			assets.Tokens.Size.Target,
		)
		for _, found := range faults {
			r.note(found, screen, fmt.Sprint(size[0]))
		}
		if file := filepath.Join(r.folder, fmt.Sprintf("%s-%d.png", screen, size[0])); r.err == nil {
			r.err, r.screenshots = os.WriteFile(file, picture, 0o644), append(r.screenshots, file)
		}
	}
	for _, event := range r.takeEvents() {
		r.note(event, screen, "")
	}
}

func (r *review) note(found fault, screen, width string) {
	if r.err != nil {
		return
	} else if r.places[found] == nil {
		r.faults, r.places[found] = append(r.faults, found), &place{screen: screen}
	}
	if at := r.places[found]; at.screen == screen && width != "" && !slices.Contains(at.widths, width) {
		at.widths = append(at.widths, width)
	}
}

func (r *review) findings() (all []wire.AppFinding) {
	counts := map[string]int{}
	for _, found := range r.faults {
		message := found.Message
		if at := r.places[found]; at.widths != nil && len(at.widths) < len(sizes) {
			message += fmt.Sprintf(" (screen %s, at %s wide)", at.screen, strings.Join(at.widths, ", "))
		} else if at.screen != "" {
			message += " (screen " + at.screen + ")"
		}
		counts[found.Kind]++
		if counts[found.Kind] <= maxPerKind {
			all = append(all, wire.AppFinding{
				Level: wire.Failure, Field: "design." + found.Kind, Message: message + ".", Fix: fixes[found.Kind],
			})
		}
	}
	for _, state := range slices.Sorted(maps.Keys(r.plan.Without)) {
		all = append(all, wire.AppFinding{
			Level: wire.Warning, Field: "design.state",
			Message: fmt.Sprintf("The state %q was not checked: %s", state, r.plan.Without[state]),
			Fix:     "Remove it from [without] once the app can have it.",
		})
	}
	return all
}
