package archive

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/clonegate/clonegate/internal/sys/wording"
)

// webURL is a pattern because net/url refuses paths that browsers accept, such as "/100%".
var webURL = regexp.MustCompile(`(?i)^https?://[^/?#\s]`)

// Open verifies every hash of the archive in dir and reads it. The directory is not trusted.
// A crawled site opens as its first page, with the responses of all others.
func Open(dir string) (*Archive, error) {
	if isCrawl(dir) {
		site, err := openCrawl(dir)
		if err != nil {
			return nil, err
		}
		return site.OpenLinked(site.Pages[0])
	}
	s, integrity, documents, err := load(dir)
	if err != nil {
		return nil, err
	}
	if !integrity.OK {
		return nil, wording.Errorf("the archive %s fails its integrity check: %s; %v lists each file; restore the archive or capture again", dir, integrity.summary(), wording.Command("clonegate inspect"))
	}
	archive, err := decode(s, documents)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	archive.Dir = dir
	if archive.root, err = filepath.Abs(s.bodiesRoot(dir)); err != nil {
		return nil, err
	}
	return archive, nil
}

func load(dir string) (*seal, Integrity, map[string][]byte, error) {
	s, err := readSeal(dir)
	if err != nil {
		return nil, Integrity{}, nil, unreadable(dir, err)
	}
	integrity, documents, err := verify(dir, s)
	if err != nil {
		return nil, Integrity{}, nil, unreadable(dir, err)
	}
	return s, integrity, documents, nil
}

func unreadable(dir string, err error) error {
	return fmt.Errorf("cannot open the archive %s: %w", dir, err)
}

// decode parses the JSON files, and checks all that a replay relies on.
func decode(s *seal, documents map[string][]byte) (*Archive, error) {
	records, err := decodeRecords(s.stamp, documents)
	if err != nil {
		return nil, err
	}
	var har harDocument
	if err := unmarshal(harFile, documents[harFile], &har); err != nil {
		return nil, err
	}
	if err := (stamp{har.Log.FormatVersion, har.Log.RunID}).checkAgainst(s.stamp, harFile); err != nil {
		return nil, err
	}
	records.URL, records.Pages = har.Log.URL, har.Log.Pages
	for _, page := range append([]Page{{URL: records.URL}}, records.Pages...) {
		if !isWebURL(page.URL) {
			return nil, fmt.Errorf("its page, %q, is not an http or https URL", page.URL)
		}
	}
	if outcome := records.Termination.Outcome; outcome != Complete && outcome != Incomplete {
		return nil, fmt.Errorf("termination.json has the unknown outcome %q", outcome)
	}
	archive := &Archive{RunID: s.RunID, Records: records, Entries: make([]Entry, len(har.Log.Entries))}
	sealed := s.byPath()
	for i, stored := range har.Log.Entries {
		if archive.Entries[i], err = stored.decode(); err == nil {
			err = archive.Entries[i].check(sealed)
		}
		if err != nil {
			return nil, fmt.Errorf("entry %d of %s (%.200q): %w", i+1, harFile, stored.Request.URL, err)
		}
	}
	return archive, nil
}

// isWebURL keeps an archive from sending a browser to a local file or a script.
func isWebURL(raw string) bool {
	return webURL.MatchString(raw)
}

func (e Entry) check(sealed map[string]sealedFile) error {
	file, stored := sealed[e.Body.path()]
	switch {
	case e.Method == "", e.URL == "":
		return errors.New("it has no method or no URL")
	case !slices.Contains([]Outcome{Answered, Failed, Cut, LeftOpen, Unanswered, Bodyless}, e.Outcome):
		return fmt.Errorf("it has the unknown outcome %q", e.Outcome)
	case e.Outcome != Failed && e.Outcome != Unanswered && (e.Status < 100 || e.Status > 999):
		return fmt.Errorf("it has a response with the status %d", e.Status)
	case e.Body != Body{} && (!stored || file.Size != e.Body.Size):
		return fmt.Errorf("the archive holds no body of %d bytes with the hash %q", e.Body.Size, e.Body.SHA256)
	}
	left := e.Body.Size
	for _, message := range e.Messages {
		if message.Sent {
			continue
		}
		if message.Size < 0 || message.Size > left {
			return errors.New("its messages take more bytes than its body has")
		}
		left -= message.Size
	}
	return nil
}
