package archive

import (
	"bytes"
	"cmp"
	"encoding/base32"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive/internal/warc"
)

// WARC has no place for much of an archive. These two carry it, so that Import gives back what Export was given.
const (
	// recordsType marks the record that holds the archive's JSON files.
	recordsType = "application/vnd.clonegate.records+json"
	// entryField holds an entry as network.har has it, less what the HTTP messages say.
	entryField = "Clonegate-Entry"
)

type ownRecords struct {
	stamp
	URL   string                     `json:"url"`
	Pages []Page                     `json:"pages,omitempty"`
	Files map[string]json.RawMessage `json:"files"`
}

// exporter writes the records of one site.
type exporter struct {
	site     *Site
	to       *warc.Writer
	contents warc.Contents
	result   ExportResult
	// originals are the records that hold each body, and written the exchanges of earlier pages.
	originals            map[Body]original
	written              map[string]bool
	digested, unplayable int
}

type original struct {
	id, url string
	date    time.Time
}

func (a *Archive) started() time.Time {
	if len(a.Entries) > 0 && !a.Entries[0].Started.IsZero() {
		return a.Entries[0].Started.Truncate(time.Millisecond)
	}
	return time.UnixMilli(a.Environment.Replay.Epoch).UTC()
}

func (x *exporter) writeOpening(a *Archive) error {
	info := "software: " + software() + "\r\nformat: WARC File Format 1.1\r\n"
	if _, err := x.to.Write(warc.Draft{Type: "warcinfo", ContentType: "application/warc-fields", Date: time.Now(), Block: strings.NewReader(info)}); err != nil {
		return err
	}
	own := ownRecords{stamp: stamp{formatVersion, a.RunID}, URL: a.URL, Files: map[string]json.RawMessage{}}
	records := a.Records
	if len(x.site.Pages) > 1 {
		own.Pages = x.site.Pages
		records = records.undriven()
	}
	if !x.site.Complete() {
		records.Termination.Outcome = Incomplete
	}
	files, err := encodeRecords(own.stamp, records)
	if err != nil {
		return err
	}
	for name, content := range files {
		own.Files[name] = content
	}
	content, err := json.Marshal(own)
	if err != nil {
		return err
	}
	_, err = x.to.Write(warc.Draft{Type: "metadata", ContentType: recordsType, URL: "urn:clonegate:records", Date: a.started(), Block: bytes.NewReader(content)})
	return err
}

// undriven keeps what holds for all pages of a site, and drops what one page did.
func (r Records) undriven() Records {
	return Records{
		URL: r.URL, Environment: r.Environment, Normalization: r.Normalization, Transcript: Transcript{Interact: r.Transcript.Interact},
		Termination: Termination{Outcome: r.Termination.Outcome, Reason: "imported", Budgets: r.Termination.Budgets},
	}
}

func (in *importer) readOwnRecords(block io.Reader) error {
	content, err := io.ReadAll(bounded(block, "it", maxHARBytes))
	if err != nil {
		return err
	}
	var own ownRecords
	if err := unmarshal("the record of settings", content, &own); err != nil {
		return err
	}
	files := map[string][]byte{}
	for name, file := range own.Files {
		files[name] = file
	}
	records, err := decodeRecords(own.stamp, files)
	if err != nil {
		return err
	}
	records.URL, records.Pages = own.URL, own.Pages
	if in.warcs.own == nil {
		in.warcs.own = &records
	}
	return nil
}

func (x *exporter) writeEntries(a *Archive) error {
	now := map[string]bool{}
	for _, e := range a.Entries {
		exchange := hashOf(fmt.Append(nil, e.request(), e.RequestDigest, e.Outcome, e.Status, e.Body))
		if x.written[exchange] {
			continue
		}
		now[exchange] = true
		e.Started = cmp.Or(e.Started, a.started())
		if err := x.writeEntry(a, e); err != nil {
			return fmt.Errorf("%s: %w", e.request(), err)
		}
	}
	maps.Copy(x.written, now)
	return nil
}

func (x *exporter) writeEntry(a *Archive, e Entry) error {
	body, err := a.OpenBody(e.Body)
	if err != nil {
		return err
	}
	defer body.Close()
	playable := isWebURL(e.URL) && slices.Contains([]Outcome{Answered, Cut, LeftOpen}, e.Outcome)
	field, err := ownFields(e, playable)
	if err != nil {
		return err
	}
	if !playable {
		x.unplayable++
		_, err := x.to.Write(warc.Draft{Type: "metadata", ContentType: "application/octet-stream", URL: "urn:clonegate:entry", Date: e.Started, Fields: field, Block: body})
		return err
	}
	response, err := x.writeResponse(e, body, field)
	if err != nil {
		return err
	}
	if e.RequestDigest != "" {
		x.digested++
	}
	_, err = x.to.Write(warc.Draft{
		Type: "request", ContentType: "application/http; msgtype=request", URL: e.URL, Date: e.Started,
		Fields: [][2]string{{"WARC-Concurrent-To", response.ID}}, Block: strings.NewReader(requestHead(e)),
	})
	return err
}

