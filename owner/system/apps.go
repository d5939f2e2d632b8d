package system

import (
	"cmp"
	"regexp"
	"slices"

	"archipelago-terminal/helper/wire"
)

var appID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

func checkApp(id string) error {
	if !appID.MatchString(id) {
		return wire.Errorf(wire.Invalid, "%q is not an app's id. `archy system app list` shows them.", id)
	}
	return nil
}

func listApps(r Request) (any, error) {
	var apps []wire.App
	err := r.rpc("container-list", nil, &apps)
	slices.SortFunc(apps, func(a, b wire.App) int { return cmp.Compare(a.ID, b.ID) })
	return append([]wire.App{}, apps...), err
}

func appLogs(r Request) (any, error) {
	var lines []string
	err := checkApp(r.Args[0])
	if err == nil {
		err = r.rpc("container-logs", map[string]any{"app_id": r.Args[0], "lines": logLines}, &lines)
	}
	return append([]string{}, lines...), err
}

func driveApp(verb string) func(Request) (any, error) {
	return func(r Request) (any, error) {
		err := checkApp(r.Args[0])
		if err == nil {
			err = r.rpc("package."+verb, map[string]any{"id": r.Args[0]}, nil)
		}
		return changed(err, "The node has begun to "+verb+" "+r.Args[0]+". The list of apps shows the outcome.")
	}
}
