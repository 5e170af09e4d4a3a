package archive

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/clonegate/clonegate/internal/redact"
)

// Page is one page of a site.
type Page struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
}

// Site is an archive seen as a list of pages: those of a crawl, those of an import, or the one of a capture.
type Site struct {
	Dir   string
	Pages []Page
	// Crawl is nil unless a crawl made the site.
	Crawl *Crawl

	// whole is the one archive that holds all pages, unless they were crawled.
	whole *Archive
}

// OpenSite lists the pages in dir. A crawled page is read and verified only when it is opened, so memory does not grow with them.
func OpenSite(dir string) (*Site, error) {
	if isCrawl(dir) {
		return openCrawl(dir)
	}
	a, err := Open(dir)
	if err != nil {
		return nil, err
	}
	site := &Site{Dir: dir, Pages: a.Pages, whole: a}
	if len(site.Pages) == 0 {
		site.Pages = []Page{{URL: a.URL}}
	}
	return site, nil
}

// Crawled reports whether each page has an archive of its own.
func (s *Site) Crawled() bool { return s.Crawl != nil }

// Complete reports whether the site has all the pages that it was meant to have, each to its end.
func (s *Site) Complete() bool {
	if s.Crawled() {
		return len(s.Crawl.Gaps()) == 0
	}
	return s.whole.Termination.Outcome == Complete
}

// Find returns the page with an address, which may be given as a path.
func (s *Site) Find(address string) (Page, error) {
	if !isWebURL(address) {
		address = resolve(s.Pages[0].URL, address)
	}
	if at := slices.IndexFunc(s.Pages, func(page Page) bool { return page.URL == address }); at >= 0 {
		return s.Pages[at], nil
	}
	keys := make([]string, len(s.Pages))
	for i, page := range s.Pages {
		keys[i] = getKey(page.URL)
	}
	if at := slices.Index(keys, getKey(address)); at >= 0 {
		return s.Pages[at], nil
	}
	nearest, _ := redact.Rules{}.Nearest("GET", address, keys)
	return Page{}, fmt.Errorf("%s has no page %q; the nearest is %q", s.Dir, redact.URL(address), nearest[len("GET "):])
}

// Open returns the archive from which a page replays.
func (s *Site) Open(page Page) (*Archive, error) {
	if s.Crawled() {
		return s.Crawl.open(filepath.Join(s.Dir, s.Crawl.dirOf(page.URL)), page)
	}
	a := *s.whole
	if page.URL != a.URL {
		a.URL, a.Checkpoints = page.URL, Checkpoints{}
	}
	return &a, nil
}

// OpenLinked is Open with the responses of all other pages too, so that links can be followed.
func (s *Site) OpenLinked(page Page) (*Archive, error) {
	a, err := s.Open(page)
	if err != nil || !s.Crawled() {
		return a, err
	}
	a.Pages = s.Pages
	answered := map[string]bool{}
	note := func(entries []Entry) {
		for _, e := range entries {
			answered[e.request()+e.RequestDigest] = true
		}
	}
	note(a.Entries)
	for _, other := range s.Pages {
		if other == page {
			continue
		}
		more, err := s.Open(other)
		if err != nil {
			return nil, err
		}
		fresh := slices.DeleteFunc(more.Entries, func(e Entry) bool { return answered[e.request()+e.RequestDigest] })
		note(fresh)
		a.Entries = append(a.Entries, fresh...)
	}
	return a, nil
}
