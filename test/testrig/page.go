package testrig

import (
	"fmt"
	"strings"
	"testing"
)

// engine is what a Page needs of a browser.
type engine interface {
	// evaluate returns the string that a script's promise gives.
	evaluate(script string) (string, error)
	tapAt(x, y float64) error
	press(keys string) error
}

// Page is a web page, used as its owner would use it, in any browser.
type Page struct {
	t      testing.TB
	engine engine
}

func (p *Page) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Eval returns an expression's value as text, or what it threw.
func (p *Page) Eval(expression string) string {
	value, err := p.engine.evaluate("(async () => String(await (" + expression + ")))()")
	if err != nil {
		return "threw " + err.Error()
	}
	return value
}

// Await waits until an expression's value holds some text.
func (p *Page) Await(expression, text string) {
	p.t.Helper()
	Eventually(p.t, func() error {
		if got := p.Eval(expression); !strings.Contains(got, text) {
			return fmt.Errorf("%.200s is %.300q, want %q", expression, got, text)
		}
		return nil
	})
}

const pageText = `document.body.innerText.replaceAll("\u00a0", " ")`

// See waits for text on the page.
func (p *Page) See(text string) {
	p.t.Helper()
	p.Await(pageText, text)
}

// SeeNo waits until the page is without some text.
func (p *Page) SeeNo(text string) {
	p.t.Helper()
	p.Await(pageText+".includes("+quote(text)+")", "false")
}

// findControl prefers a control of exactly that name. It waits two frames, since one that is about to move
// would be missed.
const findControl = `(async (name) => {
	const scope = [...document.querySelectorAll(":modal")].at(-1) ?? document
	const nameOf = (e) => (e.ariaLabel ?? e.innerText).trim().replace(/\s+/g, " ")
	const all = scope.querySelectorAll("a, button, label, summary, textarea, input[aria-label], [role=button]")
	const controls = [...all].filter((e) => e.checkVisibility())
	const control = controls.find((e) => nameOf(e) == name) ?? controls.find((e) => nameOf(e).startsWith(name)) ??
		controls.find((e) => e.role == "button" && nameOf(e).includes(name))
	if (!control) return "missing"
	if (control.disabled) return "disabled"
	const isReached = () => {
		const {x, y, width, height} = control.getBoundingClientRect()
		return control.contains(document.elementFromPoint(x + width / 2, y + height / 2))
	}
	if (!isReached()) control.scrollIntoView({block: "center", inline: "center"})
	const before = control.getBoundingClientRect()
	await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))
	const {x, y, width, height} = control.getBoundingClientRect()
	if (x != before.x || y != before.y) return "moving"
	return isReached() ? [x + width / 2, y + height / 2] : "covered"
})(%s)`

// locate waits until an expression gives a point.
func (p *Page) locate(what, expression string) (x, y float64) {
	p.t.Helper()
	Eventually(p.t, func() error {
		place := p.Eval(expression)
		if _, err := fmt.Sscanf(place, "%g,%g", &x, &y); err != nil {
			return fmt.Errorf("%q cannot be tapped: %.100s", what, place)
		}
		return nil
	})
	return x, y
}

// Tap touches the control whose name begins so, once that is enabled.
func (p *Page) Tap(name string) {
	p.t.Helper()
	p.must(p.engine.tapAt(p.locate(name, fmt.Sprintf(findControl, quote(name)))))
}

// findOnTerminal gives the middle of the first character of some text.
const findOnTerminal = `((text) => {
	const row = [...document.querySelectorAll(".xterm-rows > div")].find((row) => row.textContent.includes(text))
	let offset = row.textContent.indexOf(text)
	const nodes = document.createTreeWalker(row, NodeFilter.SHOW_TEXT)
	while (nodes.nextNode().length <= offset) offset -= nodes.currentNode.length
	const range = new Range()
	range.setStart(nodes.currentNode, offset)
	range.setEnd(nodes.currentNode, offset + 1)
	const {x, y, width, height} = range.getBoundingClientRect()
	return [x + width / 2, y + height / 2]
})(%s)`

// TapOnTerminal touches some text that the terminal shows.
func (p *Page) TapOnTerminal(text string) {
	p.t.Helper()
	p.must(p.engine.tapAt(p.locate(text, fmt.Sprintf(findOnTerminal, quote(text)))))
}

// Type sends keys to whatever has the focus.
func (p *Page) Type(text string) {
	p.t.Helper()
	p.must(p.engine.press(text))
}

// Fill taps a field, and types in it.
func (p *Page) Fill(label, text string) {
	p.t.Helper()
	p.Tap(label)
	p.Await(`document.activeElement.matches("input, textarea")`, "true")
	p.Type(text)
}

// Go follows a link within the page, such as "/runs".
func (p *Page) Go(address string) { p.Eval("location.hash = " + quote("#"+address)) }

// AwaitTerminal waits until the terminal is connected, and has the keys.
func (p *Page) AwaitTerminal() {
	p.t.Helper()
	const focused = `document.activeElement.matches(".xterm textarea")`
	p.Await(focused+` && document.querySelector(".page-title small").innerText`, "Connected")
}
