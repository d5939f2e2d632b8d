package web

import (
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// listedApp adds how an app's last check stands, in words.
type listedApp struct {
	wire.AppProject
	Checked string `json:"checked"`
}

func (g *gateway) listApps(c call) (any, error) {
	list, err := g.helper.Apps(c.Context())
	apps := []listedApp{}
	for _, app := range list.Apps {
		apps = append(apps, listedApp{app, words.AppCheck(app.Check)})
	}
	return apps, err
}

func (g *gateway) checkApp(c call, app folderChoice) (any, error) {
	return done(g.helper.CheckApp(c.Context(), app.Dir))
}

func (g *gateway) startPreview(c call, app folderChoice) (any, error) {
	return g.helper.Preview(c.Context(), app.Dir)
}

func (g *gateway) stopPreview(c call, app folderChoice) (any, error) {
	return g.helper.StopPreview(c.Context(), app.Dir)
}
