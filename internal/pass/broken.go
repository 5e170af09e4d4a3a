package pass

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/traffic"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

const crashAdvice = "it may have run out of memory, so free some and try again"

// StatusError says that the page itself came with an error status.
type StatusError struct{ Code int }

func (e *StatusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", e.Code, http.StatusText(e.Code))
}

// EndsTheRun is true for an error of a pass that is no fault of its page.
func EndsTheRun(err error) bool {
	proxy, _ := errors.AsType[*upstream.ProxyError](err)
	return proxy != nil && proxy.Unusable || errors.As(err, new(fatal))
}

// document returns the last exchange for the top document, or the zero Record.
func (r *Result) document(rules redact.Rules) traffic.Record {
	return r.documentAt(rules, r.DocumentURL)
}

func (r *Result) documentAt(rules redact.Rules, address string) traffic.Record {
	for _, record := range slices.Backward(r.Traffic) {
		if record.Resource == "document" && rules.Key("", record.URL) == rules.Key("", address) {
			return record
		}
	}
	return traffic.Record{}
}

// checkDocument refuses half a page as a reference: its replay would match it, and prove nothing.
func (r *Result) checkDocument(rules redact.Rules) error {
	switch document := r.document(rules); {
	case r.Stopped != nil:
	case document.Outcome == archive.Cut:
		return &drive.LoadError{Cause: errors.New("its body broke off: " + document.Error)}
	case stalled(document):
		return &drive.LoadError{Cause: errors.New("its body stopped coming")}
	}
	return nil
}

// stalled tells a body that stopped short of its declared length from a stream, which declares none.
// The browser itself leaves a video half read.
func stalled(record traffic.Record) bool {
	return record.Outcome == archive.LeftOpen && record.Resource != "media" &&
		slices.ContainsFunc(record.Headers, func(h archive.Header) bool { return strings.EqualFold(h.Name, "Content-Length") })
}

// IsDown is true for a request for the app's own data that got no answer, or a server's error.
func (r *Result) IsDown(record traffic.Record) bool {
	failed := record.Outcome == archive.Failed && record.Miss == nil && !record.NotCovered && record.Error != upstream.ErrBlocked.Error()
	isData := record.Resource == "fetch" || record.Resource == "xhr"
	return isData && !record.Stubbed && siteOf(record.URL) == siteOf(r.Address) && (failed || record.Status/100 == 5)
}