// writeResponse writes a revisit if an earlier record has the body.
func (x *exporter) writeResponse(e Entry, body io.Reader, fields [][2]string) (warc.Written, error) {
	sum, _ := hex.DecodeString(cmp.Or(e.Body.SHA256, hashOf(nil)))
	digest := "sha256:" + base32.StdEncoding.EncodeToString(sum)
	mediaType, _, _ := strings.Cut(headerValue(e.Headers, "Content-Type"), ";")
	head := strings.NewReader(responseHead(e))
	draft := warc.Draft{
		Type: "response", ContentType: "application/http; msgtype=response", URL: e.URL, Date: e.Started,
		Fields: append(fields, [2]string{"WARC-Payload-Digest", digest}), Block: io.MultiReader(head, body),
	}
	if reason, short := map[Outcome]string{Cut: "disconnect", LeftOpen: "time"}[e.Outcome]; short {
		draft.Fields = append(draft.Fields, [2]string{"WARC-Truncated", reason})
	}
	earlier, repeats := x.originals[e.Body]
	if repeats {
		draft.Type, draft.Block, mediaType = "revisit", head, "warc/revisit"
		draft.Fields = append(draft.Fields, [][2]string{
			{"WARC-Profile", "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest"}, {"WARC-Refers-To", earlier.id},
			{"WARC-Refers-To-Target-URI", earlier.url}, {"WARC-Refers-To-Date", earlier.date.UTC().Truncate(time.Millisecond).Format(time.RFC3339Nano)},
		}...)
	}
	written, err := x.to.Write(draft)
	if !repeats && e.Body.Size > 0 {
		x.originals[e.Body] = original{written.ID, e.URL, e.Started}
	}
	x.contents.Captures = append(x.contents.Captures, warc.Capture{
		Method: e.Method, URL: e.URL, MediaType: mediaType, Digest: digest, Status: e.Status, Date: e.Started, Written: written,
	})
	return written, err
}

var (
	hostAndTarget = regexp.MustCompile(`^\w+://([^/?#]*)/?([^#]*)`)
	lineBreaks    = strings.NewReplacer("\r", " ", "\n", " ")
)

func requestHead(e Entry) string {
	parts := hostAndTarget.FindStringSubmatch(e.URL)
	headers := withoutHeaders(e.RequestHeaders, "Host", "Content-Length", "Transfer-Encoding")
	return messageHead(e.Method+" /"+parts[2]+" HTTP/1.1", append([]Header{{"Host", parts[1]}}, headers...))
}

// responseHead describes the body as it is stored, and not as it was sent.
func responseHead(e Entry) string {
	e.dropFraming()
	if e.Method != http.MethodHead {
		e.Headers = withHeader(e.Headers, "Content-Length", strconv.FormatInt(e.Body.Size, 10))
	}
	return messageHead(fmt.Sprintf("HTTP/1.1 %d %s", e.Status, cmp.Or(http.StatusText(e.Status), "Unknown")), e.Headers)
}

func messageHead(first string, headers []Header) string {
	lines := []string{lineBreaks.Replace(first)}
	for _, header := range headers {
		lines = append(lines, lineBreaks.Replace(header.Name+": "+header.Value))
	}
	return strings.Join(lines, "\r\n") + "\r\n\r\n"
}

func ownFields(e Entry, playable bool) ([][2]string, error) {
	if playable {
		e.RequestHeaders, e.Headers = nil, nil
	}
	stored := encodeEntry(e)
	stored.Request.QueryString = nil
	text, err := json.Marshal(stored)
	// A header's reader would take "=?" for the start of an encoded word.
	return [][2]string{{entryField, strings.ReplaceAll(string(text), "=?", `=\u003f`)}}, err
}

// withOwnFields completes an entry that was read from a record which Export wrote. The body is always the record's.
func withOwnFields(read Entry, kind, field string) (Entry, error) {
	if field == "" {
		return read, nil
	}
	var stored harEntry
	if err := unmarshal(entryField, []byte(field), &stored); err != nil {
		return read, err
	}
	e, err := stored.decode()
	if kind != "metadata" {
		e.URL, e.Status, e.Headers = read.URL, read.Status, read.Headers
	}
	e.Body = read.Body
	return e, err
}
