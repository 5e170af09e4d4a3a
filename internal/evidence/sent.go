package evidence

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/redact"
)

// maxSentText is the largest body that is taken apart. A larger one is compared by its hash.
const maxSentText = 4 << 20

// browserHeader matches the headers that no script can set, or that the browser adds to every request.
var browserHeader = regexp.MustCompile(`^(sec-.*|proxy-.*|access-control-request-.*|ping-(from|to)|accept-encoding|connection|content-length|cookie|dnt|host|keep-alive|` +
	`origin|priority|referer|te|transfer-encoding|upgrade|upgrade-insecure-requests|user-agent)$`)

// browserValues are what the browser sends unless a script says otherwise. A cache that is off adds the last two.
var browserValues = map[string]string{"accept": "*/*", "cache-control": "no-cache", "pragma": "no-cache"}

// SentFields lists what a request or a message says, as paths and values: the headers that a script may have set, then the body.
// The order of JSON keys and of a form's names does not count, nor does a multipart boundary. No value is empty.
func SentFields(header http.Header, body []byte) (fields []archive.SentField) {
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	boundary := parameters["boundary"]
	for _, key := range slices.Sorted(maps.Keys(header)) {
		name, value := strings.ToLower(key), cmp.Or(strings.Join(header[key], ", "), `""`)
		if name == "content-type" && mediaType != "" {
			delete(parameters, "boundary")
			value = strings.ToLower(mime.FormatMediaType(mediaType, parameters))
		}
		if !browserHeader.MatchString(name) && browserValues[name] != value {
			fields = append(fields, archive.SentField{Path: "header " + name, Value: value})
		}
	}
	if len(body) == 0 {
		return fields
	}
	values, isForm := formValues(mediaType, boundary, body)
	if !isForm {
		return append(fields, contentFields("body", body)...)
	}
	slices.SortStableFunc(values, func(a, b formValue) int { return strings.Compare(a.name, b.name) })
	seen := map[string]int{}
	for _, value := range values {
		path := "body." + value.name
		if seen[value.name] > 0 {
			path += fmt.Sprintf("[%d]", seen[value.name])
		}
		seen[value.name]++
		if value.file != "" {
			fields = append(fields, archive.SentField{Path: path + "(file)", Value: value.file})
		}
		fields = append(fields, contentFields(path, value.content)...)
	}
	return fields
}

type formValue struct {
	name, file string
	content    []byte
}

// plainForm recognises a form that was sent as plain text, or as a socket's message.
var plainForm = regexp.MustCompile(`^[\w.%\[\]-]+=\S*$`)

func formValues(mediaType, boundary string, body []byte) (values []formValue, isForm bool) {
	if boundary != "" {
		return multipartValues(boundary, body)
	}
	// Some libraries label JSON as a form.
	if len(body) > maxSentText || body[0] == '{' || mediaType != "application/x-www-form-urlencoded" && !plainForm.Match(body) {
		return nil, false
	}
	query, err := url.ParseQuery(string(body))
	for name, all := range query {
		for _, value := range all {
			values = append(values, formValue{name: name, content: []byte(value)})
		}
	}
	return values, err == nil
}

func multipartValues(boundary string, body []byte) (values []formValue, isForm bool) {
	parts := multipart.NewReader(bytes.NewReader(body), boundary)
	for {
		part, err := parts.NextRawPart()
		if err != nil {
			return values, errors.Is(err, io.EOF) && bytes.Contains(body, []byte(boundary+"--"))
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, false
		}
		values = append(values, formValue{part.FormName(), strings.TrimSpace(part.FileName() + " " + part.Header.Get("Content-Type")), content})
	}
}

func contentFields(path string, content []byte) (fields []archive.SentField) {
	if len(content) > maxSentText || !utf8.Valid(content) || bytes.ContainsRune(content, 0) {
		sum := sha256.Sum256(content)
		return []archive.SentField{{Path: path, Value: fmt.Sprintf("%d bytes with the SHA-256 %x", len(content), sum[:8])}}
	}
	text := string(content)
	// Socket.IO puts a number before its JSON.
	data := strings.TrimLeft(text, "0123456789")
	leaves, isJSON := Flatten(data)
	if !isJSON || !strings.ContainsAny(data, "{[") {
		return []archive.SentField{{Path: path, Value: cmp.Or(text, `""`)}}
	}
	if prefix := strings.TrimSuffix(text, data); prefix != "" {
		fields = append(fields, archive.SentField{Path: path + "(prefix)", Value: prefix})
	}
	for _, leaf := range leaves {
		if leaf.Path != "" && leaf.Path[0] != '[' {
			leaf.Path = "." + leaf.Path
		}
		fields = append(fields, archive.SentField{Path: path + leaf.Path, Value: leaf.Value})
	}
	return fields
}

// WithoutSecrets returns what was sent in a form that can be stored. A credential becomes a placeholder,
// and a value that is only named like one becomes a salted digest, so that it is still compared.
func WithoutSecrets(sent archive.Sent, secrets *redact.Secrets, rules redact.Rules) archive.Sent {
	sent.Fields = slices.Clone(sent.Fields)
	for i, field := range sent.Fields {
		field.Path, field.Value = secrets.Replace(field.Path), secrets.Replace(field.Value)
		if strings.HasSuffix(field.Path, restOfLeaves) {
			lines := strings.Split(field.Value, "\n")
			for k, line := range lines {
				if path, value, isLeaf := strings.Cut(line, ": "); isLeaf {
					lines[k] = path + ": " + hideSecret(archive.SentField{Path: path, Value: value}, rules).Value
				}
			}
			field.Value = strings.Join(lines, "\n")
		}
		sent.Fields[i] = hideSecret(field, rules)
	}
	return sent
}

func hideSecret(field archive.SentField, rules redact.Rules) archive.SentField {
	names := strings.FieldsFunc(field.Path, func(c rune) bool { return strings.ContainsRune(`. []()"`, c) })
	names = slices.DeleteFunc(names, func(name string) bool { return !redact.SecretInBody(name, field.Value) })
	isCredential := slices.ContainsFunc(names, func(name string) bool { return redact.Field{Name: name, Value: field.Value}.IsCredential() })
	switch {
	case rules.IsVolatile(field.Path):
		field.Value = "(any value)"
	// That a credential is missing is no secret.
	case len(names) == 0, slices.Contains([]string{`""`, "null", "undefined", "true", "false"}, field.Value):
		field.Value = redact.Text(field.Value)
	case isCredential:
		field.Value = redact.Placeholder
	default:
		// The quotes keep the digest from taking the value itself for a form.
		digest, _ := rules.BodyDigest("", strings.NewReader("'"+field.Value))
		field.Value, field.Hidden = digest, true
	}
	return field
}

// ReplaceSent returns a copy in which replace has been applied to each path and value.
func ReplaceSent(sent archive.Sent, replace func(string) string) archive.Sent {
	sent.Fields = slices.Clone(sent.Fields)
	for i, field := range sent.Fields {
		// A digest looks made up, whatever it stands for.
		if !field.Hidden {
			sent.Fields[i].Path, sent.Fields[i].Value = replace(field.Path), replace(field.Value)
		}
	}
	return sent
}
