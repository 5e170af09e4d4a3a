package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings/namelist"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// ImportOptions adjust Import. The zero value is the default.
type ImportOptions struct {
	// URL is the page that a replay opens, and must have an entry. By default it is the file's first page, and the archive of a WARC has all of its pages.
	URL string
	// VolatileQueryKeys are ignored when requests are matched.
	VolatileQueryKeys []string
	// KeptCookies are stored with their values.
	KeptCookies []string
}

// ImportResult describes an archive that Import published.
type ImportResult struct {
	Archive string `json:"archive"`
	HAR     string `json:"har"`
	URL     string `json:"url"`
	// Creator is the tool that wrote the source file.
	Creator     string      `json:"creator"`
	Complete    bool        `json:"complete"`
	Termination Termination `json:"termination"`
	Counts      Counts      `json:"counts"`
	// Bodyless lists, as "METHOD URL", the responses whose body the source lacks. Gaps has them too, with reasons.
	Bodyless []string `json:"bodyless"`
	Gaps     []Gap    `json:"gaps"`
	Warnings []string `json:"warnings"`
}

// Import makes a sealed, redacted archive at outDir from a HAR, a zipped HAR, a WARC or a WACZ.
// It keeps every entry. One whose body the file lacks has the outcome Bodyless.
func Import(ctx context.Context, file, outDir string, options ImportOptions) (*ImportResult, error) {
	volatileKeys, keysErr := namelist.Split(wording.Setting("volatileQueryKeys"), options.VolatileQueryKeys)
	keptCookies, cookiesErr := namelist.Split(wording.Setting("keepCookies"), options.KeptCookies)
	if err := errors.Join(keysErr, cookiesErr); err != nil {
		return nil, err
	}
	writer, err := Stage(outDir)
	if err != nil {
		return nil, err
	}
	defer writer.Discard()
	normalization := Normalization{VolatileQueryKeys: volatileKeys, KeptCookies: keptCookies, Salt: redact.NewSalt()}
	in := &importer{writer: writer, rules: normalization.rules()}
	if err := in.readFile(ctx, file); err != nil {
		return nil, fmt.Errorf("cannot import %s: %w", file, err)
	}
	records, document, err := in.arrange(options.URL, normalization)
	if err != nil {
		return nil, fmt.Errorf("cannot import %s: %w", file, err)
	}
	entries := make([]Entry, len(in.entries))
	for i, entry := range in.entries {
		entries[i] = entry.Entry
	}
	a, err := writer.Publish(records, entries)
	if err != nil {
		return nil, err
	}
	result := importResult(a, in.creator, document)
	result.Warnings = append(result.Warnings, in.warnings...)
	return result, nil
}

// arrange completes the entries, and returns the archive's records and the document of its first page.
func (in *importer) arrange(wanted string, normalization Normalization) (records Records, document Entry, err error) {
	if in.warcs != nil {
		in.link()
	}
	if in.warcs != nil && in.warcs.own != nil {
		records, document, err = in.restore(*in.warcs.own, wanted, normalization)
	} else {
		records, document, err = in.describe(wanted, normalization)
	}
	if in.warcs != nil && in.warcs.cutShort {
		records.Termination.Outcome = Incomplete
	}
	if _, fragment, routed := strings.Cut(wanted, "#"); routed {
		address, _, _ := strings.Cut(records.URL, "#")
		records.URL = address + "#" + fragment
	}
	return records, document, err
}

// restore takes the records of an export. Its digests were made with its own salt.
func (in *importer) restore(own Records, wanted string, given Normalization) (Records, Entry, error) {
	head, err := findPage(in.entries, cmp.Or(wanted, own.URL))
	if err != nil {
		return own, Entry{}, err
	}
	if wanted != "" && (len(own.Pages) > 0 || getKey(wanted) != getKey(own.URL)) {
		own = own.undriven()
		own.URL = in.entries[head].URL
	}
	own.Normalization.VolatileQueryKeys = append(own.Normalization.VolatileQueryKeys, given.VolatileQueryKeys...)
	own.Normalization.KeptCookies = append(own.Normalization.KeptCookies, given.KeptCookies...)
	return own, in.entries[followRedirects(in.entries, head)].Entry, nil
}

