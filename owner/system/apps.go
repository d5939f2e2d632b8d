package system

import (
	"cmp"
	"slices"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/node"

	"archipelago-terminal/internal/pattern"
)

var appID = pattern.New(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

func checkApp(id string) error {
	if !appID().MatchString(id) {
		return wire.Errorf(wire.Invalid, "%q is not an app's id. `archy system app list` shows them.", id)
	}
	return nil
}

// appsState is the part of the node's state that describes its apps.
type appsState struct {
	node.Scan
	Packages map[string]struct {
		Health   string
		Manifest struct{ Title string }
	} `json:"package-data"`
}

func listApps(r Request) (any, error) {
	var apps []wire.App
	if err := r.rpc("container-list", nil, &apps); err != nil {
		return nil, err
	}
	var answer struct{ Data appsState }
	if err := r.rpc("server.get-state", nil, &answer); err != nil {
		return nil, err
	}
	if len(apps) == 0 && !answer.Data.Scanned() {
		return nil, wire.Errorf(wire.Unavailable,
			"The node's backend has just started, and has not listed its apps yet. Try again in a moment.")
	}

	for i, app := range apps {
		entry := answer.Data.Packages[app.ID]
		apps[i].Title = entry.Manifest.Title
		apps[i].Health = entry.Health
	}
	slices.SortFunc(apps, func(a, b wire.App) int { return cmp.Compare(a.ID, b.ID) })
	return append([]wire.App{}, apps...), nil
}

func appLogs(r Request) (any, error) {
	if err := checkApp(r.Args[0]); err != nil {
		return nil, err
	}
	var lines []string
	err := r.rpc("container-logs", map[string]any{"app_id": r.Args[0], "lines": logLines}, &lines)
	return append([]string{}, lines...), err
}

func driveApp(verb string) func(Request) (any, error) {
	return func(r Request) (any, error) {
		if err := checkApp(r.Args[0]); err != nil {
			return nil, err
		}
		err := r.rpc("package."+verb, map[string]any{"id": r.Args[0]}, nil)
		return changed(err, "The node has begun to "+verb+" "+r.Args[0]+". The list of apps shows the outcome.")
	}
}
