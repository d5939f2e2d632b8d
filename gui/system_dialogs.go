package gui

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/keyboard"
	"archipelago-terminal/gui/kit"
)

// confirmChange asks before a system operation.
func (w *window) confirmChange(title, consequence, verb string, operation string, args ...string) {
	change := func() { w.changeSystem(w.stage.Report, operation, args...) }
	proceed := kit.Action{Name: verb, Kind: kit.Primary, Do: change}
	w.stage.Ask(title, proceed, kit.NewParagraph(consequence, kit.Body))
}

// askText asks for an operation's argument.
func (p *systemPage) askText(title, note string, field *kit.Field, value, operation string) {
	field.SetText(value)
	body := []fyne.CanvasObject{kit.NewParagraph(note, kit.Body), field}
	p.w.showForm(title, "Save", field, body, func(done func(error)) {
		p.w.changeSystem(done, operation, field.Text)
	}).submitOnEnter(field)
	field.SelectAll()
}

func (p *systemPage) askHostname() {
	const note = "Letters, digits and hyphens. A node also gets a new TLS certificate."
	p.askText("Name", note, kit.NewField("Machine name"), p.status.Hostname, "hostname")
}

func (p *systemPage) askTimezone() {
	const note = "Its name, or its largest city."
	p.askText("Time zone", note, kit.NewField("Zone or city"), p.status.Timezone, "timezone")
}

func (p *systemPage) askKey() {
	note := "Whoever has its private half can log in as " + p.status.Login + "."
	p.askText("Add an SSH key", note, kit.NewField("Public key"), "", "ssh add-key")
}

// askDNS takes a provider or addresses. Choosing either clears the other.
func (p *systemPage) askDNS() {
	providers := []kit.Option[string]{
		{Name: "The network's own", Value: "system"},
		{Name: "Cloudflare", Value: "cloudflare"},
		{Name: "Google", Value: "google"},
		{Name: "Quad9", Value: "quad9"},
		{Name: "Mullvad", Value: "mullvad"},
	}
	var answer string
	var choice *kit.Choice[string]
	field := kit.NewField("Up to four addresses")
	choice = kit.NewChoice(func(provider string) {
		field.SetText("")
		choice.Set(provider)
		answer = provider
	}, providers...)
	field.OnChanged = func(typed string) {
		choice.Set("")
		answer = typed
	}

	body := []fyne.CanvasObject{kit.Labelled("Use a provider", choice.View), kit.Labelled("Or your own servers", field)}
	p.w.showForm("DNS", "Save", nil, body, func(done func(error)) {
		servers := strings.Fields(strings.ToLower(strings.ReplaceAll(answer, ",", " ")))
		if len(servers) == 0 {
			done(wire.Errorf(wire.Invalid, "Choose a provider, or give an address."))
			return
		}
		p.w.changeSystem(done, "dns", servers...)
	}).submitOnEnter(field)
}

func (p *systemPage) askKeyboard() {
	var dialog *kit.Layer
	choice := kit.NewChoice(func(layout string) {
		dialog.Close()
		p.w.changeSystem(p.w.stage.Report, "keyboard", layout)
	}, keyboard.Layouts()...)
	choice.Set(p.status.Keyboard)
	note := kit.NewParagraph("For this screen, and for any keyboard that is plugged in.", kit.Body)
	dialog = p.w.stage.ShowDialog(kit.Dialog{Title: "Keyboard layout", Body: []fyne.CanvasObject{note, choice.View}})
}

func (p *systemPage) askSSH() {
	if p.status.SSH {
		const consequence = "Nobody can then log in from another machine. Sessions keep running."
		p.w.confirmChange("Turn SSH off?", consequence, "Turn off", "ssh off")
	} else {
		consequence := "Anyone on the network with " + p.status.Login + "'s password or key can then log in."
		p.w.confirmChange("Turn SSH on?", consequence, "Turn on", "ssh on")
	}
}

func (p *systemPage) askReboot() {
	const consequence = "Every session is interrupted, and unsaved work in it is lost."
	p.w.confirmChange("Restart the machine?", consequence, "Restart now", "reboot")
}

func (p *systemPage) askShutdown() {
	const consequence = "The node's apps stop, and every session is interrupted, with its unsaved work. " +
		"The machine stays off until someone presses its power button."
	p.w.confirmChange("Shut the machine down?", consequence, "Shut down now", "shutdown")
}

func (p *systemPage) askAllow(name, minutes string) {
	const consequence = "Until then every session and agent can change the network, stop apps, " +
		"update and restart this machine."
	p.w.confirmChange(name+"?", consequence, "Allow", "allow", minutes)
}

