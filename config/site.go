package config

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/shard"
)

// SiteGate holds each page of an archived site against the same page of the other side.
type SiteGate struct {
	page Page
	// sites has the sides that are archives, by their target. first is the one whose pages are gated.
	sites map[string]*archive.Site
	first *archive.Site
}

// Site returns the gate of p's pages if its target or its against is an archive of several, and otherwise nil.
func (p Page) Site() (*SiteGate, error) {
	g := &SiteGate{page: p, sites: map[string]*archive.Site{}}
	for _, target := range []string{p.Target, p.Against} {
		if _, missing := os.Stat(target); missing != nil || p.Against == "" {
			continue
		}
		site, err := archive.OpenSite(target)
		if err != nil {
			return nil, err
		}
		if g.first == nil && (site.Crawled() || len(site.Pages) > 1) {
			g.first = site
		}
		g.sites[target] = site
	}
	if g.first == nil {
		return nil, nil
	}
	return g, nil
}

// Run gates the pages one after another. A site that lacks pages cannot pass.
func (g *SiteGate) Run(ctx context.Context, options RunOptions) (*Report, error) {
	part, err := shard.Parse(options.Shard)
	if err != nil {
		return nil, err
	}
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()
	pages := g.pages()
	report := &Report{Version: formatVersion, Plan: fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, pages, g.page.Compare, g.page.Passes))), Shard: options.Shard}
	for i, page := range pages {
		result := Result{Name: pathOf(page.URL), Verdict: NotRun, Allow: g.page.Allow}
		if part.Takes(uint64(i)) {
			announce := func(message string) { progress.Report(ctx, "%d of %d, %s: %s", i+1, len(pages), result.Name, message) }
			g.check(progress.With(ctx, announce), &result, page)
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		report.Pages = append(report.Pages, result)
	}
	if g.first.Crawled() && len(pages) == len(g.first.Pages) {
		for _, gap := range g.first.Crawl.Gaps() {
			if !slices.ContainsFunc(pages, func(page archive.Page) bool { return page.URL == gap.Subject && gap.Kind == archive.GapPage }) {
				report.Pages = append(report.Pages, Result{Name: "not archived: " + pathOf(gap.Subject), Verdict: gate.Incomplete, Error: gap.Detail})
			}
		}
	}
	report.conclude(options.PartialOK)
	return report, nil
}

// live returns the side that is a URL, or nil.
func (g *SiteGate) live() *url.URL {
	for _, target := range []string{g.page.Target, g.page.Against} {
		if address, err := settings.ParseURL(target); err == nil {
			return address
		}
	}
	return nil
}

// pages are all of the site's, unless the live side's URL names one that is not the first.
func (g *SiteGate) pages() []archive.Page {
	if live := g.live(); live != nil && live.RequestURI() != "/" {
		if at := slices.IndexFunc(g.first.Pages, func(page archive.Page) bool { return pathOf(page.URL) == pathOf(live.String()) }); at > 0 {
			return g.first.Pages[at : at+1]
		}
	}
	return g.first.Pages
}

func (g *SiteGate) check(ctx context.Context, result *Result, page archive.Page) {
	one := g.page
	opened := map[string]*archive.Archive{}
	for _, target := range []*string{&one.Target, &one.Against} {
		var err error
		if site := g.sites[*target]; site != nil {
			opened[*target], err = g.open(site, page)
		} else if live := g.live(); live != nil && strings.Contains(*target, "://") {
			*target = g.liveAddress(live, page)
		}
		if err != nil {
			result.Verdict, result.Error = gate.NoVerdict, err.Error()
			return
		}
	}
	result.check(ctx, one, func(v *settings.Values) { v.Opened = opened })
}

func (g *SiteGate) open(site *archive.Site, page archive.Page) (a *archive.Archive, err error) {
	if site != g.first {
		if page, err = site.Find(pathOf(page.URL)); err != nil {
			return nil, err
		}
	}
	return site.Open(page)
}

// liveAddress is the page's path at the live side. If that side's URL is in another folder than the site's first page, the pages move with it.
func (g *SiteGate) liveAddress(live *url.URL, page archive.Page) string {
	origin := url.URL{Scheme: live.Scheme, Host: live.Host}
	isAt := func(page archive.Page) bool { return strings.HasPrefix(page.URL, origin.String()+"/") }
	own, first := pathOf(page.URL), pathOf(g.first.Pages[0].URL)
	switch named := pathOf(live.String()); {
	case named == own:
		return live.String()
	// A site of several origins is held against itself.
	case !isAt(page) && slices.ContainsFunc(g.first.Pages, isAt):
		return page.URL
	case named != "/" && named != first:
		if rest, under := strings.CutPrefix(own, folderOf(first)); under {
			own = folderOf(named) + rest
		}
	}
	origin.User = live.User
	return origin.String() + own
}

// folderOf takes a last part without a dot for a folder too.
func folderOf(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if strings.Contains(path.Base(address), ".") && !strings.HasSuffix(address, "/") {
		address = path.Dir(address)
	}
	return strings.TrimSuffix(address, "/") + "/"
}

var originPart = regexp.MustCompile(`^\w+://[^/?#]*/?`)

// pathOf is an address without its origin.
func pathOf(address string) string { return originPart.ReplaceAllString(redact.URL(address), "/") }
