package machine

import (
	"os"
	"path"
	"strings"

	"archipelago-terminal/api/wire"
)

// Zone returns the time zone that a full name or a city stands for, as "new york" does for America/New_York.
func Zone(typed string) (string, error) {
	wanted := strings.ReplaceAll(strings.TrimSpace(typed), " ", "_")
	const list = "/usr/share/zoneinfo/tzdata.zi"
	for _, zone := range append(find(`(?m)^Z (\S+)`, list), find(`(?m)^L \S+ (\S+)`, list)...) {
		if strings.EqualFold(zone, wanted) || strings.EqualFold(path.Base(zone), wanted) {
			return zone, nil
		}
	}
	return "", wire.Errorf(wire.Invalid, "%q is not a time zone. "+
		"Write one like Europe/Lisbon, or the largest city of yours.", typed)
}

// Timezone returns the name of the machine's, or "".
func Timezone() string {
	link, _ := os.Readlink("/etc/localtime")
	_, zone, _ := strings.Cut(link, "zoneinfo/")
	return zone
}
