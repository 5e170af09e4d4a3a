package redact

import (
	"regexp"
	"slices"
	"strings"
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var (
	secretWords = set(`auth authorization authorisation authentication bearer cookie cookies credential credentials
		csrf xsrf cvc cvv dpop hmac jwt oauth otp totp pass passcode passphrase passwords pw pwd sas secrets
		session sess sid sig ticket tokens assertion verifier samlrequest samlresponse samlart`)
	// secretEndings also count at the end of a longer word, as in csrfmiddlewaretoken and PHPSESSID.
	secretEndings = strings.Fields(`token secret password passwd signature sessid sessionid jwt apikey appkey authkey
		accesskey accesskeyid accessid secretkey privatekey sessionkey licensekey authcode accesscode`)
	// A code is a secret alone or after one of these. Most others are countries, products and statuses.
	secretCodes = set(`access activation authorization backup confirm confirmation device invite invitation login
		mfa pin recovery reset security sms user verification verify`)
	// A key is a secret unless it follows one of these.
	plainKeys = set(`cache foreign group order partition primary query row sort translation`)
	// These name a record as often as a credential, and then their values are short: code=US, sid=2.
	ambiguousNames = set(`auth code key pass session sid ticket`)

	jwt = regexp.MustCompile(`eyJ[\w-]{5,}\.(?:eyJ[\w-]*\.[\w-]*|[\w-]*(?:\.[\w-]+){3})`)
)

// secretName reports whether a query key, header or field of this name holds a credential.
func secretName(name string) bool {
	words := wordsOf(name)
	for i, word := range words {
		switch {
		case secretWords[word],
			word == "key" && (i == 0 || !plainKeys[words[i-1]]),
			word == "code" && (len(words) == 1 || i > 0 && secretCodes[words[i-1]]),
			slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) }):
			return true
		}
	}
	// Odd capitals, as in "passWord", split a word that the server reads whole.
	whole := strings.Join(words, "")
	return secretWords[whole] || slices.Contains(secretEndings, whole)
}

// tooShortForSecret reports whether a value stays although its name is secret, so that it can tell requests apart.
func tooShortForSecret(name, value string) bool {
	return len(value) <= 3 && ambiguousNames[strings.ToLower(name)]
}

// secretField is secretName for a request body. There a bare "key" usually says which record is
// wanted, so it must tell requests apart, and a real key is too long to guess from its digest.
func secretField(name string) bool { return !strings.EqualFold(name, "key") && secretName(name) }

// wordsOf splits a name at anything but letters and at camelCase humps, into lower-case words.
func wordsOf(name string) []string {
	upper := func(i int) bool { return i < len(name) && 'A' <= name[i] && name[i] <= 'Z' }
	lower := func(i int) bool { return i < len(name) && 'a' <= name[i] && name[i] <= 'z' }
	var words []string
	start := 0
	for i := 0; i <= len(name); i++ {
		letter := upper(i) || lower(i)
		hump := i > start && upper(i) && (lower(i-1) || lower(i+1))
		if letter && !hump {
			continue
		}
		if i > start {
			words = append(words, strings.ToLower(name[start:i]))
		}
		if start = i; !letter {
			start++
		}
	}
	return words
}

func withoutJWTs(s string) string {
	if !strings.Contains(s, "eyJ") {
		return s
	}
	return jwt.ReplaceAllLiteralString(s, Placeholder)
}

// SecretName reports whether a setting, header or field of this name holds a credential.
func SecretName(name string) bool { return secretName(name) }

// SecretInBody reports whether the value of a sent field or header is kept from view for its name.
func SecretInBody(name, value string) bool {
	return secretField(name) && !tooShortForSecret(name, value)
}
