package redact

import (
	"regexp"
	"slices"
	"strings"
)

// Lengths are counted in letters and digits. A shorter value than minSecret would be found in innocent places.
const (
	minSecret = 8
	minRandom = 16
	maxSecret = 8 << 10
)

// certainty is how sure the place of a value makes it that it is a credential. The surer, the less its shape has to show.
type certainty int

const (
	never    certainty = iota
	possible           // any cookie or stored value: it must look random
	likely             // a name such as "token": it must mix letters and digits
	named              // a name such as "access_token": it must not read as words
	sent               // the browser proves who it is with it: anything but a plain word
	password
)

var (
	signedJWT = regexp.MustCompile(`eyJ[\w-]{5,}\.e[yw3][\w-]*\.([\w-]*)`)
	tokenRun  = regexp.MustCompile(`[\w+/-]{16,}`)
	chunk     = regexp.MustCompile(`[A-Za-z0-9]+`)
	// wordsAround are what a token's maker puts before it, as in "sk_live_", or the rest of a path.
	wordsAround = regexp.MustCompile(`^(?:[a-z]{2,12}[_/-])*(.{16,}?)(?:/[a-z]{2,})*$`)
	// notToken is an address, an e-mail address, a host, a date or a sentence.
	notToken = regexp.MustCompile(`^/[\w.-]*[a-z]{3}(?:[/?]|$)|://|@[\w-]+\.\w|^[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,6}$|^\d{4}-\d\d-\d\d|\s`)

	credentialEndings = strings.Fields(`accesstoken refreshtoken idtoken authtoken apitoken sessiontoken bearertoken usertoken securitytoken
		csrftoken xsrftoken middlewaretoken authenticitytoken verificationtoken forgerytoken resettoken logintoken
		csrf xsrf csrfkey jwt secret sessid sessionid sesskey authorization credential credentials authcode accesscode
		apikey appkey authkey accesskey accesskeyid secretkey privatekey sessionkey licensekey`)
	likelyWords = set(`auth bearer session sess sid signature`)
)

// certaintyOf judges a field's name by how it ends, since "token_type" and "session_start" hold no credential.
func certaintyOf(name string) certainty {
	words := wordsOf(name)
	if n := len(words); n > 1 && slices.Contains([]string{"value", "confirmation", "hash"}, words[n-1]) {
		words = words[:n-1]
	}
	if len(words) == 0 {
		return never
	}
	last, whole := words[len(words)-1], strings.Join(words, "")
	endsWith := func(ending string) bool { return strings.HasSuffix(whole, ending) }
	switch {
	case slices.ContainsFunc([]string{"password", "passwd", "passphrase", "passcode"}, endsWith), last == "pwd":
		return password
	case slices.ContainsFunc(credentialEndings, endsWith):
		return named
	case endsWith("token"), endsWith("tokens"), likelyWords[last]:
		return likely
	}
	return never
}

// NamesCredential reports whether a field's name, or a selector that ends in it, is that of a password or a token.
func NamesCredential(name string) bool { return certaintyOf(name) >= named }

// tokensIn returns the parts of value that are secret. Of a JWT that is the signature alone.
func tokensIn(value string, sure certainty) (tokens []string) {
	if sure == never || len(value) < minSecret || len(value) > maxSecret {
		return nil
	}
	rest := signedJWT.ReplaceAllStringFunc(value, func(token string) string {
		tokens = append(tokens, token[strings.LastIndexByte(token, '.')+1:])
		return " "
	})
	if strings.Contains(rest, "://") {
		return tokens
	}
	for _, run := range tokenRun.FindAllString(rest, -1) {
		if run = wordsAround.ReplaceAllString(run, "$1"); IsStandIn(run) || looksRandom(run) {
			tokens = append(tokens, run)
		}
	}
	if len(tokens) == 0 && couldBeToken(value, sure) {
		return []string{value}
	}
	return tokens
}

func couldBeToken(value string, sure certainty) bool {
	if notToken.MatchString(value) || strings.ContainsAny(value, `{}"<>`) {
		return false
	}
	letters, chunks := alphanumerics(value), chunk.FindAllString(value, -1)
	if strings.Trim(letters, digits) == "" {
		// Shorter numbers are times and counts.
		return sure >= named && len(letters) >= wholeMarkFrom
	}
	mixed := slices.ContainsFunc(chunks, func(c string) bool { return len(c) >= minSecret && switches(c) > 0 })
	unlikeWords := strings.ContainsAny(value, digits) || slices.ContainsFunc(chunks, func(c string) bool { return len(c) >= minRandom })
	return sure >= likely && mixed || sure >= named && unlikeWords || sure >= sent && len(chunks) > 1
}

// looksRandom tells a generated value from a name that a person made up.
func looksRandom(run string) bool {
	letters := alphanumerics(run)
	if len(letters) < minRandom || strings.Trim(letters, digits) == "" {
		return false
	}
	if strings.Trim(strings.ToLower(letters), digits+lowers[:6]) == "" {
		return true
	}
	changes, longest := 0, 0
	for _, c := range chunk.FindAllString(run, -1) {
		changes, longest = changes+switches(c), max(longest, len(c))
	}
	var upper, lower int
	for _, c := range []byte(letters) {
		if isUpper(c) {
			upper++
		} else if isLower(c) {
			lower++
		}
	}
	return longest >= minSecret && (changes > 3 || 3*upper > lower && 3*lower > upper)
}

// switches counts the changes between a letter and a digit.
func switches(chunk string) (n int) {
	for i := 1; i < len(chunk); i++ {
		if isDigit(chunk[i]) != isDigit(chunk[i-1]) {
			n++
		}
	}
	return n
}

// isPlainWord is true for a password such as "password", which a page's own code and markup may use too.
func isPlainWord(value string) bool {
	return len(value) < minRandom && strings.Trim(value[1:], lowers) == ""
}
