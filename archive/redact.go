package archive

import (
	"reflect"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/redact"
)

const subprotocolHeader = "Sec-WebSocket-Protocol"

func (n Normalization) rules() redact.Rules {
	return redact.Rules{VolatileQueryKeys: n.VolatileQueryKeys, KeptCookies: n.KeptCookies, Salt: n.Salt}
}

func redactRecords(records Records) Records {
	return mapStrings(records, func(field, text string) string {
		if strings.HasSuffix(field, "URL") {
			return redact.ReadableURL(text)
		}
		return redact.Text(text)
	})
}

// mapStrings returns a changed deep copy. It visits every string by reflection, so that a field added later cannot be forgotten.
func mapStrings(records Records, change func(field, text string) string) Records {
	mapValue(reflect.ValueOf(&records).Elem(), "", change)
	return records
}

// mapValue replaces each slice and pointer under value by a copy before it changes anything there.
// No slice stays nil, so that empty lists are written as [].
func mapValue(value reflect.Value, field string, change func(field, text string) string) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(change(field, value.String()))
	case reflect.Struct:
		for i := range value.NumField() {
			if value.Field(i).CanSet() {
				mapValue(value.Field(i), value.Type().Field(i).Name, change)
			}
		}
	case reflect.Slice:
		value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, value.Len()), value))
		for i := range value.Len() {
			mapValue(value.Index(i), field, change)
		}
	case reflect.Pointer:
		if !value.IsNil() {
			clone := reflect.New(value.Type().Elem())
			clone.Elem().Set(value.Elem())
			mapValue(clone.Elem(), field, change)
			value.Set(clone)
		}
	}
}

func redactEntries(normalization Normalization, entries []Entry) []Entry {
	rules := normalization.rules()
	entries = slices.Clone(entries)
	for i := range entries {
		entry := &entries[i]
		if redirectsWithSecret(*entry) {
			entry.Body, entry.Messages, entry.Encoded = Body{}, nil, false
			entry.Headers = withoutHeaders(entry.Headers, "Content-Length", "Content-Encoding")
		}
		offers := listOf(entry.RequestHeaders, subprotocolHeader)
		entry.URL, entry.Error = redact.URL(entry.URL), redact.Text(entry.Error)
		entry.RequestHeaders = redactHeaders(rules, entry.RequestHeaders)
		entry.Headers = redactHeaders(rules, entry.Headers)
		redactEchoedOffer(rules, offers, entry.Headers)
		entry.Messages = slices.Clone(entry.Messages)
		for j := range entry.Messages {
			entry.Messages[j].Reason = redact.Text(entry.Messages[j].Reason)
		}
	}
	return entries
}

// redirectsWithSecret reports whether a body must go: servers repeat a redirect's Location in it, and no page can read it.
func redirectsWithSecret(e Entry) bool {
	location := headerValue(e.Headers, "Location")
	return slices.Contains([]int{301, 302, 303, 307, 308}, e.Status) && redact.URL(location) != location
}

func redactHeaders(rules redact.Rules, headers []Header) []Header {
	headers = slices.Clone(headers)
	for i, header := range headers {
		headers[i].Value = rules.Header(header.Name, header.Value)
	}
	return headers
}

// redactEchoedOffer blanks a chosen subprotocol that only its place among the offers shows to be a token.
func redactEchoedOffer(rules redact.Rules, offers []string, response []Header) {
	for i, header := range response {
		if at := slices.Index(offers, header.Value); at >= 0 && strings.EqualFold(header.Name, subprotocolHeader) {
			response[i].Value = strings.Split(rules.Header(subprotocolHeader, strings.Join(offers, ",")), ",")[at]
		}
	}
}

// headerValue returns the first value of a header, or "".
func headerValue(headers []Header, name string) string {
	for _, header := range headers {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}

// listOf returns the comma-separated members of all lines of a header.
func listOf(headers []Header, name string) []string {
	var members []string
	for _, header := range headers {
		if strings.EqualFold(header.Name, name) {
			for member := range strings.SplitSeq(header.Value, ",") {
				members = append(members, strings.TrimSpace(member))
			}
		}
	}
	return members
}
