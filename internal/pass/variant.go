package pass

import (
	"cmp"
	"context"
	"maps"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/settings/storagestate"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/traffic"
)

// variant returns the zero Variant for a journey that is in none.
func (spec Spec) variant() settings.Variant {
	for _, variant := range spec.Setup.Variants {
		if variant.Name == spec.Variant {
			return variant
		}
	}
	return settings.Variant{}
}

// VariantNames lists the variants, in the order in which they were given.
func (s *Setup) VariantNames() (names []string) {
	for _, variant := range s.Variants {
		names = append(names, variant.Name)
	}
	return names
}

// RequireVariants refuses stored journeys that were not taken in just the variants that are given now.
func (s *Setup) RequireVariants(stored []string) error {
	given := s.VariantNames()
	for _, name := range slices.Concat(given, stored) {
		if !slices.Contains(stored, name) && name != "" {
			return wording.Errorf("the variant %q has not been recorded; record again with it, or take it out of %v", name, settings.Variants)
		}
		if !slices.Contains(given, name) && name != "" {
			return wording.Errorf("the variant %q was recorded, and is not in %v; give it, or record again without it", name, settings.Variants)
		}
	}
	return nil
}

// readStubs reads the answers of each variant, by its name.
func readStubs(variants []settings.Variant) (map[string][]traffic.Stub, error) {
	stubs := map[string][]traffic.Stub{}
	for _, variant := range variants {
		for _, request := range slices.Sorted(maps.Keys(variant.Stubs)) {
			file := variant.Stubs[request]
			body, err := os.ReadFile(file)
			if err != nil {
				return nil, wording.Errorf("the variant %q has a stub that cannot be read: %w", variant.Name, err)
			}
			pattern, err := explore.ParseExemptions([]string{request})
			if err != nil {
				return nil, err
			}
			stubs[variant.Name] = append(stubs[variant.Name], traffic.Stub{
				Answers: func(method, url, _ string) bool { return pattern.Names(method, url) },
				Status:  http.StatusOK, ContentType: cmp.Or(mime.TypeByExtension(filepath.Ext(file)), http.DetectContentType(body)), Body: body,
			})
		}
	}
	return stubs, nil
}

// givenState returns the storage state with which a live pass signs in, or nil.
func (spec Spec) givenState() *storagestate.State {
	switch {
	case spec.variant().User != "":
		return nil
	case spec.IsCopy && spec.Setup.copyStorage != nil:
		return spec.Setup.copyStorage
	}
	return spec.Setup.storage
}

// startState returns all that the browser has stored when the pass begins, or nil.
func (spec Spec) startState() *storagestate.State {
	state, variant := spec.givenState(), spec.variant()
	if spec.Archive != nil && variant.User == "" {
		state = storagestate.FromArchive(spec.Archive.Environment.StorageState)
	}
	if len(variant.Cookies)+len(variant.LocalStorage) == 0 {
		return state
	}
	return state.With(originOf(spec.Address()), variant.Cookies, variant.LocalStorage)
}

// inVariants tours the page once more in each variant. taken counts the further journeys so far.
func (t *Tour) inVariants(ctx context.Context, side Spec, taken int) (results []*Result, err error) {
	for _, name := range t.setup.VariantNames() {
		tour := NewTour(t.setup)
		for journey, plan := (archive.Journey{Name: FirstJourney}), Plan(tour.First); plan != nil; journey, plan = tour.next() {
			journey.Variant, journey.Name, side.Number = name, name+", "+journey.Name, taken+len(results)+1
			result, err := Run(ctx, side.Planning(journey, plan))
			if err != nil {
				return nil, err
			}
			results = append(results, result)
			if result.Stopped != nil || result.Landing.Obstacle != "" {
				break
			}
		}
	}
	return results, nil
}
