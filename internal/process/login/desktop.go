package login

import "archipelago-terminal/internal/process/proc"

var desktopVariables = []string{
	"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "BROWSER", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE",
}

// Desktop returns the variables by which the process pid reaches its display and its browser. Another
// account's process gives none, so the sessions on a node never learn of the display that shows the lock.
func Desktop(pid int) []string {
	asker := proc.ID{PID: pid}
	var env []string
	for _, name := range desktopVariables {
		if value := asker.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}
