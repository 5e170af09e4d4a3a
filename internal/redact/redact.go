// Package redact takes credentials out of URLs, headers and request bodies, and
// derives the keys on which requests are matched.
//
// Every function is pure and idempotent, so a recorded request and its replay agree
// once both have passed through it. Detection goes by name and by a few unmistakable
// shapes of value: a secret under an ordinary name, or in a URL's path, is not found.
package redact

import "crypto/rand"

// Placeholder stands in for a credential. It needs no escaping in a URL, a cookie or a subprotocol.
const Placeholder = "REDACTED"

// Rules are the choices of one capture that redaction and matching depend on.
type Rules struct {
	// VolatileQueryKeys are left out of a Key, and KeptCookies keep their values. Both are case-sensitive.
	VolatileQueryKeys, KeptCookies []string
	// Salt is mixed into each BodyDigest.
	Salt string
}

// NewSalt returns a fresh random salt.
func NewSalt() string { return rand.Text() }
