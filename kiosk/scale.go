package kiosk

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
)

// overridesFile is where the dashboard keeps the owner's display preset, as shell assignments.
const overridesFile = "/etc/archipelago/kiosk-display.conf"

const minScale, maxScale = 1, 3

// scale is the node's rule: the panel's width over a target width, to the nearest quarter.
// An override that cannot be used is reported and left out, so the factor is always usable.
func scale(width int, overrides string) (float64, error) {
	target, targetErr := override(overrides, "ARCHIPELAGO_KIOSK_TARGET_CSS_WIDTH", 320, 8192)
	factor, factorErr := override(overrides, "ARCHIPELAGO_KIOSK_SCALE", 0.5, 4)
	if target == 0 {
		target = 1280
		if width >= 2560 {
			target = 1920
		}
	}
	if factor == 0 {
		factor = min(max(math.Round(float64(width)/target*4)/4, minScale), maxScale)
	}
	return factor, errors.Join(targetErr, factorErr)
}

// override returns the last number assigned to name, or 0. The text is never run.
func override(text, name string, least, most float64) (float64, error) {
	assignment := regexp.MustCompile(`(?m)^[ \t\x{feff}]*(?:export[ \t]+)?` + name + `=["']?([^"'\s;]*)`)
	value := ""
	for _, match := range assignment.FindAllStringSubmatch(text, -1) {
		value = match[1]
	}
	if value == "" {
		return 0, nil
	}
	if number, err := strconv.ParseFloat(value, 64); err == nil && number >= least && number <= most {
		return number, nil
	}
	return 0, fmt.Errorf("%s: ignoring %s=%s; use a number from %v to %v", overridesFile, name, value, least, most)
}
