package archive

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// inspectCrawl inspects each page in turn, and adds up what it finds.
func inspectCrawl(dir string) (*Inspection, error) {
	site, err := openCrawl(dir)
	if err != nil {
		return nil, err
	}
	all := &Inspection{
		Archive: dir, URL: site.Crawl.URL, Gaps: site.Crawl.Gaps(), Complete: site.Complete(),
		Integrity: Integrity{OK: true, Mismatched: []string{}, Missing: []string{}, Extra: []string{}, Causes: map[string]string{}},
	}
	counted, listed := newCounter(), map[Gap]bool{}
	for _, page := range site.Pages {
		inner := site.Crawl.dirOf(page.URL)
		if !looksLikeArchive(filepath.Join(dir, inner)) {
			all.Integrity.add("", Integrity{Missing: []string{inner}})
			continue
		}
		one, a, err := inspect(filepath.Join(dir, inner))
		if err != nil {
			return nil, err
		}
		all.Integrity.add(inner, one.Integrity)
		if a == nil {
			continue
		}
		if a.RunID != site.Crawl.Links[site.Crawl.places[page.URL]].RunID {
			all.Integrity.add(inner, Integrity{Mismatched: []string{sealFile}, Causes: map[string]string{sealFile: "it is another capture than the crawl's"}})
		}
		if all.Version == 0 {
			all.Version, all.Environment, all.VolatileQueryKeys, all.KeptCookies = one.Version, one.Environment, one.VolatileQueryKeys, one.KeptCookies
		}
		all.Complete = all.Complete && one.Complete
		counted.add(a)
		for _, gap := range one.Gaps {
			if !listed[gap] {
				listed[gap] = true
				all.Gaps = append(all.Gaps, gap)
			}
		}
	}
	slices.SortStableFunc(all.Gaps, func(a, b Gap) int { return strings.Compare(a.Kind, b.Kind) })
	all.Counts = counted.Counts
	all.Counts.Pages = len(site.Pages)
	all.Complete = all.Complete && all.Integrity.OK
	all.Termination = Termination{Outcome: Incomplete, Reason: "crawled", Failed: []string{}, Unanswered: []string{}}
	if site.Complete() {
		all.Termination.Outcome = Complete
	}
	return all, nil
}

// add takes in the findings of the page in dir. A body that many pages share is listed once.
func (i *Integrity) add(dir string, page Integrity) {
	inSite := func(name string) string {
		if path.Dir(name) == bodiesDir {
			return name
		}
		return path.Join(dir, name)
	}
	join := func(into *[]string, names []string) {
		for _, name := range names {
			if !slices.Contains(*into, inSite(name)) {
				*into = append(*into, inSite(name))
			}
		}
	}
	join(&i.Mismatched, page.Mismatched)
	join(&i.Missing, page.Missing)
	join(&i.Extra, page.Extra)
	for name, cause := range page.Causes {
		i.Causes[inSite(name)] = cause
	}
	i.OK = i.OK && page.OK
}
