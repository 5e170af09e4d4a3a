// Package redact keeps credentials out of all that is stored or shown, and derives the keys on which requests are matched.
//
// It works in two ways. [Secrets] learns the values that stand where credentials do, and replaces each by a
// stand-in wherever else it stands. [URL] and [Rules] then blank what is left in those places, however short.
// Both are idempotent, so a recorded request and its replay agree once both have passed through them.
package redact

import "crypto/rand"

// Placeholder stands in for a credential. It needs no escaping in a URL, a cookie or a subprotocol.
const Placeholder = "REDACTED"

// Rules are the choices of one capture that redaction and matching depend on.
type Rules struct {
	// VolatileQueryKeys are left out of a Key, and KeptCookies keep their values. Both are case-sensitive.
	VolatileQueryKeys, KeptCookies []string
	// VolatileBodyFields name the fields of a body whose values count for nothing.
	VolatileBodyFields []string
	// Salt is mixed into each BodyDigest.
	Salt string
}

// NewSalt returns a fresh random salt.
func NewSalt() string { return rand.Text() }
