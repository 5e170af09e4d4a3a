package archive

import (
	"reflect"
	"slices"
)

// Journey is a start address, conditions and steps, which are taken in a fresh browser context.
type Journey struct {
	Name string `json:"name"`
	// Start is an address within the app. If it is empty, the journey starts at the app's own.
	Start string `json:"start,omitempty"`
	// Variant names the configured variant that it is taken in, if any.
	Variant string `json:"variant,omitempty"`
	// Conditions are steps that come before the load, such as a window's size.
	Conditions []Action `json:"conditions,omitempty"`
	Steps      []Action `json:"steps"`
	// Written marks one that a person wrote, which a search never drops or shortens.
	Written bool `json:"written,omitempty"`
}

// Begins reports whether other takes all of j's steps, and perhaps more.
func (j Journey) Begins(other Journey) bool {
	same := func(a, b []Action) bool {
		return slices.EqualFunc(a, b, func(x, y Action) bool {
			x.N, y.N = 0, 0
			return reflect.DeepEqual(x, y)
		})
	}
	return j.Start == other.Start && j.Variant == other.Variant && same(j.Conditions, other.Conditions) &&
		len(j.Steps) <= len(other.Steps) && same(j.Steps, other.Steps[:len(j.Steps)])
}
