package words

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"archipelago-terminal/api/wire"
)

// System lists a machine's settings and hardware.
func System(s wire.System) []wire.Fact {
	const unknown = "Unknown"
	zone := cmp.Or(s.Timezone, unknown)
	if !s.ClockSynced {
		zone += ", clock not set from the network"
	}
	ssh := "Off"
	if s.SSH {
		ssh = strings.TrimSuffix("On, for "+s.Login, ", for ")
	}
	gpu := "no GPU"
	if s.GPU {
		gpu = "with a GPU"
	}
	return []wire.Fact{
		{Label: "Name", Value: s.Hostname},
		{Label: "Time zone", Value: zone},
		{Label: "Addresses", Value: cmp.Or(strings.Join(s.Addresses, ", "), "None")},
		{Label: "DNS", Value: cmp.Or(strings.Join(s.DNS, ", "), unknown)},
		{Label: "SSH", Value: ssh},
		{Label: "Keyboard", Value: cmp.Or(s.Keyboard, unknown)},
		{Label: "Hardware", Value: fmt.Sprintf("%d cores (%s), %s", s.CPUs, s.Architecture, gpu)},
		{Label: "System", Value: cmp.Or(s.OS, unknown)},
	}
}

// AppHealth says how one of the node's apps is. Only its own health check can make it "Healthy".
func AppHealth(app wire.App) Badge {
	state := app.State
	if state == "running" && app.Health != "" && app.Health != "unknown" {
		state = app.Health
	}
	tone := Neutral
	switch state {
	case "":
		return Badge{Text: "Unknown", Tone: Neutral}
	case "healthy":
		tone = Success
	case "unhealthy", "exited":
		tone = Danger
	case "running", "starting", "restarting", "stopping", "installing", "updating", "removing":
		tone = Info
	}
	text := []rune(fmt.Sprintf("%.20s", LogLine(strings.ReplaceAll(state, "-", " "))))
	if len(text) > 0 {
		text[0] = unicode.ToUpper(text[0])
	}
	return Badge{Text: string(text), Tone: tone}
}

// Grant says whether sessions may change the system.
func Grant(s wire.System) string {
	if s.AllowedUntil == nil {
		return "Sessions may not change the system."
	}
	minutes := math.Ceil(time.Until(*s.AllowedUntil).Minutes())
	return fmt.Sprintf("Every session may change the system for %.0f more min.", minutes)
}

// Update describes the node's software.
func Update(u wire.Update) string {
	text := "The node runs " + u.Current + "."
	if u.Available != "" {
		text += " " + u.Available + " is available."
	} else if u.Activity == "" {
		text += " It is up to date."
	}
	return LogLine(strings.TrimSpace(text + " " + u.Activity))
}

// LogLine makes another program's line plain text.
func LogLine(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, ansi.Strip(line))
}
