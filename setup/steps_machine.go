package setup

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/machine"
)

// These steps only verify. The front end has first asked the owner service for each field's Operation.

var keyboardStep = step{
	id: "keyboard", title: "Keyboard", summary: "The layout that you type with.",
	describe: func(e *Engine, _ context.Context, form *wire.Form) error {
		field := wire.Field{Name: "layout", Label: "Layout", Kind: wire.ChoiceField, Value: e.layout(), Required: true,
			Options: []wire.Option{
				{Value: "us", Title: "English (US)"}, {Value: "de", Title: "Deutsch"}, {Value: "fr", Title: "Français"},
			}}
		if !slices.ContainsFunc(field.Options, func(o wire.Option) bool { return o.Value == field.Value }) {
			keep := wire.Option{Value: field.Value, Title: "Keep " + field.Value, Detail: "On the consoles only"}
			field.Options = append(field.Options, keep)
		}
		if machine.Kind().Installed {
			field.Operation = "keyboard"
		} else {
			form.Note = "In a preview this sets the on-screen keyboard. Your desktop keeps its own layout."
		}
		form.Fields = []wire.Field{field}
		return nil
	},
	run: func(e *Engine, r *run) (string, error) {
		if !machine.Kind().Installed {
			if err := e.SetKeyboard(r.answers["layout"]); err != nil {
				return "", err
			}
		}
		return "The keyboard has the layout “" + e.layout() + "”.", agrees("keyboard", e.layout(), r.answers["layout"])
	},
}

func (e *Engine) layout() string {
	if system := machine.Describe(); system.Installed {
		return cmp.Or(system.Keyboard, "us")
	}
	return cmp.Or(e.Keyboard(), "us")
}

func agrees(operation, found, wanted string) error {
	if strings.EqualFold(found, wanted) {
		return nil
	}
	return wire.Errorf(wire.Failed, "The machine has %q, not %q. "+
		"Try again, or run `archy system %s`.", found, wanted, operation)
}

var networkStep = step{
	id: "network", title: "Network and access", summary: "How you reach this machine from another.",
	describe: func(_ *Engine, _ context.Context, form *wire.Form) error {
		system := machine.Describe()
		clock, ssh := "not yet set from the network", "Off"
		if system.ClockSynced {
			clock = "set from the network"
		}
		if system.SSH && len(system.Addresses) > 0 {
			ssh = "ssh " + system.Login + "@" + system.Addresses[0]
			form.QR = "ssh://" + system.Login + "@" + net.JoinHostPort(system.Addresses[0], "22")
		}
		form.Action, form.Facts = "Check", []wire.Fact{
			{Label: "Addresses", Value: cmp.Or(strings.Join(system.Addresses, ", "), "None")},
			{Label: "Clock", Value: time.Now().UTC().Format("2 Jan 15:04 MST") + ", " + clock},
			{Label: "SSH", Value: ssh},
		}
		form.Note = obstacle("system ssh add-key")
		if form.Note == "" {
			form.Note = "Wi-Fi and SSH are under System in Settings, and in the command archy system."
			form.Fields = []wire.Field{{
				Name: "ssh_key", Label: "An SSH public key for " + system.Login + " (optional)",
				Kind: wire.TextField, Operation: "ssh add-key",
			}}
		} else {
			form.Note = "A preview leaves the network and SSH keys to your computer's own settings."
		}
		return nil
	},
	run: func(*Engine, *run) (string, error) {
		addresses := machine.Addresses()
		if len(addresses) == 0 {
			return "", wire.Errorf(wire.Unavailable, "This machine has no network address. "+
				"Plug in a cable or join Wi-Fi, and check again. Most other steps work offline.")
		}
		return "This machine has the address " + addresses[0] + ".", nil
	},
}

func obstacle(command string) string {
	entry, _ := catalog.Find(command)
	return entry.Obstacle(machine.Kind())
}

var hostStep = step{
	id: "host", title: "Name and time zone", summary: "What this machine is called, and where it is.",
	describe: func(_ *Engine, _ context.Context, form *wire.Form) error {
		system := machine.Describe()
		form.Note = obstacle("system hostname")
		if form.Note != "" {
			form.Action = "Keep these"
			form.Facts = []wire.Fact{
				{Label: "Name", Value: system.Hostname},
				{Label: "Time zone", Value: cmp.Or(system.Timezone, "Unknown")},
			}
			return nil
		}
		form.Fields = []wire.Field{
			{
				Name:      "hostname",
				Label:     "Name",
				Kind:      wire.TextField,
				Value:     system.Hostname,
				Required:  true,
				Operation: "hostname",
			},
			{
				Name:      "timezone",
				Label:     "Time zone, or a large city in it",
				Kind:      wire.TextField,
				Value:     system.Timezone,
				Required:  true,
				Operation: "timezone",
			},
		}
		return nil
	},
	run: func(_ *Engine, r *run) (string, error) {
		system := machine.Describe()
		zone, err := system.Timezone, error(nil)
		if wanted := r.answers["timezone"]; wanted != "" && wanted != zone {
			zone, err = machine.Zone(wanted)
		}
		if err != nil {
			return "", err
		}
		hostname := cmp.Or(r.answers["hostname"], system.Hostname)
		if err := agrees("hostname", system.Hostname, hostname); err != nil {
			return "", err
		}
		detail := system.Hostname + ", in " + cmp.Or(system.Timezone, "an unknown time zone") + "."
		return detail, agrees("timezone", system.Timezone, zone)
	},
}
