package archive

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strings"
	"time"
)

// formEscapes turns Go's form encoding into a browser's.
var formEscapes = strings.NewReplacer("%2A", "*", "~", "%7E")

func (in *importer) entry(f foreignEntry) (Entry, error) {
	t := f.Timings
	e := Entry{
		Method: cmp.Or(strings.ToUpper(string(f.Request.Method)), http.MethodGet), URL: strings.TrimSpace(string(f.Request.URL)),
		RequestHeaders: headerLines(f.Request.Headers), Headers: headerLines(f.Response.Headers),
		Outcome: Answered, Status: int(f.Response.Status), Protocol: string(f.Response.HTTPVersion),
		Started: parseStart(string(f.Started)), Wait: span(t.Blocked, t.DNS, t.Connect, t.Send, t.Wait), Receive: span(t.Receive),
	}
	if e.URL == "" {
		return e, errors.New("it has no request URL")
	}
	if mimeType := string(f.Response.Content.MimeType); strings.Contains(mimeType, "/") && headerValue(e.Headers, "Content-Type") == "" {
		e.Headers = withHeader(e.Headers, "Content-Type", mimeType)
	}
	if target := string(f.Response.RedirectURL); target != "" && e.Status/100 == 3 && headerValue(e.Headers, "Location") == "" {
		e.Headers = withHeader(e.Headers, "Location", target)
	}
	e.Resource = cmp.Or(strings.ToLower(string(f.Resource)), resourceOf(e))
	var err error
	if err = in.requestBody(&e, f.Request.PostData); err != nil {
		return e, err
	}
	switch {
	case e.Status < 100 || e.Status > 999:
		e.Outcome, e.Status, e.Headers = Failed, 0, nil
		e.Error = string(cmp.Or(f.Response.Error, f.Response.FailureText, "the HAR has no response"))
	case e.Status == http.StatusSwitchingProtocols || f.Messages != nil && len(*f.Messages) > 0:
		err = in.dialogue(&e, f.Messages)
	default:
		err = in.responseBody(&e, f)
	}
	return e, err
}

// headerLines drops HTTP/2's pseudo-headers, and splits values that were joined by newlines.
func headerLines(foreign []foreignHeader) []Header {
	var headers []Header
	for _, header := range foreign {
		name := strings.TrimSpace(string(header.Name))
		if name == "" || name[0] == ':' {
			continue
		}
		for line := range strings.SplitSeq(strings.TrimSpace(string(header.Value)), "\n") {
			headers = append(headers, Header{name, strings.TrimSpace(line)})
		}
	}
	return headers
}

func withoutHeaders(headers []Header, names ...string) []Header {
	return slices.DeleteFunc(slices.Clone(headers), func(header Header) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, header.Name) })
	})
}

func withHeader(headers []Header, name, value string) []Header {
	return append(withoutHeaders(headers, name), Header{name, value})
}

// parseStart returns the zero time for a date that it cannot read. One without a zone is taken as UTC.
func parseStart(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if started, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			if year := started.UTC().Year(); year >= 1970 && year <= 9999 {
				return started.UTC()
			}
		}
	}
	return time.Time{}
}

// span adds up HAR timings, where -1 means that a phase did not apply.
func span(phases ...looseNumber) (total time.Duration) {
	for _, phase := range phases {
		total += duration(max(float64(phase), 0))
	}
	return total
}

// resourceOf goes by the browser's Sec-Fetch-Dest, and else by the content type.
func resourceOf(e Entry) string {
	if e.Status == http.StatusSwitchingProtocols || strings.HasPrefix(e.URL, "ws") {
		return "websocket"
	}
	if resource := map[string]string{
		"document": "document", "iframe": "document", "frame": "document", "script": "script", "style": "stylesheet",
		"image": "image", "font": "font", "audio": "media", "video": "media", "empty": "fetch",
	}[headerValue(e.RequestHeaders, "Sec-Fetch-Dest")]; resource != "" {
		return resource
	}
	contentType := strings.ToLower(headerValue(e.Headers, "Content-Type"))
	for _, kind := range [][2]string{
		{"html", "document"}, {"javascript", "script"}, {"text/css", "stylesheet"}, {"image/", "image"},
		{"font", "font"}, {"audio/", "media"}, {"video/", "media"}, {"json", "fetch"},
	} {
		if strings.Contains(contentType, kind[0]) {
			return kind[1]
		}
	}
	return "other"
}