// describe makes up the records that another tool's file lacks.
func (in *importer) describe(wanted string, normalization Normalization) (Records, Entry, error) {
	entries := in.entries
	putInOrder(entries)
	resolveNotModified(entries)
	var pages []Page
	if wanted == "" && in.warcs != nil {
		pages = in.pages()
	}
	if len(pages) > 0 {
		wanted = pages[0].URL
	}
	head, err := choosePage(entries, in.firstPage, wanted)
	if err != nil {
		return Records{}, Entry{}, err
	}
	document := entries[followRedirects(entries, head)].Entry
	records := importedRecords(entries, entries[head].Entry, document)
	records.Normalization, records.Environment.Browser = normalization, in.browser
	if len(pages) > 1 {
		records.Pages = pages
	}
	for i, entry := range entries {
		if !entry.Started.IsZero() {
			entries[i].Offset = max(entry.Started.Sub(entries[head].Started), 0)
		}
	}
	return records, document, nil
}

// pages returns those that a WACZ lists and holds. A bare WARC lists none, so they are the documents on its first one's host.
func (in *importer) pages() (pages []Page) {
	untaken := map[string]bool{}
	var documents []string
	for _, e := range in.entries {
		untaken[redact.Rules{}.Key(e.Method, e.URL)] = true
		isPage := isDocument(e.Entry) && e.Status == http.StatusOK
		if isPage && (len(documents) == 0 || resolve(e.URL, "/") == resolve(documents[0], "/")) {
			documents = append(documents, e.URL)
		}
	}
	if len(in.listed) > 0 {
		documents = in.listed
	}
	absent := 0
	for _, address := range documents {
		available, known := untaken[getKey(address)]
		if available && isWebURL(address) {
			untaken[getKey(address)] = false
			pages = append(pages, Page{URL: address})
		} else if !known {
			absent++
		}
	}
	if absent > 0 {
		in.warnings = append(in.warnings, fmt.Sprintf("%d of the pages that the file lists have no record in it, and were left out", absent))
	}
	return pages
}

func importResult(a *Archive, creator string, document Entry) *ImportResult {
	result := &ImportResult{
		Archive: a.Dir, HAR: a.HAR(), URL: a.URL, Creator: creator, Complete: a.complete(), Termination: a.Termination,
		Counts: a.counts(), Gaps: append([]Gap{}, append(a.entryGaps(), a.cookieGaps()...)...), Bodyless: []string{}, Warnings: []string{},
	}
	for _, entry := range a.Entries {
		if entry.Outcome == Bodyless {
			result.Bodyless = append(result.Bodyless, entry.request())
		}
	}
	switch {
	case document.Outcome != Answered, redirectTarget(document) != "":
		result.Warnings = append(result.Warnings, "the file lacks the page's own content, so a replay cannot show it; reload with the cache disabled and save the HAR with content")
	case !isDocument(document):
		result.Warnings = append(result.Warnings, "the URL is not an HTML page, so a replay shows only that response; record the page's load too, or name the page's URL")
	}
	return result
}

// putInOrder sorts by start, because a HAR need not be sorted and answers are replayed in order.
func putInOrder(entries []imported) {
	if !slices.ContainsFunc(entries, func(e imported) bool { return e.Started.IsZero() }) {
		slices.SortStableFunc(entries, func(a, b imported) int { return a.Started.Compare(b.Started) })
	}
}

// resolveNotModified gives a 304 without a body the earlier response that it confirmed. A replay starts with no cache.
func resolveNotModified(entries []imported) {
	cached := map[string]Entry{}
	for i := range entries {
		entry := &entries[i].Entry
		earlier, known := cached[entry.request()]
		if entry.Status == http.StatusNotModified && known {
			entry.Outcome, entry.Error, entry.Status = Answered, "", earlier.Status
			entry.Headers, entry.Body, entry.Encoded = withoutHeaders(earlier.Headers, "Set-Cookie"), earlier.Body, earlier.Encoded
		} else if entry.Status == http.StatusOK && entry.Outcome == Answered {
			cached[entry.request()] = *entry
		} else if entry.Status == http.StatusOK {
			delete(cached, entry.request())
		}
	}
}

