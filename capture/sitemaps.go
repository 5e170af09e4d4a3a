package capture

import (
	"context"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/clonegate/clonegate/capture/internal/sitefiles"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

const (
	maxRobotsBytes = 500 << 10
	maxSitemaps    = 50
	siteFileLimit  = 30 * time.Second
)

// readSiteFiles takes each origin's robots.txt, and queues the pages of its sitemaps. A site needs neither.
func (c *crawler) readSiteFiles(ctx context.Context) error {
	progress.Report(ctx, "reading robots.txt and the sitemaps")
	client, err := upstream.New(c.setup.Network())
	if err != nil {
		return err
	}
	defer client.Close()
	var sitemaps []string
	for _, origin := range slices.Sorted(maps.Keys(c.frontier.robots)) {
		robots := sitefiles.Robots{}
		c.get(ctx, client, origin+"/robots.txt", func(body io.Reader) {
			text, _ := io.ReadAll(io.LimitReader(body, maxRobotsBytes))
			robots = sitefiles.ParseRobots(string(text))
		})
		c.frontier.robots[origin] = &robots
		sitemaps = slices.Concat(sitemaps, robots.Sitemaps, []string{origin + "/sitemap.xml"})
	}
	var listed []explore.Facts
	for i := 0; i < min(len(sitemaps), maxSitemaps) && !c.frontier.NoSitemaps; i++ {
		if slices.Index(sitemaps, sitemaps[i]) < i {
			continue
		}
		c.get(ctx, client, sitemaps[i], func(body io.Reader) {
			pages, more := sitefiles.ParseSitemap(body)
			sitemaps = append(sitemaps, more...)
			for _, page := range pages[:min(len(pages), maxLinks-len(listed))] {
				listed = append(listed, explore.Facts{Href: page})
			}
		})
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return c.site.Note(c.frontier.follow(listed, 1, nil, c.site.Crawl)...)
}

// get reads a file of one of the site's own origins, if it is there.
func (c *crawler) get(ctx context.Context, through http.RoundTripper, file string, read func(io.Reader)) {
	address, err := settings.ParseURL(file)
	if err != nil {
		return
	}
	if _, own := c.frontier.robots[originOf(address)]; !own {
		return
	}
	if originOf(address) == originOf(c.start) {
		address.User = c.start.User
	}
	request := (&http.Request{Method: http.MethodGet, URL: address, Header: http.Header{"User-Agent": {"clonegate"}}}).WithContext(ctx)
	response, err := (&http.Client{Transport: through, Timeout: siteFileLimit}).Do(request)
	if err != nil {
		return
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		read(response.Body)
	}
}
