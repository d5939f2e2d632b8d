package gui

import (
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/platform/machine"
)

// installation is a command of archy's that installs something on a node, less its --node.
type installation struct {
	w       *window
	back    Screen
	command []string
}

func (w *window) askInstall(dir string) { w.askNode(Apps, "app", "install", dir) }

// askNode offers to run a command that installs. It asks for an address only where this machine is no node.
func (w *window) askNode(back Screen, command ...string) {
	i := installation{w: w, back: back, command: command}
	// The helper is not asked, because a session could make it name another host.
	if here := machine.Kind(); here.Installed && here.Node && accounts.Login() != "" {
		i.askHere(accounts.Login())
	} else {
		i.askElsewhere()
	}
}

// askHere names the two passwords that the install will ask for. It logs in over SSH, so if that is off it
// first offers to turn it on.
func (i installation) askHere(operator string) {
	w := i.w
	about := "You give the login password of " + quoted(operator) + ", see the plan, " +
		"and then give the dashboard's password. Nothing is published."
	body := []fyne.CanvasObject{kit.NewParagraph(about, kit.Body)}
	verb := "See the plan"
	sshIsOn := w.state.node.SSH
	if !sshIsOn {
		const aboutSSH = "Installing needs SSH, which is off. Once it is on, anyone on the network with that " +
			"password or a key can log in. You can turn it off again under System."
		body = append(body, kit.NewParagraph(aboutSSH, kit.Control))
		verb = "Turn SSH on"
	}

	var dialog *form
	elsewhere := kit.NewButton("Use another node", kit.NoIcon, kit.Standard, func() {
		dialog.layer.Close()
		i.askElsewhere()
	})
	dialog = w.showForm("Install on this node", verb, nil, append(body, elsewhere), func(done func(error)) {
		proceed := func(err error) {
			if err == nil {
				err = i.run(operator + "@localhost")
			}
			done(err)
		}
		if sshIsOn {
			proceed(nil)
		} else {
			w.changeSystem(proceed, "ssh on")
		}
	})
}

func (i installation) askElsewhere() {
	login := kit.NewField("user@node.local")
	const about = "A node is your Archipelago server. " +
		"You are asked for the password of this login, shown the plan, " +
		"and then asked for the password of its web dashboard. The app is not published anywhere."
	body := []fyne.CanvasObject{
		kit.Labelled("How you log in to it over SSH", login),
		kit.NewParagraph(about, kit.Body),
	}
	i.w.showForm("Install on a node", "See the plan", login, body, func(done func(error)) {
		done(i.run(strings.TrimSpace(login.Text)))
	}).submitOnEnter(login)
}

func (i installation) run(login string) error {
	switch {
	case i.w.options.Demo:
		return wire.Errorf(wire.Denied, "A demo installs nothing.")
	case login == "":
		return wire.Errorf(wire.Invalid, "Say which node, as in archipelago@node.local.")
	}
	return i.w.install(i.back, append(i.command, "--node="+login)...)
}