func importedRecords(entries []imported, head, document Entry) Records {
	start := cmp.Or(entries[0].Started, time.Now())
	settings := Settings{
		Width: 1280, Height: 720, Scale: 1, Locale: "en-US", TimeZone: "UTC", ColorScheme: "light", ReducedMotion: "no-preference",
		UserAgent: headerValue(head.RequestHeaders, "User-Agent"), Epoch: start.UnixMilli(), Seed: rand.Uint32(),
	}
	records := Records{
		URL:         head.URL,
		Termination: Termination{Outcome: Complete, Reason: "imported"},
		Checkpoints: Checkpoints{DocumentURL: document.URL, DocumentSHA256: document.Body.SHA256},
	}
	for _, entry := range entries {
		settings.UserAgent = cmp.Or(settings.UserAgent, headerValue(entry.RequestHeaders, "User-Agent"))
		switch entry.Outcome {
		case Failed:
			records.Termination.Failed = append(records.Termination.Failed, entry.request())
		case Bodyless:
			records.Termination.Outcome = Incomplete
		}
		if entry.Resource == "websocket" {
			records.Capabilities.WebSocket = Present
		}
	}
	records.Environment.Replay = settings
	return records
}

// choosePage returns the index of the entry that a replay navigates to.
func choosePage(entries []imported, firstPage, wanted string) (int, error) {
	if wanted != "" {
		return findPage(entries, wanted)
	}
	for _, suits := range []func(imported) bool{
		func(e imported) bool { return isDocument(e.Entry) && e.page == firstPage },
		func(e imported) bool { return isDocument(e.Entry) },
		func(e imported) bool { return e.Method == http.MethodGet && isWebURL(e.URL) },
		func(e imported) bool { return isWebURL(e.URL) },
	} {
		if at := slices.IndexFunc(entries, suits); at >= 0 {
			return headOfRedirects(entries, at), nil
		}
	}
	return 0, errors.New("it has no http or https request; record the page's load, and save the file again")
}

func findPage(entries []imported, wanted string) (int, error) {
	if !isWebURL(wanted) {
		return 0, wording.Errorf("%v %q is not an http or https URL", wording.Setting("url"), redact.URL(wanted))
	}
	keys := make([]string, len(entries))
	for i, entry := range entries {
		keys[i] = redact.Rules{}.Key(entry.Method, entry.URL)
	}
	if at := slices.Index(keys, getKey(wanted)); at >= 0 {
		return at, nil
	}
	nearest, _ := redact.Rules{}.Nearest(http.MethodGet, wanted, keys)
	return 0, wording.Errorf("it has no GET request for %v %q; the nearest is %q", wording.Setting("url"), redact.URL(wanted), nearest)
}

func getKey(rawURL string) string { return redact.Rules{}.Key(http.MethodGet, rawURL) }

func isDocument(e Entry) bool {
	return e.Method == http.MethodGet && isWebURL(e.URL) && e.Resource == "document" && e.Outcome != Failed &&
		!strings.HasSuffix(headerValue(e.RequestHeaders, "Sec-Fetch-Dest"), "frame")
}

// redirectTarget returns the match key of the request that follows a redirect, or "".
func redirectTarget(e Entry) string {
	location := headerValue(e.Headers, "Location")
	if e.Status/100 != 3 || location == "" {
		return ""
	}
	return getKey(resolve(e.URL, location))
}

// resolve returns reference as it is if it is absolute, or cannot be read.
func resolve(base, reference string) string {
	if from, err := url.Parse(base); err == nil && !isWebURL(reference) {
		if target, err := from.Parse(reference); err == nil {
			return target.String()
		}
	}
	return reference
}

func headOfRedirects(entries []imported, at int) int {
	for i := at - 1; i >= 0; i-- {
		if target := redirectTarget(entries[i].Entry); target != "" && entries[i].Method == http.MethodGet &&
			isWebURL(entries[i].URL) && target == getKey(entries[at].URL) {
			at = i
		}
	}
	return at
}

func followRedirects(entries []imported, at int) int {
	target := redirectTarget(entries[at].Entry)
	for i := at + 1; i < len(entries) && target != ""; i++ {
		if entries[i].Method == http.MethodGet && getKey(entries[i].URL) == target {
			at, target = i, redirectTarget(entries[i].Entry)
		}
	}
	return at
}
