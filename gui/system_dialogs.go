package gui

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// confirm asks before an operation.
func (p *systemPage) confirm(title, consequence, verb string, operation string, args ...string) {
	proceed := kit.Action{Name: verb, Kind: kit.Primary, Do: func() { p.change(operation, args...) }}
	p.w.stage.Ask(title, proceed, kit.NewParagraph(consequence, kit.Body))
}

// askText asks for an operation's last argument.
func (p *systemPage) askText(title, note string, field *kit.Field, value, operation string, args ...string) {
	field.SetText(value)
	body := []fyne.CanvasObject{kit.NewParagraph(note, kit.Body), field}
	p.w.showForm(title, "Save", field, body, func(done func(error)) {
		p.changeThen(done, operation, append(args, field.Text)...)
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

func (p *systemPage) askDNS() {
	field := kit.NewField("Provider or addresses")
	note := kit.NewParagraph("Type system, cloudflare, google, quad9, mullvad, or up to four addresses.", kit.Body)
	body := []fyne.CanvasObject{note, field}
	p.w.showForm("DNS", "Save", field, body, func(done func(error)) {
		typed := strings.ToLower(cmp.Or(field.Text, "system"))
		servers := strings.Fields(strings.ReplaceAll(typed, ",", " "))
		p.changeThen(done, "dns", servers...)
	}).submitOnEnter(field)
}

func (p *systemPage) askSSH() {
	if p.status.SSH {
		const consequence = "Nobody can then log in from another machine. Sessions keep running."
		p.confirm("Turn SSH off?", consequence, "Turn off", "ssh off")
	} else {
		consequence := "Anyone on the network with " + p.status.Login + "'s password or key can then log in."
		p.confirm("Turn SSH on?", consequence, "Turn on", "ssh on")
	}
}

func (p *systemPage) askReboot() {
	const consequence = "Every session is interrupted, and unsaved work in it is lost."
	p.confirm("Restart the machine?", consequence, "Restart now", "reboot")
}

func (p *systemPage) askAllow(name, minutes string) {
	const consequence = "Until then every session and agent can change the network, stop apps, " +
		"update and restart this machine."
	p.confirm(name+"?", consequence, "Allow", "allow", minutes)
}

// showResult opens a dialog, and fills it with an operation's answer.
func showResult[T any](
	p *systemPage, title string, draw func(T) []fyne.CanvasObject, operation string, args ...string,
) {
	body := kit.Column(8, kit.NewLabel("Loading…", kit.Caption))
	problem := kit.NewAlert()
	load := func() {
		perform(p.w, func(result T, err error) {
			problem.SetError(err)
			if err == nil {
				body.Objects = draw(result)
			} else {
				body.Objects = nil
			}
			body.Refresh()
			p.w.stage.Arrange()
		}, operation, args...)
	}
	p.w.stage.ShowDialog(kit.Dialog{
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

func (p *systemPage) showWiFi() {
	showResult(p, "Wi-Fi", func(networks []wire.WiFi) (rows []fyne.CanvasObject) {
		for _, n := range networks {
			detail := words.Dotted(fmt.Sprintf("Signal %d %%", n.Signal), cmp.Or(n.Security, "Open"))
			rows = append(rows, listRow(n.SSID, detail, func() {
				const note = "Leave the password blank for an open network."
				password := kit.NewSecretField("Wi-Fi password")
				p.askText("Join "+quoted(n.SSID), note, password, "", "wifi join", n.SSID)
			}))
		}
		return orElse(rows, "No network is in range, or this machine has no Wi-Fi.")
	}, "wifi list")
}

func (p *systemPage) showApps() {
	showResult(p, "Apps", func(apps []wire.App) (rows []fyne.CanvasObject) {
		for _, app := range apps {
			row := listRow(app.ID, app.State, nil)
			row.OnTap = func() {
				p.w.stage.ShowMenu(row, []kit.Action{
					{Name: "Show its log", Icon: kit.IconSearch, Do: func() { p.showLog("app logs", app.ID) }},
					{Name: "Start it", Icon: kit.IconPlay, Do: func() { p.change("app start", app.ID) }},
					{Name: "Restart it", Icon: kit.IconReopen, Do: func() { p.change("app restart", app.ID) }},
					{Name: "Stop it", Icon: kit.IconPower, Kind: kit.Destructive, Do: func() {
						p.change("app stop", app.ID)
					}},
				})
			}
			rows = append(rows, row)
		}
		return orElse(rows, "The node has no apps.")
	}, "app list")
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
		rows = append(rows, listRow(service.name, service.about, func() { p.showLog("logs", service.name) }))
	}
	p.w.stage.ShowDialog(kit.Dialog{Title: "Service logs", Body: []fyne.CanvasObject{kit.Column(8, rows...)}})
}

func (p *systemPage) showLog(operation, name string) {
	showResult(p, name+", newest first", func(lines []string) (rows []fyne.CanvasObject) {
		for i := range lines {
			rows = append(rows, kit.NewParagraph(fmt.Sprintf("%.400s", words.LogLine(lines[len(lines)-1-i])), kit.Code))
		}
		return orElse(rows, "The log is empty.")
	}, operation, name)
}

func (p *systemPage) showUpdate() {
	showResult(p, "Updates", func(update wire.Update) []fyne.CanvasObject {
		rows := []fyne.CanvasObject{kit.NewParagraph(words.Update(update), kit.Control)}
		if update.Available != "" {
			rows = append(rows, kit.NewButton("Update", kit.IconToEnd, kit.Primary, func() {
				const consequence = "The node downloads and applies it, and its backend restarts. " +
					"Sessions keep running."
				p.confirm("Update to "+update.Available+"?", consequence, "Update now", "update apply")
			}))
		}
		if update.CanRollBack {
			rows = append(rows, kit.NewButton("Roll back", kit.IconReopen, kit.Standard, func() {
				const consequence = "The node returns to its previous software. Sessions keep running."
				p.confirm("Roll back?", consequence, "Roll back now", "update rollback")
			}))
		}
		return rows
	}, "update check")
}
