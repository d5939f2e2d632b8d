package machine

import (
	"os"
	"path"
	"strings"
	"time"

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

// Now returns the time in the zone that the machine has now. time.Local stays as it was when the
// program started, and a kiosk's window runs for months. As elsewhere, TZ comes first.
func Now() time.Time {
	name := Timezone()
	if _, overridden := os.LookupEnv("TZ"); overridden || name == "" {
		return time.Now()
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return time.Now()
	}
	return time.Now().In(zone)
}
