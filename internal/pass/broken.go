package pass

import (
	"errors"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/traffic"
)

const crashAdvice = "it may have run out of memory, so free some and try again"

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
