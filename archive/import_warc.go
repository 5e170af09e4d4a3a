package archive

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive/internal/warc"
	"github.com/clonegate/clonegate/internal/traffic/httpread"
)

// warcImport is what must wait until all records are read, because one may refer to any other, in any file.
type warcImport struct {
	// answers has one item for each of the importer's entries.
	answers  []warcLinks
	requests []warcRequest
	count    int
	damaged  int
	cutShort bool
	// own are the records of a WARC that Export wrote.
	own *Records
}

// warcLinks is how a record names itself and others.
type warcLinks struct {
	n                   int
	id, concurrent, url string
	// names are those by which a revisit may ask for this record's body, and wants those by which this revisit asks.
	names, wants []string
}

type warcRequest struct {
	warcLinks
	request Entry
}

var softwareField = regexp.MustCompile(`(?im)^software:[ \t]*([^\r\n]+)`)

func (in *importer) readWARC(ctx context.Context, content io.Reader) error {
	if in.warcs == nil {
		in.warcs = &warcImport{}
	}
	err := warc.Read(content, func(record warc.Record) error { return cmp.Or(ctx.Err(), in.record(ctx, record)) })
	// A crawler that was stopped leaves its last record unfinished, and all before it whole.
	if errors.Is(err, warc.ErrCutShort) && len(in.entries) > 0 {
		in.warcs.cutShort = true
		return nil
	}
	return err
}

func (in *importer) record(ctx context.Context, record warc.Record) error {
	w := in.warcs
	w.count++
	if w.count > 4*maxEntries {
		return errTooManyEntries
	}
	block, err := record.Block()
	if err != nil {
		return err
	}
	url := record.URL
	links := warcLinks{n: w.count, id: record.Field("WARC-Record-ID"), concurrent: record.Field("WARC-Concurrent-To"), url: url}
	switch kind := strings.ToLower(record.Field("WARC-Type")); {
	case kind == "warcinfo":
		fields, _ := block.Peek(block.Size())
		if software := softwareField.FindSubmatch(fields); software != nil {
			in.creator = cmp.Or(in.creator, string(software[1]))
		}
	case record.Field("Content-Type") == recordsType:
		return in.readOwnRecords(block)
	case kind == "metadata" && record.Field(entryField) != "", isWebURL(url) && slices.Contains([]string{"response", "revisit", "resource"}, kind):
		entry, err := in.answer(record, kind, url)
		if err != nil {
			return err
		}
		links.name(record, kind)
		w.answers = append(w.answers, links)
		return in.add(ctx, imported{Entry: entry})
	case kind == "request" && isWebURL(url):
		request, err := in.request(block)
		w.requests = append(w.requests, warcRequest{links, request})
		return err
	}
	return nil
}

func (l *warcLinks) name(record warc.Record, kind string) {
	digest := record.Field("WARC-Payload-Digest")
	if kind != "revisit" {
		l.names = []string{digest, l.id, l.url + " " + record.Field("WARC-Date"), l.url}
		return
	}
	l.wants = []string{digest, record.Field("WARC-Refers-To"), record.Field("WARC-Refers-To-Target-URI") + " " + record.Field("WARC-Refers-To-Date")}
	// With a digest that no record has, the address's other content would be the wrong one.
	if strings.HasSuffix(record.Field("WARC-Profile"), "server-not-modified") {
		l.wants = append(l.wants, l.url)
	}
}

func (in *importer) request(block *bufio.Reader) (Entry, error) {
	first, header, _ := httpread.Head(block)
	method, _, _ := strings.Cut(first, " ")
	e := Entry{Method: cmp.Or(strings.ToUpper(method), http.MethodGet), RequestHeaders: HeaderLines(header)}
	if e.Method == http.MethodGet || e.Method == http.MethodHead {
		return e, nil
	}
	var body io.Reader = block
	if strings.EqualFold(header.Get("Transfer-Encoding"), "chunked") && startsWithChunk(block) {
		body = httpread.Dechunk(block)
	}
	return e, in.digestRequest(&e, header.Get("Content-Type"), body)
}

// answer reads a response, or a record that stands for one. A revisit gets its body later.
func (in *importer) answer(record warc.Record, kind, url string) (Entry, error) {
	e := Entry{Method: http.MethodGet, URL: url, Outcome: Answered, Status: http.StatusOK, Started: record.Date()}
	block, err := record.Block()
	if err != nil {
		return e, err
	}
	if record.Damaged {
		in.warcs.damaged++
	}
	switch kind {
	case "resource", "metadata":
		e.Headers = []Header{{"Content-Type", record.Field("Content-Type")}}
		e.Body, err = in.store(block)
	case "revisit":
		e.Status = http.StatusNotModified
		if head, _ := httpread.FinalHead(block, true); head != nil {
			e.takeHead(head)
		}
	default:
		err = in.response(&e, record)
	}
	if err != nil {
		return e, err
	}
	return withOwnFields(e, kind, record.Field(entryField))
}

func (e *Entry) takeHead(head *http.Response) {
	e.Status, e.Protocol, e.Headers = head.StatusCode, head.Proto, HeaderLines(head.Header)
}

