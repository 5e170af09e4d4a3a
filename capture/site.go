package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// backOff is how long a crawl waits before each further try, when a server says that it is too busy.
var backOff = []time.Duration{2 * time.Second, 10 * time.Second, 30 * time.Second}

// SiteResult describes a crawled site.
type SiteResult struct {
	Archive string `json:"archive"`
	URL     string `json:"url"`
	// Pages counts those that the site holds, and Resumed those of them that an earlier run had captured.
	Pages    int  `json:"pages"`
	Resumed  int  `json:"resumed"`
	Complete bool `json:"complete"`
	// Gaps keep the site from being complete. Skipped links do not: each has its reason.
	Gaps    []archive.Gap  `json:"gaps"`
	Skipped []archive.Link `json:"skipped"`
	// Warning is set when the site may hold a logged-in user's data.
	Warning string `json:"warning,omitempty"`
}

// ExitCode is 0 for a complete site, and 2 for one with gaps.
func (r *SiteResult) ExitCode() int {
	if r.Complete {
		return 0
	}
	return 2
}

// Site captures url and the pages that it leads to, one at a time, as the site dir. If dir holds a crawl from url, it goes on with that.
// Controls are operated only if options.Interact says so. After an error, the pages so far stay in dir.
func Site(ctx context.Context, url, dir string, options Options, crawling Crawling) (*SiteResult, error) {
	start, err := settings.ParseURL(url)
	if err != nil {
		return nil, err
	}
	if len(options.Steps) > 0 {
		return nil, wording.Errorf("%v are for one page, and do not go with %v; leave one out", settings.Steps, settings.WholeSite)
	}
	c := &crawler{start: start}
	if c.frontier, err = newFrontier(start, crawling, options.Disposable); err != nil {
		return nil, err
	}
	if c.site, err = archive.BeginSite(dir, pass.Source{URL: start}.Address()); err != nil {
		return nil, err
	}
	defer c.site.Close()
	result := &SiteResult{Archive: dir, URL: c.site.URL, Resumed: len(c.site.Pages())}
	if c.setup, err = crawlSetup(dir, options, result.Resumed > 0); err != nil {
		return nil, err
	}
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()
	if err := c.run(ctx, result.Resumed); err != nil {
		if kept := len(c.site.Pages()); kept > 0 {
			err = fmt.Errorf("%w\n%s keeps the %d pages so far; run the command again to go on", err, dir, kept)
		}
		return nil, err
	}
	result.Pages, result.Gaps, result.Skipped = len(c.site.Pages()), c.site.Gaps(), []archive.Link{}
	result.Complete = len(result.Gaps) == 0
	for _, link := range c.site.Links {
		if link.State == archive.Skipped {
			result.Skipped = append(result.Skipped, link)
		}
	}
	if options.StorageState != "" {
		result.Warning = pass.LoggedInWarning
	}
	return result, nil
}

// crawlSetup gives all pages the conditions, epoch, seed and salt of the first, so that one replay can go from page to page.
func crawlSetup(dir string, options Options, resuming bool) (*pass.Setup, error) {
	if !resuming {
		options.Interact = cmp.Or(options.Interact, new(false))
		return pass.NewSetup(options, nil)
	}
	site, err := archive.OpenSite(dir)
	if err != nil {
		return nil, err
	}
	first, err := site.Open(site.Pages[0])
	if err != nil {
		return nil, err
	}
	options.Like, options.Interact = "", cmp.Or(options.Interact, new(first.Transcript.Interact))
	setup, err := pass.NewSetup(options, first)
	if err != nil {
		return nil, err
	}
	asked := setup.Settings
	asked.UserAgent = cmp.Or(asked.UserAgent, first.Environment.Replay.UserAgent)
	if asked != first.Environment.Replay || first.Environment.LoggedIn != (options.StorageState != "") {
		return nil, wording.Errorf("%s was begun with another viewport, locale, sign-in or the like; give the same settings to go on, or choose another %v", dir, settings.Out)
	}
	return setup, nil
}

// crawler is one run of a crawl.
type crawler struct {
	start    *url.URL
	setup    *pass.Setup
	site     *archive.SiteWriter
	frontier *frontier
	// rested is when the next page may be asked for.
	rested time.Time
}

func (c *crawler) run(ctx context.Context, pages int) error {
	if err := c.begin(ctx); err != nil {
		return err
	}
	// The list grows as pages are visited, so the crawl goes by breadth.
	for i := 0; i < len(c.site.Links) && pages < c.frontier.MaxPages; i++ {
		link := c.site.Links[i]
		if link.State != archive.Queued {
			continue
		}
		announce := func(message string) {
			progress.Report(ctx, "page %d, %d more links known: %s: %s", pages+1, len(c.site.Links)-i-1, link.URL, message)
		}
		link, err := c.visit(progress.With(ctx, announce), link)
		if err == nil {
			err = c.site.Note(link)
		}
		if err != nil {
			return err
		}
		if link.RunID != "" {
			pages++
		}
	}
	return c.site.Finish()
}

