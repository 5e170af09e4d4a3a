package redact

import (
	"bytes"
	"encoding/base64"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// maxSearched is how much of one body is searched for new secrets. Known ones are replaced in all of it.
const maxSearched = 32 << 20

func (s *Secrets) learn(value string, sure certainty) {
	if sure == password && !looksRandom(value) {
		// Where a page is only told of a password, most such values are labels.
		if couldBeToken(value, named) {
			s.add(value, MaskPassword)
		}
		return
	}
	for _, token := range tokensIn(value, sure) {
		s.add(token, standInFor)
	}
}

// LearnPassword takes what a person signs in with.
func (s *Secrets) LearnPassword(value string) {
	switch {
	case looksRandom(value):
		s.learn(value, sent)
	case value != "" && !isPlainWord(value) && value != Placeholder:
		s.add(value, MaskPassword)
	}
}

// LearnStored takes a cookie, or an item of a browser's storage.
func (s *Secrets) LearnStored(name, value string) {
	value = strings.Trim(unescapePercent(value), `"`)
	sure := possible
	if certaintyOf(name) >= likely {
		sure = sent
	}
	switch {
	case slices.Contains(s.keptCookies, name):
		for _, token := range tokensIn(value, sent) {
			s.keep(token)
		}
	case looksLikeJSON([]byte(value)) && sure == possible:
		// The ids in an app's own data look random too.
		s.LearnText(value)
	default:
		s.learn(value, sure)
		s.LearnText(value)
		s.learnEncoded(value)
	}
}

// learnEncoded looks inside a session that is kept as base64 of JSON.
func (s *Secrets) learnEncoded(value string) {
	if at := strings.Index(value, "eyJ"); at >= 0 && !signedJWT.MatchString(value) {
		encoded := strings.NewReplacer("+", "-", "/", "_").Replace(tokenRun.FindString(value[at:]))
		decoded, _ := base64.RawURLEncoding.DecodeString(encoded)
		s.LearnText(string(decoded))
	}
}

// LearnHeader takes a header of a request or a response.
func (s *Secrets) LearnHeader(name, value string) {
	switch name = strings.ToLower(name); {
	case strings.HasPrefix(name, "access-control-"), strings.HasPrefix(name, "content-security-policy"):
	case name == "cookie" || name == "set-cookie":
		for pair := range strings.SplitSeq(value, ";") {
			cookie, content, _ := strings.Cut(strings.TrimSpace(pair), "=")
			s.LearnStored(cookie, content)
			if name == "set-cookie" {
				break
			}
		}
	case urlHeaders[name]:
		s.LearnURL(value)
	case certaintyOf(name) >= likely:
		if scheme := authScheme.FindStringSubmatch(value); scheme != nil {
			value = strings.TrimSpace(value[len(scheme[1]):])
			if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && strings.EqualFold(scheme[1], "basic") {
				user, secret, _ := strings.Cut(string(decoded), ":")
				s.learn(user, possible)
				s.LearnPassword(secret)
			}
		}
		s.learn(value, sent)
	default:
		s.LearnText(value)
	}
}

// LearnURL takes an address.
func (s *Secrets) LearnURL(raw string) {
	if u, err := url.Parse(raw); err == nil && u.User != nil {
		secret, _ := u.User.Password()
		s.LearnPassword(secret)
	}
	for _, field := range Blanked(raw) {
		s.learnSent(field.Name, unescapePercent(field.Value), possible)
	}
	s.LearnText(unescapePercent(raw))
}

func (s *Secrets) learnSent(name, value string, atLeast certainty) {
	if sure := certaintyOf(name); sure == password {
		s.LearnPassword(value)
	} else {
		s.learn(value, max(sure, atLeast))
	}
}

var formPart = regexp.MustCompile(`(?i)content-disposition: form-data; name="([^"]*)"\r\n\r\n([^\r]{8,})\r\n`)

// LearnSent takes a request's body, or a message from the page.
func (s *Secrets) LearnSent(body []byte) {
	text := string(body[:min(len(body), maxForm)])
	switch {
	case formStart.MatchString(text[:min(len(text), sniffLength)]):
		for pair := range strings.SplitSeq(text, "&") {
			name, value, _ := strings.Cut(pair, "=")
			s.learnSent(unescape(name), unescape(value), never)
		}
	case strings.HasPrefix(text, "--"):
		for _, part := range formPart.FindAllStringSubmatch(text, -1) {
			s.learnSent(part[1], part[2], never)
		}
	}
	for name, value := range fieldsIn(text) {
		s.learnSent(name, value, never)
	}
	s.learnJWTs(text)
}

// MayHoldSecrets is false for pictures, sound, video and fonts, which are neither searched nor changed.
func MayHoldSecrets(contentType string) bool {
	kind, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(contentType)), "/")
	return !slices.Contains([]string{"image", "audio", "video", "font"}, kind) || strings.Contains(contentType, "svg") || strings.Contains(strings.ToLower(contentType), "mpegurl")
}

