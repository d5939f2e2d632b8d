package gui

import (
	"cmp"
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/keyboard"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/platform/machine"
)

// prompts are the words for each proof.
var prompts = map[wire.Proof]struct{ field, detail, instead string }{
	wire.NodePassword: {"Dashboard password", "Use the password of this node's dashboard.", "Use the password"},
	wire.NodeCode:     {"Second factor", "Enter the code from your authenticator, or a backup code.", ""},
	wire.Passphrase:   {"Passphrase", "Use this screen's own passphrase.", "Use the passphrase"},
}

// lockPage is the welcome panel of a locked kiosk: the time, the node's name and address, and the way in.
type lockPage struct {
	lock *lock
	view *fyne.Container

	clock      *fyne.Container
	time, date *kit.Label
	waiting    *kit.Badge

	greeting, form, claim *fyne.Container
	name, address, detail *kit.Label
	reason, claimCommand  *kit.Label
	begin, submit, other  *kit.Button
	layout                *kit.Choice[string]
	secret                *kit.Field
	problem               *kit.Alert

	proof wire.Proof // What the form asks for; empty while it is closed.
}

func newLockPage(l *lock) *lockPage {
	p := &lockPage{
		lock:         l,
		time:         kit.NewLabel("", kit.Clock).Centred(),
		date:         kit.NewLabel("", kit.Control.Fixed()).Centred(),
		waiting:      kit.NewBadge(),
		problem:      kit.NewAlert(),
		secret:       kit.NewSecretField(""),
		name:         kit.NewParagraph("", kit.PageTitle).Centred(),
		address:      kit.NewListing("", kit.Code).Centred(),
		detail:       kit.NewParagraph("", kit.Body),
		reason:       kit.NewParagraph("", kit.Body),
		claimCommand: kit.NewParagraph("", kit.Code.In(kit.Colors.Title)),
	}
	p.begin = kit.NewButton("Sign in", kit.IconLock, kit.Primary, p.open)
	p.submit = kit.NewButton("Unlock", kit.NoIcon, kit.Primary, p.send)
	p.other = kit.NewButton("", kit.NoIcon, kit.Standard, func() { p.ask(p.alternative()) })
	p.secret.OnSubmitted = func(string) { p.submit.Tap() }
	p.layout = kit.NewChoice(func(layout string) {
		command(func(ctx context.Context) error { return l.owner.SetKeyboard(ctx, layout) }, p.problem.SetError)
	}, keyboard.Layouts()...)

	demo := kit.NewAlert()
	if hint := l.w.options.DemoPassphrase; hint != "" {
		demo.Set("This is a demo. Its passphrase is "+quoted(hint)+".", kit.Info)
	}
	p.claim = kit.Column(12, p.reason, kit.Inset(p.claimCommand))
	logo := kit.Centre(kit.NewLogo(72))
	identity := kit.Column(8, p.name, p.address, kit.Centre(p.waiting.View))
	p.greeting = kit.Column(16, logo, identity, p.claim, p.begin)

	entry := kit.Beside(8, 140, p.secret, p.submit)
	p.form = kit.Column(12, kit.Labelled("Keyboard layout", p.layout.View), p.detail, entry)
	cancel := kit.NewButton("Cancel", kit.NoIcon, kit.Standard, p.reset)
	p.form.Add(p.problem.View)
	p.form.Add(kit.Grid(8, 0, cancel, p.other))
	card := kit.Measure(kit.Sizes.Dialog, kit.Card(kit.Column(12, p.greeting, p.form, demo.View)))
	p.clock = kit.Column(0, kit.Room(16), p.time, p.date)
	middle := kit.Middle(kit.NewScroller(kit.Pad(16, 12, card)))
	// A column takes no room while the clock in it is hidden.
	p.view = kit.Stack(kit.NewBackdrop(), kit.Under(kit.Column(0, p.clock), middle))
	return p
}

func (p *lockPage) showTime() {
	now := machine.Now()
	p.time.SetText(now.Format("15:04"))
	p.date.SetText(now.Format("Monday 2 January"))
}

// usual is the proof to ask for first, or "" on a machine that nobody can sign in to yet.
func (p *lockPage) usual() wire.Proof {
	switch state := p.lock.state; {
	case p.lock.err != nil:
	case state.Node == wire.NodeReady:
		return wire.NodePassword
	case state.HasPassphrase:
		return wire.Passphrase
	}
	return ""
}

