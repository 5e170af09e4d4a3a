package archive

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/clonegate/clonegate/internal/redact"
)

// SiteWriter adds pages to a crawled site, which can be read at any moment. Only its Writers are safe for concurrent use.
type SiteWriter struct {
	*Crawl
	dir     string
	journal *os.File
	claim   io.Closer
	// fresh means that this writer made the directory.
	fresh bool
}

// BeginSite makes the directory of a crawl from start, or opens that of an earlier one to go on with it.
func BeginSite(dir, start string) (*SiteWriter, error) {
	start = redact.URL(start)
	w := &SiteWriter{dir: dir, fresh: !isCrawl(dir)}
	if w.fresh {
		if err := makeSite(dir, start); err != nil {
			return nil, err
		}
	}
	var err error
	if w.claim, err = claim(dir); errors.Is(err, errClaimed) {
		return nil, fmt.Errorf("another crawl is writing %s; wait for it, or choose another folder", dir)
	}
	if err := w.openJournal(start); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func makeSite(dir, start string) error {
	staged, err := Stage(dir)
	if err != nil {
		return err
	}
	defer staged.Discard()
	first, _ := json.Marshal(journalLine{Version: journalVersion, Start: start})
	in := func(name string) string { return filepath.Join(staged.staging, name) }
	err = errors.Join(
		os.Rename(in(incomingDir), in(pagesDir)),
		os.WriteFile(in(journalFile), append(first, '\n'), 0o600),
		os.WriteFile(in(".gitattributes"), []byte(gitAttributes), 0o600),
	)
	if err == nil {
		err = renameExclusive(staged.staging, staged.root)
	}
	if err != nil {
		return staged.explain(err)
	}
	staged.published = true
	return nil
}

func (w *SiteWriter) openJournal(start string) error {
	crawl, whole, err := readJournal(w.dir)
	if err != nil {
		return unreadable(w.dir, err)
	}
	if crawl.URL != start {
		return fmt.Errorf("%s holds a crawl from %s; give that address to go on with it, or choose another folder", w.dir, crawl.URL)
	}
	w.Crawl = crawl
	name := filepath.Join(w.dir, journalFile)
	if err := os.Truncate(name, whole); err != nil {
		return err
	}
	w.journal, err = os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

func (w *SiteWriter) write(lines ...journalLine) error {
	var text []byte
	for _, line := range lines {
		encoded, _ := json.Marshal(line)
		text = append(append(text, encoded...), '\n')
		w.apply(line)
	}
	if _, err := w.journal.Write(text); err != nil {
		return fmt.Errorf("cannot write to %s: %w", w.dir, err)
	}
	return nil
}

// Note adds links, or changes those that are known.
func (w *SiteWriter) Note(links ...Link) error {
	var lines []journalLine
	if w.Finished && len(links) > 0 {
		lines = append(lines, journalLine{Finished: new(false)})
	}
	for _, link := range links {
		link.URL, link.Reason, link.Title = redact.URL(link.URL), redact.Text(link.Reason), redact.Text(link.Title)
		lines = append(lines, journalLine{Link: &link})
	}
	return w.write(lines...)
}

// Stage begins the archive of a link that has none. Its bodies will go where all pages share them.
func (w *SiteWriter) Stage(link Link) (*Writer, error) {
	dir := filepath.Join(w.dir, w.dirOf(link.URL))
	// A kill may have come between publishing the page and noting it.
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	page := &Writer{dir: dir, site: w.dir}
	return page, page.begin()
}

// Finish marks the crawl as having run to its end.
func (w *SiteWriter) Finish() error {
	sweep(w.dir)
	return errors.Join(w.write(journalLine{Finished: new(true)}), w.journal.Sync())
}

// Close lets go of the site. One that this writer made is removed if it got no page.
func (w *SiteWriter) Close() {
	if w.journal != nil {
		w.journal.Close()
	}
	if w.fresh && (w.Crawl == nil || len(w.Pages()) == 0) {
		_ = os.RemoveAll(w.dir)
	}
	if w.claim != nil {
		w.claim.Close()
	}
}

// shareBodies moves a page's bodies to its site's, but for those that are there already.
func (w *Writer) shareBodies(s *seal) error {
	for _, file := range s.Files {
		if !file.isBody() {
			continue
		}
		err := renameExclusive(filepath.Join(w.staging, file.Path), filepath.Join(w.site, file.Path))
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return errors.Join(flush(filepath.Join(w.site, bodiesDir)), os.RemoveAll(filepath.Join(w.staging, bodiesDir)))
}