func (e *Entry) lose(reason string) { e.Outcome, e.Error, e.Body = Bodyless, reason, Body{} }

func (in *importer) response(e *Entry, record warc.Record) (err error) {
	head, body, err := payload(record)
	if head == nil {
		e.Outcome, e.Status, e.Error = Failed, 0, err.Error()
		return nil
	}
	e.takeHead(head)
	decoded, understood := httpread.Decode(body, head.Header)
	e.Body, err = in.store(decoded)
	// Crawlers that sit in a browser store a body decoded, and may leave its header.
	if errors.As(err, new(*httpread.MalformedError)) {
		_, body, _ = payload(record)
		e.Body, err = in.store(body)
	}
	e.Encoded = !understood
	e.dropFraming()
	switch {
	case errors.As(err, new(*httpread.MalformedError)), errors.Is(err, io.ErrUnexpectedEOF):
		e.Outcome, e.Error = Bodyless, "its chunks are broken or stop short"
	case err != nil:
		return err
	case record.Field(entryField) != "":
	case record.Field("WARC-Truncated") != "":
		e.lose("the crawler cut the body off")
	case record.Field("WARC-Segment-Number") != "":
		e.lose("the body is split over several records")
	case e.Status == http.StatusSwitchingProtocols:
		e.lose("a WARC has none of a WebSocket's messages")
	case e.Status == http.StatusNotModified:
		e.lose("the WARC has no body for it")
	case e.isPart():
		e.lose("the WARC has only a range of the body")
	}
	return nil
}

// payload takes all that follows the head, since crawlers leave a Content-Length or Transfer-Encoding that no longer holds.
func payload(record warc.Record) (*http.Response, io.Reader, error) {
	block, err := record.Block()
	if err != nil {
		return nil, nil, err
	}
	head, err := httpread.FinalHead(block, true)
	switch {
	case head == nil:
		return nil, nil, err
	case httpread.IsChunked(head) && startsWithChunk(block):
		return head, httpread.Dechunk(block), nil
	}
	return head, block, nil
}

var chunkStart = regexp.MustCompile(`^[0-9a-fA-F]{1,15} *(;[^\n]*)?\r\n`)

func startsWithChunk(block *bufio.Reader) bool {
	start, _ := block.Peek(256)
	return chunkStart.Match(start)
}

// link gives each response its request, and each revisit its body.
func (in *importer) link() {
	w := in.warcs
	w.pairRequests(in.entries)
	originals := map[string]Entry{}
	for i, links := range w.answers {
		for _, name := range links.names {
			if _, known := originals[name]; !known && strings.TrimSpace(name) != "" && in.entries[i].Outcome != Bodyless {
				originals[name] = in.entries[i].Entry
			}
		}
	}
	for i, links := range w.answers {
		e := &in.entries[i].Entry
		if links.wants != nil {
			e.revisit(links.wants, originals)
		}
		e.Resource = cmp.Or(e.Resource, resourceOf(*e))
	}
	if w.damaged > 0 {
		in.warnings = append(in.warnings, fmt.Sprintf("%d of the records do not match their digests, so they may have been altered", w.damaged))
	}
	if w.cutShort {
		in.warnings = append(in.warnings, "the file ends within a record; those before it were imported")
	}
}

// pairRequests goes by WARC-Concurrent-To, in either direction, and else by the neighbouring record.
func (w *warcImport) pairRequests(entries []imported) {
	byID, byConcurrent, byPlace := map[string]int{}, map[string]int{}, map[int]int{}
	for i, answer := range w.answers {
		byID[answer.id], byConcurrent[answer.concurrent], byPlace[answer.n] = i+1, i+1, i+1
	}
	delete(byID, "")
	delete(byConcurrent, "")
	paired := map[int]bool{}
	for _, r := range w.requests {
		for _, found := range []int{byID[r.concurrent], byConcurrent[r.id], byPlace[r.n-1], byPlace[r.n+1]} {
			if found == 0 || paired[found] || w.answers[found-1].url != r.url {
				continue
			}
			paired[found] = true
			e := &entries[found-1].Entry
			e.Method, e.RequestHeaders, e.RequestBody = r.request.Method, r.request.RequestHeaders, r.request.RequestBody
			e.RequestDigest = cmp.Or(e.RequestDigest, r.request.RequestDigest)
			break
		}
	}
}

func (e *Entry) revisit(wants []string, originals map[string]Entry) {
	at := slices.IndexFunc(wants, func(name string) bool { return originals[name].URL != "" })
	switch {
	case at >= 0:
		original := originals[wants[at]]
		if e.Status == http.StatusNotModified {
			e.Status, e.Protocol, e.Headers = original.Status, original.Protocol, withoutHeaders(original.Headers, "Set-Cookie")
		}
		e.Body, e.Encoded = original.Body, original.Encoded
	case redirectTarget(*e) == "" && e.Status != http.StatusNoContent && headerValue(e.Headers, "Content-Length") != "0":
		e.Status = http.StatusOK
		e.lose("it repeats a record that is in another file; zip both files together, and import that")
	}
	e.dropFraming()
}
