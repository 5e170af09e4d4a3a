package baseline

import (
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore/search"
)

// searchVariants searches the app as it is and then in each variant, with a whole budget each time. Known journeys of any other variant are dropped.
func searchVariants(variants []string, visit search.Visit, config search.Config) (all search.Result, err error) {
	known := config.Known
	for _, variant := range append([]string{""}, variants...) {
		config.Known = slices.DeleteFunc(slices.Clone(known), func(j archive.Journey) bool { return j.Variant != variant })
		for i := range config.Known {
			config.Known[i].Variant = ""
		}
		found, err := search.Run(func(j archive.Journey, use func(search.Session) error) error {
			j.Variant = variant
			return visit(j, use)
		}, config)
		if err != nil {
			return all, err
		}
		for i := range found.Journeys {
			found.Journeys[i].Variant = variant
		}
		if variant == "" {
			all = found
			continue
		}
		all.Journeys, all.Steps, all.Spent = append(all.Journeys, found.Journeys...), all.Steps+found.Steps, all.Spent || found.Spent
	}
	return all, nil
}
