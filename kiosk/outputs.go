package kiosk

import (
	"os/exec"
	"slices"
	"time"

	"archipelago-terminal/internal/pattern"
)

// monitorCheck is how often a node without a monitor looks for one.
const monitorCheck = 2 * time.Second

var (
	connectedOutput = pattern.New(`(?m)^(\S+) connected`)
	builtInOutput   = pattern.New(`^(eDP|LVDS|DSI)`)
)

// useOneOutput waits for a monitor, and leaves exactly one switched on.
func useOneOutput() error {
	listing, err := exec.Command("xrandr", "--query").Output()
	for err == nil && !connectedOutput().Match(listing) {
		// X does not switch on a monitor that is plugged in after its start.
		time.Sleep(monitorCheck)
		listing, err = exec.Command("xrandr", "--query").Output()
		if connectedOutput().Match(listing) {
			err = exec.Command("xrandr", "--auto").Run()
		}
	}
	if args := oneOutput(string(listing)); args != nil {
		return exec.Command("xrandr", args...).Run()
	}
	return err
}

// oneOutput returns xrandr's arguments to keep one output, external before built-in, or nil if there is no choice.
func oneOutput(listing string) []string {
	var outputs []string
	for _, match := range connectedOutput().FindAllStringSubmatch(listing, -1) {
		outputs = append(outputs, match[1])
	}
	if len(outputs) < 2 {
		return nil
	}
	isExternal := func(name string) bool { return !builtInOutput().MatchString(name) }
	chosen := max(slices.IndexFunc(outputs, isExternal), 0)
	args := []string{"--output", outputs[chosen], "--auto", "--primary", "--pos", "0x0"}
	for _, name := range slices.Delete(outputs, chosen, chosen+1) {
		args = append(args, "--output", name, "--off")
	}
	return args
}