func (in *importer) requestBody(e *Entry, post foreignContent) (err error) {
	// A browser sends no body with these, whatever the exporter wrote.
	if e.Method == http.MethodGet || e.Method == http.MethodHead {
		return nil
	}
	declared := headerValue(e.RequestHeaders, "Content-Type")
	contentType, body := formOf(cmp.Or(declared, string(post.MimeType)), post)
	if post.Text != "" || post.File != "" {
		file, err := in.open(post)
		if errors.As(err, new(lostBody)) {
			return nil
		} else if err != nil {
			return err
		}
		defer file.Close()
		contentType, body = cmp.Or(declared, string(post.MimeType)), file
	}
	return in.digestRequest(e, contentType, body)
}

func (in *importer) digestRequest(e *Entry, contentType string, body io.Reader) error {
	head, err := io.ReadAll(io.LimitReader(body, MaxRequestBody+1))
	if err != nil {
		return err
	}
	if len(head) > 0 && len(head) <= MaxRequestBody {
		e.RequestBody = head
		if contentType != headerValue(e.RequestHeaders, "Content-Type") {
			e.RequestHeaders = withHeader(e.RequestHeaders, "Content-Type", contentType)
		}
	}
	e.RequestDigest, err = in.rules.BodyDigest(contentType, io.MultiReader(bytes.NewReader(head), body))
	return err
}

// formOf rebuilds the body that a browser sent, from the fields that an exporter kept of it.
func formOf(contentType string, post foreignContent) (string, io.Reader) {
	var body bytes.Buffer
	if len(post.Params) == 0 || !strings.HasPrefix(strings.ToLower(contentType), "multipart/") {
		for i, field := range post.Params {
			if i > 0 {
				body.WriteByte('&')
			}
			body.WriteString(formEscapes.Replace(url.QueryEscape(string(field.Name)) + "=" + url.QueryEscape(string(field.Value))))
		}
		return contentType, &body
	}
	parts := multipart.NewWriter(&body)
	for _, field := range post.Params {
		header := textproto.MIMEHeader{"Content-Disposition": {fmt.Sprintf(`form-data; name="%s"`, field.Name)}}
		if field.FileName != "" {
			header["Content-Disposition"][0] += fmt.Sprintf(`; filename="%s"`, field.FileName)
			header.Set("Content-Type", string(cmp.Or(field.ContentType, "application/octet-stream")))
		}
		part, _ := parts.CreatePart(header) // writing to a buffer cannot fail
		_, _ = io.WriteString(part, string(field.Value))
	}
	parts.Close()
	return parts.FormDataContentType(), &body
}

// dialogue converts Chrome's _webSocketMessages, which do not say whether the server ever closed.
func (in *importer) dialogue(e *Entry, messages *[]foreignMessage) (err error) {
	const textFrame, binaryFrame = 1, 2
	e.Resource = "websocket"
	if messages == nil {
		e.Outcome, e.Error = Bodyless, "the HAR has none of this WebSocket's messages"
		return nil
	}
	var received bytes.Buffer
	since := e.Started.Add(e.Wait)
	for i, foreign := range *messages {
		if opcode := cmp.Or(foreign.Opcode, textFrame); opcode != textFrame && opcode != binaryFrame {
			continue
		}
		at, payload := time.UnixMicro(int64(foreign.Time*1e6)), []byte(foreign.Data)
		if e.Started.IsZero() && len(e.Messages) == 0 {
			since = at
		}
		message := Message{Sent: foreign.Type == "send", Binary: foreign.Opcode == binaryFrame, AfterMs: max(at.Sub(since).Round(time.Millisecond).Milliseconds(), 0)}
		if message.Binary {
			if payload, err = decodeBase64(string(foreign.Data)); err != nil {
				e.Outcome, e.Error, e.Messages = Bodyless, fmt.Sprintf("message %d is not valid base64", i+1), nil
				return nil
			}
		}
		if message.Sent {
			since = at
			if message.Digest, err = in.rules.BodyDigest("", bytes.NewReader(payload)); err != nil {
				return err
			}
		} else {
			message.Size = int64(len(payload))
			received.Write(payload)
		}
		e.Messages = append(e.Messages, message)
	}
	e.Outcome = LeftOpen
	e.Body, err = in.store(&received)
	return err
}

// decodeBase64 accepts either alphabet, with or without padding and line breaks.
func decodeBase64(text string) ([]byte, error) {
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}
	return encoding.DecodeString(strings.TrimRight(text, "=\r\n "))
}
