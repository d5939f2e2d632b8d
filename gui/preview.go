package gui

import (
	"context"
	"net"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/webview"
)

// preview is the screen that shows a live app.
const preview Screen = "preview"

// The widths that a page is laid out at.
const phoneWidth, desktopWidth = 390, 1280

// previewPage shows the live app under a bar that leads back.
type previewPage struct {
	w                 *window
	dir               string
	root              *fyne.Container
	page              *webview.View
	notice            *fyne.Container
	placard           *kit.Placard
	output            *kit.Label
	browser, show     *kit.Button
	attention         attentionButton
	controls, picking *fyne.Container // The bar has one of the two.
	session           string          // The one that the owner came from, if any.
	goBack, cancel    func()
}

// preview shows an app, built from its present source. Back leads to wherever the owner came from.
func (w *window) preview(dir string) {
	if w.locked() || w.screen == preview {
		return
	}
	session, tab := w.terminal.session, w.terminal.tab
	fromTerminal := w.screen == Terminal
	back := func() {
		if fromTerminal {
			w.terminal.showTab(session, tab)
		} else {
			w.openApp(dir)
		}
	}
	p := &previewPage{
		w:       w,
		dir:     dir,
		goBack:  back,
		page:    webview.New(w.stage),
		placard: kit.NewPlacard(),
		output:  kit.NewListing("", kit.Code),
		cancel:  func() {},
	}

	if fromTerminal {
		p.session = session.ID
	}
	p.page.OnPicked = p.stopPicking
	p.page.OnReport = p.handOver

	var widths *kit.Choice[float32]
	choose := func(width float32) {
		widths.Set(width)
		p.page.SetPageWidth(width)
	}
	options := []kit.Option[float32]{{Name: "Phone", Value: phoneWidth}, {Name: "Desktop", Value: desktopWidth}}
	widths = kit.NewChoice(choose, options...)
	if w.frame.Size().Width > kit.Sizes.WideAbove {
		choose(desktopWidth)
	} else {
		choose(phoneWidth)
	}

	p.browser = kit.NewIconButton("Open in your browser", kit.IconLink, nil)
	p.browser.Hide()
	backButton := kit.NewButton("Back", kit.IconLeft, kit.Quiet, back)
	rebuild := kit.NewIconButton("Rebuild and reload", kit.IconReopen, p.enter)
	p.show = kit.NewButton("Show the agent", kit.NoIcon, kit.Standard, p.startPicking)
	p.attention = newAttentionButton(w, true)
	tools := kit.Row(4, backButton, kit.Grow(), p.attention.Button, p.browser, rebuild)
	choices := kit.Tagged(8, kit.Grid(8, 0, widths.View.Objects...), p.show)
	p.controls = kit.Beside(8, 200, tools, choices)
	p.picking = p.newPickingBar()
	p.picking.Hide()
	// The bar keeps its height, so that the page does not move under the finger.
	barHeight := func(width float32) float32 {
		return max(kit.HeightFor(p.controls, width), kit.HeightFor(p.picking, width))
	}
	bars := kit.Tall(barHeight, kit.Stack(p.controls, p.picking))
	bar := kit.Stack(canvas.NewRectangle(kit.Colors.Bar), kit.Pad(8, 4, bars))

	message := kit.Measure(720, kit.Column(12, p.placard.View, p.output))
	p.notice = kit.Stack(kit.NewScroller(kit.Gutter(message)))
	p.root = kit.Under(bar, kit.Stack(p.page, p.notice))
	w.visit(preview, p)
}

func (p *previewPage) view() fyne.CanvasObject { return p.root }
func (p *previewPage) update()                 { p.attention.update() }

func (p *previewPage) enter() {
	p.cancel()
	ctx, cancel := context.WithCancel(context.Background())
	p.cancel = cancel
	const wait = "Its first build can take a minute or two. That goes on if you leave."
	p.placard.Set(kit.IconPlay, kit.Neutral, "Starting the app…", wait, kit.Action{})
	p.output.SetText("")
	p.showNotice(true)
	go func() {
		app, err := p.w.client.Preview(ctx, p.dir)
		var conn net.Conn
		if err == nil {
			conn, err = p.w.client.ViewApp(ctx, p.dir)
		}
		if err == nil {
			err = p.page.Follow(ctx, conn, func() { p.showLive(app) })
		}
		fyne.Do(func() {
			if ctx.Err() == nil {
				p.fail(err)
			}
		})
	}()
}

func (p *previewPage) showNotice(shown bool) {
	kit.SetVisible(p.notice, shown)
	p.page.Veil(shown)
	p.show.SetDisabled(shown)
	p.stopPicking()
}

func (p *previewPage) showLive(app wire.AppProject) {
	if !p.w.options.Kiosk {
		p.browser.OnTap = func() { p.w.terminal.console.OfferLink(app.Preview.URL) }
		p.browser.Show()
	}
	p.showNotice(false)
	p.w.stage.Focus(p.page)
}

func (p *previewPage) fail(err error) {
	what, output, _ := strings.Cut(err.Error(), "\n")
	p.placard.Set(kit.IconAlert, kit.Danger, "The app cannot be shown", what, retryAction(p.enter))
	p.output.SetText(output)
	p.showNotice(true)
}

func (p *previewPage) leave() { p.cancel() }

func (p *previewPage) back() bool {
	if p.page.Picking {
		p.stopPicking()
	} else {
		p.goBack()
	}
	return true
}

func (p *previewPage) newPickingBar() *fyne.Container {
	cancel := kit.NewButton("Cancel", kit.NoIcon, kit.Standard, p.stopPicking)
	whole := kit.NewButton("The whole page", kit.NoIcon, kit.Standard, func() {
		p.page.Report()
		p.stopPicking()
	})
	hint := kit.Pad(8, 0, kit.NewParagraph("Tap the part that you mean.", kit.Strong))
	return kit.Middle(kit.Beside(8, 200, hint, kit.Grid(8, 0, whole, cancel)))
}

func (p *previewPage) startPicking() {
	p.w.Canvas().Unfocus()
	p.w.keyboard.Dismiss()
	p.setPicking(true)
}

func (p *previewPage) stopPicking() { p.setPicking(false) }

func (p *previewPage) setPicking(on bool) {
	p.page.Picking = on
	kit.SetVisible(p.controls, !on)
	kit.SetVisible(p.picking, on)
	p.root.Refresh()
}

// handOver puts a report in the draft of the app's agent, where the owner adds what is wrong and sends it.
func (p *previewPage) handOver(report wire.PageReport) {
	w := p.w
	w.withAgent(p.session, p.dir, func(s wire.Session) {
		w.attachImage(s, "preview", report.JPEG, func() { w.addToDraft(s, report.Text) })
	})
}
