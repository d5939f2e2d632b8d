package doctor

import (
	"fmt"
	"os"
	"path/filepath"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/machine"
)

// Tile looks for the first release's tile. Only a node has a finding about it.
func Tile() []wire.Finding {
	if !machine.Kind().Node {
		return nil
	}
	finding := oldTile("/opt/archipelago", machine.Listens(wire.OldTilePort))
	finding.Check = "tile"
	return []wire.Finding{finding}
}

// oldTile also goes by the port, since an update of the node removes an app's files and leaves its
// container running.
func oldTile(software string, portInUse bool) wire.Finding {
	const danger = "Uninstalling it in the dashboard can delete /var/lib/archipelago/terminal, " +
		"with every workspace in it."
	const fix = "Do not use the dashboard for this. From an operator's login, " +
		"`archy web tile --node archipelago@localhost` replaces it, and " +
		"`archy app uninstall " + wire.OldTileID + " --node archipelago@localhost` removes it. Both keep all data."
	for _, apps := range []string{"apps", "web-ui/archipelago-runtime/apps"} {
		if _, err := os.Stat(filepath.Join(software, apps, wire.OldTileID)); err == nil {
			return found(wire.Failure, "The dashboard has the old Terminal tile. "+danger, fix)
		}
	}
	if portInUse {
		message := fmt.Sprintf("Port %d is in use, so the old Terminal tile may be running. "+
			"%s", wire.OldTilePort, danger)
		return found(wire.Warning, message, fix)
	}
	return passed("There is no sign of the old Terminal tile.")
}
