package redact

import (
	"crypto/sha256"
	"math/rand/v2"
	"regexp"
	"strings"
)

// A stand-in begins with a mark, so that it is never taken for a secret and replaced again. Short ones have half of it.
const (
	hexMark, digitMark = "fa4efa4e", "90909090"
	wholeMarkFrom      = 14
)

const digits, lowers, uppers = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// alphabets go from the narrowest to the widest.
var alphabets = []string{digits, digits + lowers[:6], digits + uppers[:6], digits + lowers, digits + uppers, digits + lowers + uppers}

var uuid = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// standInFor returns a value of the same length, alphabet and punctuation, which is the same on every run.
// Two secrets get two stand-ins, so a difference is still seen. It depends on at most two bits
// for each character, so it cannot single out the secret among guesses.
func standInFor(secret string) string {
	letters := alphanumerics(secret)
	alphabet := alphabets[len(alphabets)-1]
	for _, narrow := range alphabets {
		if strings.Trim(letters, narrow) == "" {
			alphabet = narrow
			break
		}
	}
	mark := hexMark
	switch {
	case alphabet == digits:
		mark = digitMark
	case !strings.Contains(alphabet, "a"):
		mark = strings.ToUpper(mark)
	}
	if len(letters) < wholeMarkFrom {
		mark = mark[:len(mark)/2]
	}
	seed := sha256.Sum256([]byte(letters))
	clear(seed[min(len(letters)/4, 8):])
	random := rand.NewChaCha8(seed)

	out := []byte(secret)
	for i, c := range out {
		switch {
		case !isAlphanumeric(c):
		case mark != "":
			out[i], mark = mark[0], mark[1:]
		default:
			out[i] = alphabet[random.Uint64()%uint64(len(alphabet))]
		}
	}
	if uuid.MatchString(secret) {
		// Libraries check a UUID's version and variant.
		out[14], out[19] = secret[14], secret[19]
	}
	return string(out)
}

// MaskPassword returns a password's stand-in. People choose passwords, so it keeps only each character's class.
func MaskPassword(password string) string {
	out := []byte(password)
	for i, c := range out {
		switch {
		case isDigit(c):
			out[i] = '0'
		case isUpper(c):
			out[i] = 'X'
		case isAlphanumeric(c):
			out[i] = 'x'
		}
	}
	return string(out)
}

// IsStandIn reports whether value is, or holds, the stand-in of a token.
func IsStandIn(value string) bool {
	letters := strings.ToLower(alphanumerics(value))
	if len(letters) < wholeMarkFrom {
		return len(letters) >= minSecret && strings.HasPrefix(letters, hexMark[:len(hexMark)/2])
	}
	return strings.Contains(letters, hexMark) || strings.Contains(letters, digitMark)
}

// onlyStandIns reports whether value may be stored although it stands where credentials do:
// stand-ins aside, it holds a JWT's claims or no more than a prefix such as "sk_live_".
func onlyStandIns(value string) bool {
	value = unescapePercent(value)
	if !IsStandIn(value) {
		return false
	}
	value = signedJWT.ReplaceAllString(value, "$1")
	rest := tokenRun.ReplaceAllStringFunc(value, func(run string) string {
		if IsStandIn(run) {
			return ""
		}
		return run
	})
	return len(alphanumerics(rest)) < minSecret || len(alphanumerics(value)) < 2*minRandom
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// isAlphanumeric takes the bytes of any other script for letters.
func isAlphanumeric(c byte) bool { return isDigit(c) || isUpper(c) || isLower(c) || c >= 0x80 }

func alphanumerics(s string) string {
	out := make([]byte, 0, len(s))
	for i := range len(s) {
		if isAlphanumeric(s[i]) {
			out = append(out, s[i])
		}
	}
	return string(out)
}
