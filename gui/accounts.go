package gui

import (
	"cmp"
	"context"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// Accounts is the screen of the agents' sign-ins, and of what the owner lets them do.
const Accounts Screen = "accounts"

type accountsPage struct {
	scrollingPage
	list     *cardList[wire.Account]
	note     *kit.Label
	consents map[string]*kit.Toggle
	asked    bool // Once in each visit, since every agent is asked whether it is signed in.
}

func newAccountsPage(w *window) page {
	p := &accountsPage{
		list:     newCardList(kit.Column(8), func(a wire.Account) string { return a.ID }, w.newAccountRow),
		note:     kit.NewListing("Asking the agents…", kit.Body),
		consents: map[string]*kit.Toggle{},
	}
	toggles := kit.Column(0)
	for _, q := range wire.Questions {
		p.consents[q.Value] = kit.NewToggle(q.Title, q.Detail, func(on bool) {
			command(func(ctx context.Context) error { return w.client.Consent(ctx, q.Value, on) }, w.stage.Report)
		})
		toggles.Add(p.consents[q.Value].View)
	}
	add := kit.NewButton("Add an account", kit.IconPlus, kit.Standard, w.askAccount)
	p.scrollingPage = newScrollingPage(w, "Accounts", add,
		kit.Section("Sign-ins", p.note, p.list.view), kit.Section("What agents may do", toggles))
	p.subtitle.Hide()
	return p
}

func (p *accountsPage) leave() { p.asked = false }

func (p *accountsPage) update() {
	if !p.showState(false) {
		return
	}
	for question, toggle := range p.consents {
		toggle.Set(p.w.state.settings.Consents[question])
	}
	if p.asked || !p.mayAsk() {
		return
	}
	p.asked = true
	wanted := wire.UsageRequest{Range: "day", SignIns: true}
	request(func(ctx context.Context) (wire.Usage, error) { return p.w.client.Usage(ctx, wanted) }, p.showAccounts)
}

func (p *accountsPage) showAccounts(usage wire.Usage, err error) {
	installed := those(usage.Accounts, func(a wire.Account) bool { return a.Installed })
	p.note.SetText(cmp.Or(kit.Sentence(err), "No agent is installed yet. Setup can install one."))
	kit.SetVisible(p.note, len(installed) == 0)
	p.list.showOrHide(installed)
}

func (w *window) newAccountRow(first wire.Account) card[wire.Account] {
	standing := kit.NewListing("", kit.Caption)
	signIn := kit.NewButton("Sign in", kit.NoIcon, kit.Standard, func() {
		wanted := wire.NewAgent{Account: first.ID, SignIn: true}
		w.terminal.open(func(ctx context.Context) (wire.Session, error) { return w.client.StartAgent(ctx, wanted) })
	})
	about := kit.Column(2, kit.NewListing(first.Title, kit.Strong), standing)
	show := func(a wire.Account) {
		standing.SetText(cmp.Or(words.Obstacle(a, time.Now()), "Ready"))
		kit.SetVisible(signIn, a.SignedOut)
	}
	return card[wire.Account]{view: kit.Inset(kit.Beside(12, 160, about, signIn)), show: show}
}

// askAccount adds a named account, and opens its sign-in.
func (w *window) askAccount() {
	var choices []wire.Option
	for _, agent := range agents.BuiltIn() {
		choices = append(choices, wire.Option{Value: agent.Name, Title: agent.Title})
	}
	fields := []wire.Field{
		{Name: "agent", Label: "Agent", Kind: wire.ChoiceField, Options: choices},
		{Name: "name", Label: "A name, such as work", Kind: wire.TextField},
	}
	var f *form
	answers := newAnswerForm(w, fields, func() { f.submit.Tap() })
	f = w.showForm("Add an account", "Sign in", nil, []fyne.CanvasObject{answers.view}, func(done func(error)) {
		id := answers.values()["agent"] + "/" + strings.ToLower(strings.TrimSpace(answers.values()["name"]))
		request(func(ctx context.Context) (wire.Session, error) {
			if err := w.client.AddAccount(ctx, id); err != nil {
				return wire.Session{}, err
			}
			return w.client.StartAgent(ctx, wire.NewAgent{Account: id, SignIn: true})
		}, func(s wire.Session, err error) {
			done(err)
			if err == nil {
				w.terminal.resume(s.ID)
			}
		})
	})
}