func (p *lockPage) alternative() wire.Proof {
	if p.proof != wire.Passphrase && p.lock.state.HasPassphrase {
		return wire.Passphrase
	}
	if p.proof == wire.Passphrase && p.lock.state.Node == wire.NodeReady {
		return wire.NodePassword
	}
	return ""
}

func (p *lockPage) open() { p.ask(p.usual()) }

// reset closes the form, and forgets what was typed.
func (p *lockPage) reset() { p.ask("") }

func (p *lockPage) ask(proof wire.Proof) {
	p.proof = proof
	p.secret.SetPlaceHolder(prompts[proof].field)
	p.secret.SetText("")
	p.problem.SetError(nil)
	p.update()
	if stage := p.lock.w.stage; proof != "" {
		stage.Focus(p.secret)
		stage.Keyboard.Invite()
	} else if stage.Focused() == p.secret || kit.Find(stage.View, stage.Focused()) == nil {
		p.lock.w.Canvas().Unfocus()
		stage.Keyboard.Review()
	}
}

// typedRune opens the form on any key, and does not lose that key.
func (p *lockPage) typedRune(r rune) {
	if p.proof == "" {
		p.open()
	}
	if p.proof != "" && r != '\r' {
		p.lock.w.stage.Focus(p.secret)
		p.secret.TypedRune(r)
	}
}

func (p *lockPage) send() {
	proof, secret := p.proof, p.secret.Text
	if secret == "" {
		return // A stray Enter does not count as a failed try.
	}
	p.secret.SetText("")
	p.submit.SetDisabled(true)
	unlock := func(ctx context.Context) (wire.Lock, error) { return p.lock.owner.Unlock(ctx, proof, secret) }
	request(unlock, func(state wire.Lock, err error) {
		p.submit.SetDisabled(false)
		if err == nil && state.NeedsCode {
			p.ask(wire.NodeCode)
		} else if p.proof == wire.NodeCode && state.Locked && !state.NeedsCode {
			p.open() // The code came too long after the password, so start again.
		}
		p.problem.SetError(err)
		if err != nil {
			p.lock.w.stage.Reveal(p.problem.View)
		}
	})
}

func (p *lockPage) update() {
	l := p.lock
	if p.proof != "" && p.usual() == "" {
		p.reset() // There is no way in any more.
		return
	}
	p.showTime()
	kit.SetVisible(p.clock, p.proof == "")
	kit.SetVisible(p.greeting, p.proof == "")
	kit.SetVisible(p.form, p.proof != "")
	p.name.SetText(cmp.Or(l.state.NodeName, "Archipelago"))
	p.address.SetText(strings.Join(l.state.Addresses[:min(len(l.state.Addresses), 2)], "\n"))
	if l.known && len(l.state.Addresses) == 0 {
		p.address.SetText("No network")
	}
	p.layout.Set(cmp.Or(l.state.Keyboard, keyboard.Layouts()[0].Value))
	p.detail.SetText(prompts[p.proof].detail)
	p.other.Become(kit.Action{Name: prompts[p.alternative()].instead, Do: p.other.OnTap})

	reason, advice := p.obstacle()
	p.reason.SetText(reason)
	p.claimCommand.SetText(advice)
	kit.SetVisible(p.claim, reason != "")
	kit.SetVisible(p.claim.Objects[1], advice != "")
	kit.SetVisible(p.begin, reason == "")
}

// obstacle says why nobody can sign in now, and gives the command that fixes that.
func (p *lockPage) obstacle() (reason, advice string) {
	switch l := p.lock; {
	case l.err != nil:
		return kit.Sentence(l.err) + " This screen keeps trying, and sessions keep running.", ""
	case !l.known:
		return "Starting…", ""
	case p.usual() != "":
		return "", ""
	case l.state.Node == wire.NodeDown:
		const nodeDown = "The node is not answering yet, so its password cannot be checked. " +
			"To sign in without it, an administrator can set a passphrase:"
		return nodeDown, l.state.ClaimCommand
	default:
		const unclaimed = "Nobody can sign in here yet. Log in over SSH as an administrator, and set a passphrase:"
		return unclaimed, l.state.ClaimCommand
	}
}
