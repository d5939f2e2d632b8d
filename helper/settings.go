package helper

import (
	"errors"
	"strconv"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/config"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/payload"
)

// The names of the settings in the database.
const (
	skipWelcomeSetting = "skip_welcome"
	fontSizeSetting    = "font_size"
)

// config loads every settings file, which also records each good one as the last good one.
// It returns config.toml's values, and the mistakes in any of the files.
func (s *service) config() (config.Config, error) {
	settings, configErr := config.Load(s.dirs)
	_, agentsErr := agents.LoadConfig(s.dirs)
	_, pinsErr := payload.LoadPins(s.dirs)
	return settings, errors.Join(configErr, agentsErr, pinsErr)
}

func (s *service) Settings(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		file, problem := s.config()
		skip, skipErr := s.store.Setting(skipWelcomeSetting)
		size, sizeErr := s.store.Setting(fontSizeSetting)
		settings := wire.Settings{
			SkipWelcome: skip == "true",
			Appearance:  file.Appearance,
			Consents:    s.roster.Consents(),
		}
		if remembered, _ := strconv.ParseFloat(size, 64); remembered != 0 {
			settings.Appearance.FontSize = remembered
		}
		if settings.Appearance.ANSI == nil {
			settings.Appearance.ANSI = []string{}
		}
		var comfortErr error
		settings.Comfort, comfortErr = s.comfort()
		if problem != nil {
			settings.ConfigProblem = problem.Error()
		}
		return settings, errors.Join(skipErr, sizeErr, comfortErr)
	})
}

func (s *service) SetSkipWelcome(sender dbus.Sender, skip bool) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error {
		return s.remember(skipWelcomeSetting, strconv.FormatBool(skip))
	})
}

func (s *service) SetFontSize(sender dbus.Sender, size float64) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error {
		if size == 0 || size >= wire.MinFontSize && size <= wire.MaxFontSize {
			return s.remember(fontSizeSetting, strconv.FormatFloat(size, 'g', -1, 64))
		}
		return wire.Errorf(wire.Invalid, "The font size must be from %d to %d.", wire.MinFontSize, wire.MaxFontSize)
	})
}

func (s *service) remember(name, value string) error {
	defer s.changed()
	return s.store.Apply(store.PutSetting(name, value))
}
