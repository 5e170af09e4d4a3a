package redact

import (
	"bytes"
	"encoding/json"
	"io"
	"regexp"
)

const (
	// sniffLength is how much of a body decides what kind it is.
	sniffLength = 512
	// maxString is the longest JSON string that is searched for URLs and nested JSON.
	maxString = 64 << 10
)

// jsonStart also accepts the packet type and namespace that Socket.IO puts before its JSON.
var jsonStart = regexp.MustCompile(`^\x{FEFF}?\s*(?:\d+(?:/[^,\s]*,\d*)?)?[\[{]`)

func looksLikeJSON(head []byte) bool { return jsonStart.Match(head) }

// jsonBlanker copies JSON, replacing the value of each secret-named member. It scans bytes
// instead of parsing, so that it needs constant memory and copes with JSON lines and cut-off text.
type jsonBlanker struct {
	to      io.Writer
	nesting int
	out     []byte

	inString, escaped bool
	// text is the string being read, unless that has overflowed maxString.
	text       []byte
	overflowed bool
	// afterSecretName holds from the end of such a string to the next byte that is not space.
	afterSecretName bool
	// blanking holds inside a secret value, where depth counts the open brackets.
	blanking bool
	depth    int
}

func newJSONBlanker(to io.Writer, nesting int) *jsonBlanker {
	return &jsonBlanker{to: to, nesting: nesting}
}

func (j *jsonBlanker) Write(p []byte) (int, error) {
	for _, c := range p {
		if j.blanking && j.skip(c) {
			continue
		}
		if j.inString {
			j.stringByte(c)
		} else {
			j.structureByte(c)
		}
	}
	_, err := j.to.Write(j.out)
	j.out = j.out[:0]
	return len(p), err
}

// flush writes a string that the input left open.
func (j *jsonBlanker) flush() { _, _ = j.to.Write(j.text) }

// closes follows the escapes of a string, and reports whether c is its closing quote.
func (j *jsonBlanker) closes(c byte) bool {
	closing := c == '"' && !j.escaped
	j.escaped = c == '\\' && !j.escaped
	return closing
}

// skip reports whether c still belongs to the value being blanked.
func (j *jsonBlanker) skip(c byte) bool {
	switch {
	case j.inString:
		j.inString = !j.closes(c)
	case c == '"':
		j.inString = true
	case c == '{', c == '[':
		j.depth++
	case j.depth == 0 && (c == ',' || c == '}' || c == ']'):
		j.blanking = false
	case c == '}', c == ']':
		j.depth--
	}
	return j.blanking
}

func (j *jsonBlanker) structureByte(c byte) {
	switch {
	case c == '"':
		j.inString, j.overflowed, j.text = true, false, append(j.text, c)
	case c == ':' && j.afterSecretName:
		j.out = append(j.out, `:"`+Placeholder+`"`...)
		j.blanking = true
	default:
		j.out = append(j.out, c)
	}
	j.afterSecretName = j.afterSecretName && (c == ' ' || c == '\t' || c == '\r' || c == '\n')
}

func (j *jsonBlanker) stringByte(c byte) {
	j.text = append(j.text, c)
	j.inString = !j.closes(c)
	j.overflowed = j.overflowed || len(j.text) > maxString
	if j.inString && !j.overflowed {
		return
	}
	literal := j.text
	if !j.overflowed {
		value := unquote(literal)
		j.afterSecretName = len(value) <= sniffLength && secretField(value)
		if clean := embedded(value, j.nesting+1); clean != value {
			literal = quote(clean)
		}
	}
	j.out, j.text = append(j.out, literal...), j.text[:0]
}

func unquote(literal []byte) string {
	var value string
	if bytes.IndexByte(literal, '\\') < 0 || json.Unmarshal(literal, &value) != nil {
		return string(literal[1 : len(literal)-1])
	}
	return value
}

// quote writes a string as JSON.stringify does, which is how a replayed page will send it.
func quote(value string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
