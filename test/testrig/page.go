package testrig

import (
	_ "embed"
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

//go:embed aim.js
var fingerScript string

// point evaluates a call of aim.js that gives a point, or says why there is none.
func (p *Page) point(call string) (x, y float64, err error) {
	answer, err := p.engine.evaluate(fingerScript + "Promise.resolve(String(" + call + "))")
	if err != nil {
		return 0, 0, err
	}
	if _, err := fmt.Sscanf(answer, "%g,%g", &x, &y); err != nil {
		return 0, 0, fmt.Errorf("%s: %.100s", call, answer)
	}
	return x, y, nil
}

// tap touches what a finder of aim.js finds. When it returns, the page has had exactly one click, and had it there.
func (p *Page) tap(finder, text string) {
	p.t.Helper()
	Eventually(p.t, func() error {
		x, y, err := p.point(fmt.Sprintf("finger.aim(() => finger.%s(%s))", finder, quote(text)))
		if err != nil {
			return err
		}
		p.must(p.engine.tapAt(x, y))
		// Any other answer means that the tap has led to another document.
		if p.Eval("finger.landed()") == "false" {
			return fmt.Errorf("%q did not stay under the finger", text)
		}
		return nil
	})
}

// Tap touches the control whose name begins so, once that is enabled. A row or a line is found by any of its text.
func (p *Page) Tap(name string) {
	p.t.Helper()
	p.tap("findControl", name)
}

// TapOnTerminal touches some text that the terminal shows.
func (p *Page) TapOnTerminal(text string) {
	p.t.Helper()
	p.tap("findOnTerminal", text)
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

// move makes a step in the page's own history, and waits until the page has followed it.
func (p *Page) move(step string) {
	p.t.Helper()
	const script = `new Promise((moved) => {
		addEventListener("popstate", () => setTimeout(moved, 0, ""), {once: true})
		%s
	})`
	_, err := p.engine.evaluate(fmt.Sprintf(script, step))
	p.must(err)
}

// Go follows a link within the page, such as "/runs".
func (p *Page) Go(address string) {
	p.t.Helper()
	if p.Eval("location.hash") != "#"+address {
		p.move("location.assign(" + quote("#"+address) + ")")
	}
}

// Back presses the browser's Back, which must lead to another address of the same page.
func (p *Page) Back() {
	p.t.Helper()
	p.move("history.back()")
}

// AwaitTerminal waits until the terminal is connected, and has the keys.
func (p *Page) AwaitTerminal() {
	p.t.Helper()
	const focused = `document.activeElement.matches(".xterm textarea")`
	p.Await(focused+` && document.querySelector(".page-title small").innerText`, "Connected")
}
