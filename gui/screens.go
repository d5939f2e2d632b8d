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
	// build makes the page when the screen is first shown. A screen without it is not in the
	// navigation: its page is made for one visit, and passed to window.visit.
	build func(*window) page
	// fullSize screens take as much room as they can. They have no backdrop, and the
	// navigation shrinks to a rail or disappears.
	fullSize bool
	// sampled screens show the sessions' CPU and memory, which the helper then has to measure.
	sampled bool
	// within is the screen that the navigation marks while this one, which it does not list, is in front.
	within Screen
}

// screenTable lists every screen, in the order of the navigation. To add one, add its row here.
// It is a function because the pages refer back to it, which a variable's initializer may not do.
func screenTable() []screenSpec {
	return []screenSpec{
		{name: Home, label: "Home", icon: kit.IconHome, build: newHomePage, sampled: true},
		{name: Terminal, label: "Terminal", icon: kit.IconTerminal, build: sharedTerminalPage, fullSize: true},
		{name: Sessions, label: "Sessions", icon: kit.IconSessions, build: newSessionsPage, sampled: true},
		{name: Runs, label: "Runs", icon: kit.IconRuns, build: newRunsPage},
		{name: Apps, label: "Apps", icon: kit.IconApps, build: newAppsPage},
		{name: Usage, label: "Usage", icon: kit.IconUsage, build: newUsagePage},
		{name: Tablet, label: "Tablet", icon: kit.IconTablet, build: newTabletPage},
		{name: Notifications, label: "Notify", icon: kit.IconAlert, build: newNotificationsPage},
		{name: Setup, label: "Setup", icon: kit.IconSetup, build: newSetupPage},
		{name: System, label: "System", icon: kit.IconSystem, build: newSystemPage},
		{name: Backup, label: "Backup", icon: kit.IconBackup, build: newBackupPage},
		{name: Settings, label: "Settings", icon: kit.IconSettings, build: newSettingsPage},
		{name: Help, label: "Help", icon: kit.IconHelp, build: newHelpPage},
		{name: private, fullSize: true},
		{name: preview, fullSize: true},
		{name: oneRun, fullSize: true, within: Runs},
		{name: runChat, fullSize: true, within: Runs},
	}
}

// Screens returns the screens that the window can open on, in the order of the navigation.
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
