package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings/namelist"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// ImportOptions adjust Import. The zero value is the default.
type ImportOptions struct {
	// URL is the page that a replay opens, and must have an entry. By default it is the HAR's first page.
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

// imported is an entry on its way in, with what is needed to choose the page.
type imported struct {
	Entry
	page string
}

// importer turns the entries of one foreign HAR into entries of an archive.
type importer struct {
	writer *Writer
	rules  redact.Rules
	// sourceDir holds the files that a HAR names in "_file".
	sourceDir string
}

// Import makes a sealed, redacted archive at outDir from a HAR file that a browser or a proxy saved.
// It keeps every entry. One whose body the file lacks has the outcome Bodyless.
func Import(ctx context.Context, harPath, outDir string, options ImportOptions) (*ImportResult, error) {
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
	in := importer{writer, normalization.rules(), filepath.Dir(harPath)}

	var entries []imported
	source, err := readForeignFile(ctx, harPath, func(foreign foreignEntry) error {
		if len(entries)%100 == 0 {
			progress.Report(ctx, "importing entry %d", len(entries)+1)
		}
		entry, err := in.entry(foreign)
		entries = append(entries, imported{entry, string(foreign.Page)})
		return cmp.Or(ctx.Err(), err)
	})
	if err != nil {
		return nil, fmt.Errorf("cannot import %s: %w", harPath, err)
	}
	putInOrder(entries)
	resolveNotModified(entries)
	head, err := choosePage(entries, source.firstPage(), options.URL)
	if err != nil {
		return nil, fmt.Errorf("cannot import %s: %w", harPath, err)
	}

	document := entries[followRedirects(entries, head)].Entry
	records := importedRecords(entries, entries[head].Entry, document)
	records.Normalization, records.Environment.Browser = normalization, source.Browser.String()
	if _, fragment, routed := strings.Cut(options.URL, "#"); routed {
		address, _, _ := strings.Cut(records.URL, "#")
		records.URL = address + "#" + fragment
	}
	plain := make([]Entry, len(entries))
	for i, entry := range entries {
		plain[i] = entry.Entry
		if !entry.Started.IsZero() {
			plain[i].Offset = max(entry.Started.Sub(entries[head].Started), 0)
		}
	}
	a, err := writer.Publish(records, plain)
	if err != nil {
		return nil, err
	}
	return importResult(a, source.Creator.String(), document), nil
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
	return 0, errors.New("it has no http or https request; open the network panel, reload the page, and save the HAR again")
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
	if base, err := url.Parse(e.URL); err == nil && !isWebURL(location) {
		if target, err := base.Parse(location); err == nil {
			location = target.String()
		}
	}
	return getKey(location)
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
