package gui

import (
	"slices"

	"archipelago-terminal/gui/kit"
)

// Screen names a part of the window, as `--screen` does. Each screen's file declares its name.
type Screen string

// screenSpec is all that the window, the navigation and the tests need to know about a screen.
type screenSpec struct {
	name  Screen
	label string
	icon  kit.Icon
	// about is the line under its label, for a screen that Settings lists.
	about string
	// build makes the page when the screen is first shown. The page of a screen without it is made
	// for one visit, and passed to window.visit.
	build func(*window) page
	// fullSize screens take as much room as they can. They have no backdrop, and the
	// navigation shrinks to a rail or disappears.
	fullSize bool
	// sampled screens show the sessions' CPU and memory, which the helper then has to measure.
	sampled bool
	// within is the place that holds this screen. Only the places are in the navigation.
	within Screen
	// count, if set, is how many things need the owner in a place.
	count func(*state) int
}

// screenTable lists every screen, in the order of the navigation. To add one, add its row here.
// It is a function because the pages refer back to it, which a variable's initializer may not do.
func screenTable() []screenSpec {
	return []screenSpec{
		{name: Home, label: "Home", icon: kit.IconHome, build: newHomePage, sampled: true, count: (*state).needCount},
		{
			name: Sessions, label: "Sessions", icon: kit.IconSessions, build: newSessionsPage,
			sampled: true, count: (*state).sessionNeedCount,
		},
		{name: Runs, label: "Runs", icon: kit.IconRuns, build: newRunsPage, count: (*state).runNeedCount},
		{name: Usage, label: "Usage", icon: kit.IconUsage, build: newUsagePage},
		{name: Apps, label: "Apps", icon: kit.IconApps, build: newAppsPage},
		{name: Settings, label: "Settings", icon: kit.IconSettings, build: newSettingsPage},

		setting(System, "System", "Network, updates and power", kit.IconSystem, newSystemPage),
		setting(Tablet, "Tablet", "Carry on in a browser", kit.IconTablet, newTabletPage),
		setting(Notifications, "Notifications", "Have your phone ring", kit.IconAlert, newNotificationsPage),
		setting(Accounts, "Accounts", "The agents' sign-ins", kit.IconSpark, newAccountsPage),
		setting(Setup, "Setup", "Every step, done or not", kit.IconSetup, newSetupPage),
		setting(Backup, "Backup", "Keep a copy of your work", kit.IconBackup, newBackupPage),
		setting(Help, "Help", "Gestures, commands and faults", kit.IconHelp, newHelpPage),

		{name: Terminal, label: "Terminal", build: sharedTerminalPage, fullSize: true, within: Sessions},
		{name: private, fullSize: true},
		{name: preview, fullSize: true, within: Apps},
		{name: oneRun, fullSize: true, within: Runs},
		{name: runChat, fullSize: true, within: Runs},
	}
}

// setting returns the row of a screen that Settings lists.
func setting(name Screen, label, about string, icon kit.Icon, build func(*window) page) screenSpec {
	return screenSpec{name: name, label: label, about: about, icon: icon, build: build, within: Settings}
}

// screensWithin returns the screens that a place holds. Those within "" are the places themselves.
func screensWithin(place Screen) []screenSpec {
	isElsewhere := func(spec screenSpec) bool { return spec.within != place || spec.build == nil }
	return slices.DeleteFunc(screenTable(), isElsewhere)
}

// Screens returns the screens that the window can open on.
func Screens() []Screen {
	var names []Screen
	for _, spec := range screenTable() {
		if spec.build != nil {
			names = append(names, spec.name)
		}
	}
	return names
}

// spec returns the screen's row. Behind the lock there is no screen, and the row is empty.
func (s Screen) spec() screenSpec {
	table := screenTable()
	i := slices.IndexFunc(table, func(spec screenSpec) bool { return spec.name == s })
	if i < 0 {
		return screenSpec{}
	}
	return table[i]
}
