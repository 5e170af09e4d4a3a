package archive

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
)

const (
	// journalFile is a crawl's list of pages. It is only ever added to, so a crawl that is killed can go on.
	journalFile    = "site.jsonl"
	journalVersion = 1
	pagesDir       = "pages"
	maxJournalLine = 8 << 20
)

// Crawl is how far a crawl has come.
type Crawl struct {
	// URL is where it began.
	URL string
	// Links are the addresses that it has come upon, in that order.
	Links []Link
	// Finished is false for a crawl that is running, or that was stopped.
	Finished bool

	places map[string]int
}

// Link is an address that a crawl has come upon, and what became of it.
type Link struct {
	URL string `json:"url"`
	// Depth counts the links from the start.
	Depth int       `json:"depth"`
	State LinkState `json:"state"`
	// Reason says why it was skipped, failed or is incomplete.
	Reason string `json:"reason,omitempty"`
	Title  string `json:"title,omitempty"`
	// RunID names the page's archive, so that no other can take its place.
	RunID string `json:"runId,omitempty"`
}

// LinkState says what became of a Link.
type LinkState string

// The states of a Link.
const (
	Queued   LinkState = "queued"     // not visited, or not yet
	Captured LinkState = "captured"   // a page with a complete archive
	Partial  LinkState = "incomplete" // a page whose capture was cut short
	Skipped  LinkState = "skipped"    // no page of the site: a file, a dead link, or one that may not be followed
	Missed   LinkState = "failed"     // a page that could not be captured
)

// journalLine is the first line, with Version and Start; a Link, which replaces an earlier one; or a change of Finished.
type journalLine struct {
	Version  int    `json:"version,omitempty"`
	Start    string `json:"start,omitempty"`
	Finished *bool  `json:"finished,omitempty"`
	*Link
}

func isCrawl(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, journalFile))
	return err == nil
}

func (c *Crawl) apply(line journalLine) {
	if line.Finished != nil {
		c.Finished = *line.Finished
	}
	if line.Link == nil {
		return
	}
	if at, known := c.places[line.URL]; known {
		c.Links[at] = *line.Link
		return
	}
	c.places[line.URL] = len(c.Links)
	c.Links = append(c.Links, *line.Link)
}

// Knows reports whether an address is among the links.
func (c *Crawl) Knows(address string) bool {
	_, known := c.places[address]
	return known
}

// dirOf is where the archive of a link is, inside the site.
func (c *Crawl) dirOf(address string) string {
	return path.Join(pagesDir, fmt.Sprintf("%06d", c.places[address]+1))
}

// Pages returns the links that have an archive.
func (c *Crawl) Pages() (pages []Page) {
	for _, link := range c.Links {
		if link.State == Captured || link.State == Partial {
			pages = append(pages, Page{URL: link.URL, Title: link.Title})
		}
	}
	return pages
}

// Gaps lists what keeps the site from being complete.
func (c *Crawl) Gaps() []Gap {
	gaps := []Gap{}
	waiting := 0
	for _, link := range c.Links {
		switch link.State {
		case Partial, Missed:
			gaps = append(gaps, Gap{GapPage, link.URL, link.Reason})
		case Queued:
			waiting++
		}
	}
	switch {
	case !c.Finished:
		gaps = append(gaps, Gap{GapCrawl, c.URL, fmt.Sprintf("it was stopped with %d links to go; run the same command again to go on", waiting)})
	case waiting > 0:
		gaps = append(gaps, Gap{GapCrawl, c.URL, fmt.Sprintf("%d links are beyond the limit of pages; run it again with a higher one", waiting)})
	}
	return gaps
}

// readJournal also returns the size of the lines that are whole. A kill may have left half of one after them.
func readJournal(dir string) (crawl *Crawl, whole int64, err error) {
	file, size, err := openRegular(filepath.Join(dir, journalFile))
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	if size > maxHARBytes {
		return nil, 0, tooLarge(journalFile, maxHARBytes)
	}
	crawl = &Crawl{places: map[string]int{}}
	lines := bufio.NewReaderSize(file, int(min(size+1, maxJournalLine)))
	for n := 1; ; n++ {
		text, err := lines.ReadSlice('\n')
		if errors.Is(err, io.EOF) && n > 1 {
			return crawl, whole, nil
		}
		if err == nil {
			err = crawl.read(n, text)
		}
		if err != nil {
			return nil, 0, fmt.Errorf("line %d of %s: %w", n, journalFile, err)
		}
		whole += int64(len(text))
	}
}

func (c *Crawl) read(n int, text []byte) error {
	text = bytes.Trim(text, "\uFEFF \r\n")
	if len(text) == 0 && n > 1 {
		return nil
	}
	var line journalLine
	switch err := json.Unmarshal(text, &line); {
	case line.Version > journalVersion:
		return fmt.Errorf("it has format version %d, and this clonegate reads up to %d; upgrade clonegate", line.Version, journalVersion)
	case err != nil, n == 1 && line.Version < 1, line.Link != nil && !isWebURL(line.URL):
		return errors.New("it is damaged, or clonegate did not write it")
	case n == 1:
		c.URL = line.Start
	}
	c.apply(line)
	return nil
}

func openCrawl(dir string) (*Site, error) {
	crawl, _, err := readJournal(dir)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	site := &Site{Dir: dir, Pages: crawl.Pages(), Crawl: crawl}
	if len(site.Pages) == 0 {
		return nil, unreadable(dir, errors.New("its crawl has no page yet; run it again to go on"))
	}
	return site, nil
}

func (c *Crawl) open(dir string, page Page) (*Archive, error) {
	a, err := Open(dir)
	if err == nil && a.RunID != c.Links[c.places[page.URL]].RunID {
		return nil, unreadable(dir, fmt.Errorf("it is not the archive that %s lists for %s; crawl again", journalFile, page.URL))
	}
	return a, err
}
