package pass

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseViewport reads a size such as 1280x720. Like the other parsers here, it gives zero for no text.
func ParseViewport(text string) (width, height int, err error) {
	if text == "" {
		return 0, 0, nil
	}
	across, down, _ := strings.Cut(strings.ToLower(text), "x")
	width, _ = strconv.Atoi(strings.TrimSpace(across))
	height, _ = strconv.Atoi(strings.TrimSpace(down))
	if width <= 0 || height <= 0 {
		return 0, 0, fmt.Errorf("the viewport %q is not a width and a height; write it like 1280x720", text)
	}
	return width, height, nil
}

// ParseEpoch reads a date, a time or milliseconds since 1970. name is the setting's, for the error.
func ParseEpoch(name, text string) (int64, error) {
	if ms, err := strconv.ParseInt(text, 10, 64); err == nil && ms > 0 || text == "" {
		return ms, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		// Zero would read as no epoch at all.
		if moment, err := time.Parse(layout, text); err == nil && moment.UnixMilli() != 0 {
			return moment.UnixMilli(), nil
		}
	}
	return 0, fmt.Errorf("%s is %q; write it like 2030-01-31T12:00:00Z, or as milliseconds since 1970", name, text)
}

// ParseSize reads a number of bytes, with or without a unit. name is the setting's, for the error.
func ParseSize(name, text string) (int64, error) {
	if text == "" {
		return 0, nil
	}
	digits := strings.TrimRight(strings.ToLower(text), "kmgib ")
	unit := map[string]float64{"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30}[strings.ToLower(strings.TrimSpace(text[len(digits):]))]
	number, err := strconv.ParseFloat(digits, 64)
	if size := number * unit; err == nil && size >= 1 && size < 1<<50 {
		return int64(size), nil
	}
	return 0, fmt.Errorf("%s is %q; write it like 512MiB or 2GiB", name, text)
}

// FilledFrom takes from other each setting and budget that o leaves unset.
func (o Options) FilledFrom(other Options) Options {
	o.Settings, o.Budgets = fillSettings(o.Settings, other.Settings), fillBudgets(o.Budgets, other.Budgets)
	return o
}
