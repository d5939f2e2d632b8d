package words

import (
	"fmt"

	"archipelago-terminal/api/wire"
)

// StageLevel says how one stage of an app's check went.
func StageLevel(level wire.Level) string {
	levels := map[wire.Level]string{
		"":              "Running",
		wire.Passed:     "Passed",
		wire.Warning:    "Passed, with warnings",
		wire.Failure:    "Failed",
		wire.NotChecked: "Not checked",
	}
	return levels[level]
}

// AppCheck says how an app's last check stands.
func AppCheck(check *wire.AppCheck) string {
	switch {
	case check == nil:
		return "Not checked"
	case check.Running:
		return "Checking"
	case check.Outdated:
		return "Changed since"
	case !check.Passed:
		return "Did not pass"
	case check.Only != "":
		return "Partly checked"
	}
	return "Passed"
}

// FindingPlace says where a finding about an app is.
func FindingPlace(f wire.AppFinding) string {
	if f.Line > 0 {
		return fmt.Sprintf("%s, line %d", f.Field, f.Line)
	}
	return f.Field
}
