package storagestate

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/redact"
)

// eachText calls visit for each text in a value, with the name that it stands under. Text that is itself JSON is gone into.
func eachText(name string, value any, visit func(name, text string)) {
	switch value := value.(type) {
	case string:
		var inner any
		if start := strings.TrimSpace(value); start != "" && strings.Contains(`{["`, start[:1]) && json.Unmarshal([]byte(value), &inner) == nil {
			eachText(name, inner, visit)
		} else {
			visit(name, value)
		}
	case []any:
		for _, item := range value {
			eachText(name, item, visit)
		}
	case map[string]any:
		eachMember(name, value, visit)
	}
}

// eachMember also reads Playwright's encoding, in which an object is {"o": [{"k": NAME, "v": VALUE}]}.
func eachMember(name string, object map[string]any, visit func(name, text string)) {
	if key, encoded := object["k"].(string); encoded && len(object) == 2 && object["v"] != nil {
		eachText(key, object["v"], visit)
		return
	}
	for key, member := range object {
		if key == "a" || key == "value" {
			key = name
		}
		eachText(key, member, visit)
	}
}

// eachStored visits each text in local storage and IndexedDB.
func (s *State) eachStored(visit func(name, text string)) {
	for _, origin := range s.Origins {
		for _, item := range origin.LocalStorage {
			eachText(item.Name, item.Value, visit)
		}
		for _, record := range origin.records() {
			for _, part := range []json.RawMessage{record.Value, record.ValueEncoded} {
				eachText(record.name(), string(part), visit)
			}
		}
	}
}

// Teach gives secrets each value that may be a credential. An archive keeps what is stored, so whatever looks random counts, under any name.
func (s *State) Teach(secrets *redact.Secrets) {
	for _, cookie := range s.Cookies {
		secrets.LearnStored(cookie.Name, cookie.Value)
	}
	for _, origin := range s.Origins {
		for _, item := range origin.LocalStorage {
			secrets.LearnStored(item.Name, item.Value)
		}
	}
	s.eachStored(secrets.LearnStored)
}

var (
	// encodedBytes matches a typed array or a buffer in Playwright's encoding. Bytes may be a key, and have no stand-in.
	encodedBytes = regexp.MustCompile(`("(?:ta|ab)":\{(?:"k":"\w+",)?"b":")([\w+/=]*)`)
	// flag matches what says only that there is a sign-in, or which record is meant.
	flag      = regexp.MustCompile(`(?i)^(true|false|yes|no|null|undefined|bearer|[01]?)$`)
	recordKey = regexp.MustCompile(`(?i)^(.*_)?key$`)
)

// ForArchive returns, as JSON, what a replay needs of the state to be signed in, with no credential in it.
// asked are the addresses of the page's requests: nothing of other sites is kept.
func (s *State) ForArchive(asked []*url.URL, secrets *redact.Secrets, rules redact.Rules) json.RawMessage {
	kept := &State{Cookies: []Cookie{}, Origins: []Origin{}}
	for _, cookie := range s.Cookies {
		// A replay's answers do not depend on cookies, so only those count that a script can read.
		if !cookie.HTTPOnly && !cookie.expired(time.Now()) && slices.ContainsFunc(asked, cookie.isFor) {
			_, cookie.Value, _ = strings.Cut(rules.Header("Cookie", cookie.Name+"="+secrets.Replace(cookie.Value)), "=")
			cookie.Expires = 0
			kept.Cookies = append(kept.Cookies, cookie)
		}
	}
	for _, origin := range s.Origins {
		if slices.ContainsFunc(asked, func(address *url.URL) bool { return originOf(address) == origin.Origin }) {
			kept.Origins = append(kept.Origins, origin)
		}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(kept) // it was read from JSON
	text := encodedBytes.ReplaceAllStringFunc(out.String(), func(found string) string {
		parts := encodedBytes.FindStringSubmatch(found)
		content, _ := base64.StdEncoding.DecodeString(parts[2])
		return parts[1] + base64.StdEncoding.EncodeToString(make([]byte, len(content)))
	})
	kept.eachStored(func(name, value string) {
		if redact.SecretName(name) && !recordKey.MatchString(name) && !flag.MatchString(value) && secrets.Replace(value) == value {
			text = blank(text, value)
		}
	})
	return json.RawMessage(secrets.Replace(text))
}

// blank replaces a whole value that was too short or plain to get a stand-in, at each depth of JSON inside JSON.
func blank(text, value string) string {
	const depths = 3
	quote := func(plain string) string {
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(plain)
		return strings.TrimSpace(out.String())
	}
	from, to := quote(value), quote(redact.Placeholder)
	for range depths {
		for _, before := range []string{":", ": ", "[", `"`} {
			text = strings.ReplaceAll(text, before+from, before+to)
		}
		from, to = quote(from), quote(to)
		from, to = from[1:len(from)-1], to[1:len(to)-1]
	}
	return text
}

// FromArchive reads what ForArchive wrote. It is nil if an archive has none.
func FromArchive(stored json.RawMessage) *State {
	var state State
	if json.Unmarshal(stored, &state) != nil {
		return nil
	}
	return &state
}
