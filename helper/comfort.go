package helper

import (
	"cmp"
	"encoding/json"
	"sync"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

const (
	comfortSetting = "comfort"
	minTextPercent = 100
	maxTextPercent = 200
	maxLayoutName  = 32
)

// changingComfort keeps two changes to different fields from undoing each other.
var changingComfort sync.Mutex

func (s *service) comfort() (comfort wire.Comfort, err error) {
	text, err := s.store.Setting(comfortSetting)
	if err == nil && text != "" {
		err = json.Unmarshal([]byte(text), &comfort)
	}
	return comfort, err
}

func (s *service) SetComfort(sender dbus.Sender, change string) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error {
		return s.changeComfort(func(comfort *wire.Comfort) error { return parse(change, comfort) })
	})
}

func (s *service) changeComfort(change func(*wire.Comfort) error) error {
	changingComfort.Lock()
	defer changingComfort.Unlock()
	comfort, err := s.comfort()
	if err != nil {
		return err
	}
	if err := change(&comfort); err != nil {
		return err
	}

	percent := cmp.Or(comfort.TextPercent, minTextPercent)
	if percent < minTextPercent || percent > maxTextPercent {
		return wire.Errorf(wire.Invalid, "The text size must be from %d to %d percent.", minTextPercent, maxTextPercent)
	}
	if len(comfort.KeyboardLayout) > maxLayoutName {
		return wire.Errorf(wire.Invalid, "A keyboard layout has a short name, such as us, de or fr.")
	}
	text, err := json.Marshal(comfort)
	if err != nil {
		return err
	}
	return s.remember(comfortSetting, string(text))
}

func (s *service) keyboardLayout() string {
	comfort, _ := s.comfort() // One that cannot be read has not been chosen.
	return comfort.KeyboardLayout
}

func (s *service) setKeyboardLayout(layout string) error {
	return s.changeComfort(func(comfort *wire.Comfort) error {
		comfort.KeyboardLayout = layout
		return nil
	})
}