// showResult opens a dialog, and fills it with an operation's answer.
func showResult[T any](
	w *window, title string, draw func(T) []fyne.CanvasObject, operation string, args ...string,
) {
	body := kit.Column(8, kit.NewLabel("Loading…", kit.Caption))
	problem := kit.NewAlert()
	load := func() {
		perform(w, func(result T, err error) {
			problem.SetError(err)
			if err == nil {
				body.Objects = draw(result)
			} else {
				body.Objects = nil
			}
			body.Refresh()
			w.stage.Arrange()
		}, operation, args...)
	}
	w.stage.ShowDialog(kit.Dialog{
		Title:   title,
		Body:    []fyne.CanvasObject{body},
		Alert:   problem,
		Buttons: []fyne.CanvasObject{kit.NewButton("Refresh", kit.IconReopen, kit.Standard, load)},
	})
	load()
}

func orElse(rows []fyne.CanvasObject, empty string) []fyne.CanvasObject {
	if len(rows) == 0 {
		return []fyne.CanvasObject{kit.NewParagraph(empty, kit.Body)}
	}
	return rows
}

func listRow(name, detail string, open func()) *kit.Button {
	text := kit.Column(0, kit.NewParagraph(name, kit.Strong), kit.NewParagraph(detail, kit.Caption))
	return kit.NewTile(name, kit.Standard, kit.Pad(12, 8, text), open)
}

func (w *window) showWiFi() {
	showResult(w, "Wi-Fi", func(networks []wire.WiFi) (rows []fyne.CanvasObject) {
		for _, n := range networks {
			detail := words.Dotted(fmt.Sprintf("Signal %d %%", n.Signal), cmp.Or(n.Security, "Open"))
			rows = append(rows, listRow(n.SSID, detail, func() { w.askWiFiPassword(n.SSID) }))
		}
		return orElse(rows, "No network is in range, or this machine has no Wi-Fi.")
	}, "wifi list")
}

// askWiFiPassword also closes the list of networks, once one is joined.
func (w *window) askWiFiPassword(ssid string) {
	password := kit.NewSecretField("Wi-Fi password")
	note := kit.NewParagraph("Leave the password blank for an open network.", kit.Body)
	w.showForm("Join "+quoted(ssid), "Join", password, []fyne.CanvasObject{note, password}, func(done func(error)) {
		joined := func(err error) {
			done(err)
			if err == nil {
				w.stage.CloseLayers()
			}
		}
		w.changeSystem(joined, "wifi join", ssid, password.Text)
	}).submitOnEnter(password)
}

func (p *systemPage) askService() {
	services := []struct{ name, about string }{
		{"archipelago", "The node's backend"},
		{"nginx", "The dashboard's web server"},
		{"ssh", "Logins"},
		{"NetworkManager", "The network"},
		{"archy", "This terminal"},
	}
	var rows []fyne.CanvasObject
	for _, service := range services {
		rows = append(rows, listRow(service.name, service.about, func() { p.w.showLog("logs", service.name) }))
	}
	p.w.stage.ShowDialog(kit.Dialog{Title: "Service logs", Body: []fyne.CanvasObject{kit.Column(8, rows...)}})
}

func (w *window) showLog(operation, name string) {
	showResult(w, name+", newest first", func(lines []string) (rows []fyne.CanvasObject) {
		for i := range lines {
			rows = append(rows, kit.NewParagraph(fmt.Sprintf("%.400s", words.LogLine(lines[len(lines)-1-i])), kit.Code))
		}
		return orElse(rows, "The log is empty.")
	}, operation, name)
}

func (p *systemPage) showUpdate() {
	showResult(p.w, "Updates", func(update wire.Update) []fyne.CanvasObject {
		rows := []fyne.CanvasObject{kit.NewParagraph(words.Update(update), kit.Control)}
		if update.Available != "" {
			rows = append(rows, kit.NewButton("Update", kit.IconToEnd, kit.Primary, func() {
				const consequence = "The node downloads and applies it, and its backend restarts. " +
					"Sessions keep running."
				p.w.confirmChange("Update to "+update.Available+"?", consequence, "Update now", "update apply")
			}))
		}
		if update.CanRollBack {
			rows = append(rows, kit.NewButton("Roll back", kit.IconReopen, kit.Standard, func() {
				const consequence = "The node returns to its previous software. Sessions keep running."
				p.w.confirmChange("Roll back?", consequence, "Roll back now", "update rollback")
			}))
		}
		return rows
	}, "update check")
}
