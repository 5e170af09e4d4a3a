package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/clonegate/clonegate/internal/evidence/view"
	"github.com/clonegate/clonegate/internal/pass"
)

// newViewer takes entries that have been validated.
func newViewer(mode Comparison, entries []Allow) *view.Viewer {
	var selectors []view.Selector
	for _, entry := range entries {
		if selector, err := view.ParseSelector(entry.Selector); err == nil {
			selectors = append(selectors, selector)
		}
	}
	return view.New(view.Mode(mode), selectors)
}

// siteOf says what a pass's addresses stand for.
func (e comparison) siteOf(result *pass.Result) view.Site {
	local, contents := newLocaliser(e.rules, result.Address, e.live[0].Address), map[string]string{}
	animations := map[string]string{}
	for _, record := range result.Traffic {
		if record.Stilled != "" {
			animations[local.address(record.URL)] = record.Stilled
		}
		if slices.Contains([]string{"image", "font", "media"}, record.Resource) && record.Body.SHA256 != "" {
			contents[local.address(record.URL)] = fmt.Sprintf("a file of %d bytes, #%s", record.Body.Size, short(record.Body.SHA256))
		}
	}
	return view.Site{
		Key:       fmt.Sprint(local.page, xxhash.Sum64String(fmt.Sprint(contents))),
		Address:   local.address,
		Content:   func(address string) string { return cmp.Or(contents[local.address(address)], address) },
		Animation: func(address string) string { return animations[local.address(address)] },
	}
}
