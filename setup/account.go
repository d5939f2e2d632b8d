package setup

import (
	"archipelago-terminal/api/catalog"
	"archipelago-terminal/internal/files/config"
	"archipelago-terminal/internal/files/tomlfile"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/payload"
	"archipelago-terminal/setup/shell"
)

// setting reads a remembered choice. A database that cannot be read has failed the call before this.
func (e *Engine) setting(name string) string {
	value, _ := e.Store.Setting(name)
	return value
}

// config returns the owner's file, or its last good values. Settings reports the problem.
func (e *Engine) config() config.Config {
	loaded, _ := config.Load(e.Dirs)
	return loaded
}

func (e *Engine) profile() shell.Profile {
	return shell.Profile{Dirs: e.Dirs, Home: sessions.Home(), Editor: e.setting(sessions.EditorSetting)}
}

func (e *Engine) pins() (catalog.Pins, error) {
	pins, err := payload.LoadPins(e.Dirs)
	if tomlfile.Unusable(err) {
		return pins, err
	}
	return pins, nil
}

// offer says what installing a pinned tool would download.
func (e *Engine) offer(tool string) (string, error) {
	pins, err := e.pins()
	pin, _ := pins.Download(tool)
	return payload.Offer(pin), err
}

// provide downloads a pinned tool, unless the account has one.
func (e *Engine) provide(r *run, tool string) error {
	pins, err := e.pins()
	if err != nil || payload.Find(e.Dirs, tool) != "" {
		return err
	}
	pin, _ := pins.Download(tool)
	return payload.Own(e.Dirs).Install(r.ctx, pin, r.report)
}