// begin queues the start, and gives what an earlier run left another try under this run's limits.
func (c *crawler) begin(ctx context.Context) error {
	if len(c.site.Pages()) == 0 {
		return c.site.Note(archive.Link{URL: c.site.URL, State: archive.Queued})
	}
	for _, page := range c.site.Pages() {
		c.frontier.admit(page.URL)
	}
	if err := c.readSiteFiles(ctx); err != nil {
		return err
	}
	return c.site.Note(c.frontier.reconsider(c.site.Links)...)
}

// visit returns the link with what became of it. An error ends the crawl.
func (c *crawler) visit(ctx context.Context, link archive.Link) (archive.Link, error) {
	for try := 0; ; try++ {
		if err := sleep(ctx, time.Until(c.rested)); err != nil {
			return link, err
		}
		err := c.capture(ctx, &link)
		c.rested = time.Now().Add(c.frontier.delay())
		status, _ := errors.AsType[*pass.StatusError](err)
		switch {
		case err == nil:
			return link, nil
		case status != nil && try < len(backOff) && (status.Code == http.StatusTooManyRequests || status.Code == http.StatusServiceUnavailable):
			progress.Report(ctx, "the server is busy; waiting")
			c.rested = c.rested.Add(backOff[try])
			continue
		case link.Depth == 0, ctx.Err() != nil, errors.As(err, new(*siteError)), pass.EndsTheRun(err):
			return link, err
		}
		link.State, link.Reason = outcomeOf(err, wording.From(ctx))
		return link, nil
	}
}

// outcomeOf tells a link that leads to no page from a page that could not be captured.
func outcomeOf(err error, terms wording.Terms) (archive.LinkState, string) {
	status, _ := errors.AsType[*pass.StatusError](err)
	switch {
	case status != nil && (status.Code == http.StatusNotFound || status.Code == http.StatusGone):
		return archive.Skipped, fmt.Sprintf("the link is dead: the server answered %d", status.Code)
	case errors.As(err, new(*drive.NoPageError)):
		return archive.Skipped, "it is a download, and no page"
	case errors.Is(err, errLeavesScope):
		return archive.Skipped, err.Error()
	}
	return archive.Missed, terms.Text(err)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

var errLeavesScope = errors.New("it redirects out of the crawl's scope")

// siteError is a failure to write the site, which the next page would meet too.
type siteError struct{ error }

func (c *crawler) capture(ctx context.Context, link *archive.Link) error {
	address, err := c.addressOf(*link)
	if err != nil {
		return err
	}
	store, err := c.site.Stage(*link)
	if err != nil {
		return &siteError{err}
	}
	defer store.Discard()
	var found []explore.Facts
	var title string
	// The journeys over a page may run side by side.
	var mu sync.Mutex
	v := visit{address: address, setup: c.setup, store: store}
	// A link may come and go, so the page is asked whenever it is at rest.
	v.after = func(ctx context.Context, page *drive.Page, action archive.Action, _ evidence.Checkpoint) error {
		if action.Do == explore.Scroll {
			return nil
		}
		links, named, err := page.Finder.Links(ctx)
		mu.Lock()
		defer mu.Unlock()
		found, title = append(found, links...), cmp.Or(title, named)
		return err
	}
	v.accept = func(seen *pass.Result) error {
		if link.Depth == 0 {
			c.frontier.admit(seen.Landing.URL)
		} else if !c.frontier.inScope(cmp.Or(seen.Landing.URL, link.URL)) && seen.Landing.Obstacle == "" {
			return errLeavesScope
		}
		return nil
	}
	sealed, seen, err := v.run(ctx)
	if err != nil {
		return err
	}
	if link.Depth == 0 {
		if err := c.readSiteFiles(ctx); err != nil {
			return err
		}
	}
	if err := c.site.Note(c.frontier.follow(found, link.Depth+1, seen.Secrets, c.site.Crawl)...); err != nil {
		return &siteError{err}
	}
	link.State, link.Reason, link.RunID, link.Title = archive.Captured, "", sealed.RunID, seen.Secrets.Replace(title)
	if sealed.Termination.Outcome != archive.Complete {
		link.State, link.Reason = archive.Partial, sealed.Termination.Reason
	}
	return nil
}

// addressOf adds what the list of links does not hold: the start's own credentials.
func (c *crawler) addressOf(link archive.Link) (*url.URL, error) {
	if link.Depth == 0 {
		return c.start, nil
	}
	address, err := settings.ParseURL(link.URL)
	if err == nil && originOf(address) == originOf(c.start) {
		address.User = c.start.User
	}
	return address, err
}
