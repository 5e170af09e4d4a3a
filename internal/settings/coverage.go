package settings

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

// CoverageNames are the dimensions of coverage.
var CoverageNames = []string{"code", "scroll", "motion_settled", "stable_fields", "interaction", "listener_execution"}

// minima are written as NAME=PERCENT, or in a file as a mapping too. Later ones join the earlier.
func minima() kind[map[string]int] {
	read := func(v yamlfile.Value, earlier map[string]int) map[string]int {
		all := map[string]int{}
		maps.Copy(all, earlier)
		if v.Kind == yaml.MappingNode {
			for _, item := range v.Mapping(CoverageNames...) {
				all[item.Key] = int(item.Whole(0, 100))
			}
			return all
		}
		for item := range strings.SplitSeq(strings.Join(v.Texts(), ","), ",") {
			name, amount, _ := strings.Cut(item, "=")
			percent, err := strconv.Atoi(strings.Trim(amount, " %"))
			if err != nil {
				v.Refuse("write it like code=80")
			}
			all[strings.ToLower(strings.TrimSpace(name))] = percent
		}
		return all
	}
	return kind[map[string]int]{Shape: Shape{Type: "array", Items: "string"}, amend: read, check: func(setting wording.Term, all map[string]int) (map[string]int, error) {
		for name, percent := range all {
			if !slices.Contains(CoverageNames, name) || percent < 0 || percent > 100 {
				return nil, wording.Errorf("%v has %s=%d; give a percentage for one of %s", setting, name, percent, strings.Join(CoverageNames, ", "))
			}
		}
		return all, nil
	}}
}