// LearnReceived takes a response's body, or a message from a server.
func (s *Secrets) LearnReceived(contentType string, body io.Reader) {
	if !MayHoldSecrets(contentType) {
		return
	}
	head, _ := io.ReadAll(io.LimitReader(body, sniffLength))
	if len(head) == sniffLength && bytes.IndexByte(head, 0) >= 0 {
		return
	}
	var text strings.Builder
	_, _ = io.Copy(&text, io.MultiReader(bytes.NewReader(head), io.LimitReader(body, maxSearched)))
	s.LearnText(text.String())
	if strings.Contains(contentType, "html") || bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) {
		s.learnMarkup(text.String())
	}
}

func (s *Secrets) learnMarkup(text string) {
	tags := html.NewTokenizer(strings.NewReader(text))
	for kind := tags.Next(); kind != html.ErrorToken; kind = tags.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		attributes := tags.Token().Attr
		s.LearnElement(func(yield func(name, value string) bool) {
			for _, a := range attributes {
				if !yield(a.Key, a.Val) {
					return
				}
			}
		})
	}
}

// LearnElement takes an element's attributes. A field and a <meta> have their name in one, and their value in another.
func (s *Secrets) LearnElement(attributes func(yield func(name, value string) bool)) {
	var names, values []string
	for name, value := range attributes {
		switch {
		case name == "name" || name == "id" || name == "property" || name == "type":
			names = append(names, value)
		case len(value) < minSecret || name == "class" || name == "style" || name == "d":
		case name == "value" || name == ":value" || name == "content":
			values = append(values, value)
			s.LearnText(value)
		default:
			s.learn(value, certaintyOf(name))
			s.LearnText(value)
		}
	}
	for _, value := range values {
		for _, name := range names {
			s.learn(value, certaintyOf(name))
		}
	}
}

// LearnText takes JSON, code, markup or any other text.
func (s *Secrets) LearnText(text string) {
	for name, value := range fieldsIn(text) {
		s.learn(value, certaintyOf(name))
	}
	for rest, found := text, true; found; {
		if _, rest, found = strings.Cut(rest, "Bearer "); found {
			s.learn(valueAt(rest), likely)
		}
	}
	s.learnJWTs(text)
}

func (s *Secrets) learnJWTs(text string) {
	for at := strings.Index(text, "eyJ"); at >= 0; at = strings.Index(text, "eyJ") {
		end := at
		for end < len(text) && (isAlphanumeric(text[end]) || strings.IndexByte("_-.", text[end]) >= 0) {
			end++
		}
		if token := text[at:end]; strings.Count(token, ".") >= 2 {
			if signed := signedJWT.FindStringSubmatch(token); signed != nil {
				s.add(signed[1], standInFor)
			} else if jwt.MatchString(token) {
				// An encrypted one has no claims to keep.
				s.learn(token[strings.IndexByte(token, '.'):], possible)
			}
		}
		text = text[end:]
	}
}
