package dossier

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/internal/visit"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

// The number of pages that a crawl visits.
const (
	DefaultMaxPages = 50
	MostPages       = 1000
)

const maxConsoleErrors = 10

// CrawlOptions bound a crawl. The zero value gives the defaults.
type CrawlOptions struct {
	MaxPages int
	// Browser holds the address rules, and a storage state for pages behind a login.
	Browser capture.Options
}

// CrawlResult sums up what [Crawl] saw.
type CrawlResult struct {
	RoutesVisited           int    `json:"routesVisited" jsonschema:"how many pages answered"`
	RoutesWithConsoleErrors int    `json:"routesWithConsoleErrors" jsonschema:"how many of them logged an error"`
	Disagreements           int    `json:"disagreements" jsonschema:"how many of them contradict the source"`
	Failed                  int    `json:"failed" jsonschema:"how many pages could not be visited in full"`
	Unvisited               int    `json:"unvisited" jsonschema:"how many pages lay beyond maxPages"`
	OpenCases               int    `json:"openCases"`
	SavedTo                 string `json:"savedTo" jsonschema:"the file that holds every visit, under site"`
	// Notable are the first pages with a disagreement, an error or an error status.
	Notable []Page   `json:"notable,omitempty" jsonschema:"the first 20 pages with a disagreement, an error or an error status"`
	Avoided []string `json:"avoided,omitempty" jsonschema:"the first 20 paths that were left out because they read like an action"`
}

// Crawl visits the running app at address, and replaces the last crawl in the dossier of the repo at dir.
// If the first page does not load, or the address rules refuse a request, nothing is saved.
func Crawl(ctx context.Context, dir, address string, options CrawlOptions) (*CrawlResult, error) {
	if options.MaxPages == 0 {
		options.MaxPages = DefaultMaxPages
	}
	if options.MaxPages < 1 || options.MaxPages > MostPages {
		return nil, fmt.Errorf("a crawl visits from 1 to %d pages, not %d", MostPages, options.MaxPages)
	}
	start, err := settings.ParseURL(address)
	if err != nil {
		return nil, err
	}
	state, err := Load(dir)
	if err != nil {
		return nil, err
	}
	repo, err := source.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	site, err := visitAll(ctx, newFrontier(start, state.Evidence.Routes), options)
	if err != nil {
		return nil, err
	}
	for i := range site.Pages {
		site.Pages[i].File = staticFile(repo, site.Pages[i].Path)
	}
	state, err = update(state.Root, func(state *State) error {
		state.Evidence.Site = site
		return nil
	})
	if err != nil {
		return nil, err
	}
	return summarizeCrawl(state), nil
}

func visitAll(ctx context.Context, pages *frontier, options CrawlOptions) (*Site, error) {
	visitor := visit.NewVisitor(options.Browser)
	defer visitor.Close()
	site := &Site{URL: pages.origin.Scheme + "://" + pages.origin.Host + maskSeen(pages.origin.Path)}
	for next, more := pages.next(); more; next, more = pages.next() {
		if len(site.Pages) == options.MaxPages {
			site.Unvisited++
			continue
		}
		page := Page{Path: maskSeen(pathOf(next.url)), LinkedFrom: next.linkedFrom}
		progress.Report(ctx, "visiting page %d, %s", len(site.Pages)+1, page.Path)
		seen, err := visitor.Visit(ctx, next.url.String())
		if answer, ok := errors.AsType[*drive.NoPageError](err); ok {
			seen, err = &visit.Page{Status: answer.Status}, nil
		}
		if _, refused := errors.AsType[*upstream.PrivateAddressError](err); refused || seen == nil && len(site.Pages) == 0 {
			return nil, err
		} else if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			page.Error = maskSeen(err.Error())
		}
		if seen != nil {
			page.record(seen, next.url, pages)
			pages.follow(page.Path, append(seen.Links, seen.URL))
		}
		site.Pages = append(site.Pages, page)
	}
	for _, avoided := range pages.avoided {
		site.Avoided = append(site.Avoided, maskSeen(avoided))
	}
	return site, nil
}

func (p *Page) record(seen *visit.Page, asked *url.URL, pages *frontier) {
	p.Status = seen.Status
	switch final, err := url.Parse(seen.URL); {
	case err != nil, final.Scheme != "http" && final.Scheme != "https":
	case !pages.sameOrigin(final):
		p.RedirectedTo = maskSeen(final.Scheme + "://" + final.Host + final.Path)
	case pathOf(final) != pathOf(asked):
		p.RedirectedTo = maskSeen(pathOf(final))
	}
	for _, text := range seen.ConsoleErrors {
		if len(p.ConsoleErrors) == maxConsoleErrors {
			p.MoreConsoleErrors++
		} else if text = maskSeen(text); !slices.Contains(p.ConsoleErrors, text) {
			p.ConsoleErrors = append(p.ConsoleErrors, text)
		}
	}
}

// maskSeen makes text from a running site fit to be stored.
func maskSeen(text string) string { return clip(secrets.Masker{}.Mask(redact.Text(text)), 300) }

// staticFile returns a file of the repo that a static server could give for this path.
func staticFile(repo *source.Repo, name string) string {
	for _, ending := range []string{name, name + ".html", path.Join(name, "index.html")} {
		for _, file := range repo.Files {
			if strings.HasSuffix("/"+file, ending) {
				return file
			}
		}
	}
	return ""
}

func summarizeCrawl(state *State) *CrawlResult {
	site := state.Evidence.Site
	result := &CrawlResult{
		Unvisited: site.Unvisited, OpenCases: len(state.Open()), SavedTo: state.path(evidenceFile),
		Avoided: site.Avoided[:min(maxListed, len(site.Avoided))],
	}
	for _, page := range site.Pages {
		for total, counts := range map[*int]bool{
			&result.RoutesVisited: page.Status != 0, &result.RoutesWithConsoleErrors: len(page.ConsoleErrors) > 0,
			&result.Disagreements: page.Disagreement != "", &result.Failed: page.Error != "",
		} {
			if counts {
				*total++
			}
		}
		if notable := page.Disagreement+page.Error != "" || len(page.ConsoleErrors) > 0 || page.Status >= 400; notable && len(result.Notable) < maxListed {
			if len(page.ConsoleErrors) > 2 {
				page.ConsoleErrors, page.MoreConsoleErrors = page.ConsoleErrors[:2], page.MoreConsoleErrors+len(page.ConsoleErrors)-2
			}
			result.Notable = append(result.Notable, page)
		}
	}
	return result
}
