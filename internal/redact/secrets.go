package redact

import (
	"bytes"
	"errors"
	"html"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Secrets are the credentials that have been seen, each with its stand-in. Replacing one never changes
// a text's length, so ranges and message sizes stay true. It is safe for concurrent use, and a nil one knows none.
type Secrets struct {
	keptCookies []string

	// mu guards the rest.
	mu       sync.Mutex
	standIns map[string]string
	// kept are the tokens in cookies that the user chose to keep.
	kept map[string]bool
	// index is made from the two when it is needed.
	index *index
}

// NewSecrets knows none yet. It leaves the values of keptCookies alone.
func NewSecrets(keptCookies []string) *Secrets {
	return &Secrets{keptCookies: keptCookies, standIns: map[string]string{}, kept: map[string]bool{}}
}

// add takes a secret without the punctuation at its ends, which is often left out or escaped.
func (s *Secrets) add(secret string, standIn func(string) string) {
	secret = trimPunctuation(secret)
	if len(alphanumerics(secret)) < minSecret || len(secret) > maxSecret || IsStandIn(secret) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.standIns[secret]; known {
		return
	}
	if replacement := standIn(secret); replacement != secret {
		s.standIns[secret], s.index = replacement, nil
	}
}

func (s *Secrets) keep(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if token = trimPunctuation(token); !s.kept[token] {
		s.kept[token], s.index = true, nil
	}
}

func trimPunctuation(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return r < utf8.RuneSelf && !isAlphanumeric(byte(r)) })
}

// Add takes over all that other knows.
func (s *Secrets) Add(other *Secrets) {
	if other == nil {
		return
	}
	other.mu.Lock()
	standIns, kept := maps.Clone(other.standIns), maps.Clone(other.kept)
	other.mu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.standIns, standIns)
	maps.Copy(s.kept, kept)
	s.index = nil
}

// Reversed returns what puts each token back in place of its stand-in.
func (s *Secrets) Reversed() *Secrets {
	reversed := NewSecrets(nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	for secret, standIn := range s.standIns {
		if IsStandIn(standIn) {
			reversed.standIns[standIn] = secret
		}
	}
	return reversed
}

// Empty reports whether there is nothing to replace.
func (s *Secrets) Empty() bool { return s.indexed() == nil }

// Replace returns text with a stand-in for each secret, however its punctuation is escaped there.
func (s *Secrets) Replace(text string) string {
	if len(text) < minSecret || s.Empty() {
		return text
	}
	if out := []byte(text); s.indexed().replace(out) {
		return string(out)
	}
	return text
}

// ReplaceBytes is Replace for bytes. It does not change data.
func (s *Secrets) ReplaceBytes(data []byte) []byte {
	if x := s.indexed(); x != nil {
		if out := bytes.Clone(data); x.replace(out) {
			return out
		}
	}
	return data
}

// Copy is Replace for a body of any size. It reports whether it replaced anything.
func (s *Secrets) Copy(to io.Writer, from io.Reader) (changed bool, err error) {
	x := s.indexed()
	if x == nil {
		_, err = io.Copy(to, from)
		return false, err
	}
	// The end of each window is searched again with the next, since a secret may lie across the two.
	overlap := x.longest * maxEscape
	window, filled := make([]byte, 64<<10+2*overlap), 0
	for {
		n, err := io.ReadFull(from, window[filled:])
		filled += n
		changed = x.replace(window[:filled]) || changed
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			_, err = to.Write(window[:filled])
			return changed, err
		}
		if err == nil {
			_, err = to.Write(window[:filled-overlap])
		}
		if err != nil {
			return changed, err
		}
		filled = copy(window, window[filled-overlap:filled])
	}
}

// index finds many secrets in one go, by their first letters.
type index struct {
	mayStart [1 << 16]bool
	byStart  map[uint32][][2]string
	longest  int
}

func (s *Secrets) indexed() *index {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.index != nil || len(s.standIns) == 0 {
		return s.index
	}
	x := &index{byStart: map[uint32][][2]string{}}
	// Of two that begin alike, the longer is tried first.
	for _, secret := range slices.SortedFunc(maps.Keys(s.standIns), func(a, b string) int { return len(b) - len(a) }) {
		if !s.kept[secret] {
			start := startOf([]byte(secret))
			x.mayStart[fold(start)], x.longest = true, max(x.longest, len(secret))
			x.byStart[start] = append(x.byStart[start], [2]string{secret, s.standIns[secret]})
		}
	}
	s.index = x
	return x
}

// startOf packs the letters and digits that text begins with, up to four.
func startOf(text []byte) (start uint32) {
	for i := 0; i < min(4, len(text)) && isAlphanumeric(text[i]); i++ {
		start = start<<8 | uint32(text[i])
	}
	return start
}

func fold(start uint32) uint16 { return uint16(start * 2654435761 >> 16) }

func (x *index) replace(text []byte) (changed bool) {
	for i := 0; i+minSecret <= len(text); i++ {
		start := startOf(text[i:])
		if start == 0 || !x.mayStart[fold(start)] {
			continue
		}
		for _, pair := range x.byStart[start] {
			if places := match(text[i:], pair[0]); places != nil {
				for k, at := range places {
					if isAlphanumeric(pair[0][k]) {
						text[i+at] = pair[1][k]
					}
				}
				i, changed = i+places[len(places)-1], true
				break
			}
		}
	}
	return changed
}

// match returns where each byte of secret stands in text, if text begins with it.
func match(text []byte, secret string) (places []int) {
	at := 0
	for _, c := range []byte(secret) {
		width := 0
		if !isAlphanumeric(c) {
			width = escapeOf(text[at:], c)
		}
		if width == 0 && at < len(text) && text[at] == c {
			width = 1
		}
		if width == 0 {
			return nil
		}
		places, at = append(places, at), at+width
	}
	return places
}

const maxEscape = 12

// escape is one character as an address, JSON, JavaScript or HTML writes it, once or twice over.
var escape = regexp.MustCompile(`^(?:(?:%(?:25)?|\\{1,4}(?:u00|x))([0-9a-fA-F]{2})|\\{1,4}([^ux\\])|(&#?\w{2,7};))`)

// escapeOf returns the width of the escape of c that text begins with, or 0.
func escapeOf(text []byte, c byte) int {
	if len(text) == 0 || text[0] != '%' && text[0] != '\\' && text[0] != '&' {
		return 0
	}
	found := escape.FindSubmatch(text[:min(len(text), maxEscape)])
	if found == nil {
		return 0
	}
	code, _ := strconv.ParseUint(string(found[1]), 16, 8)
	if byte(code) == c || string(found[2]) == string(c) || html.UnescapeString(string(found[3])) == string(c) {
		return len(found[0])
	}
	return 0
}
