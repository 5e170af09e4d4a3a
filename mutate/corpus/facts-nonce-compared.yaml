id: facts-nonce-compared
why: "Rule: a nonce or a hash in a security policy counts by its sort."
file: internal/evidence/facts/headers.go
in: "policyFacts"
find: |-
  nonceOrHash.ReplaceAllString(source, "'$1-…'")
replace: |-
  source
package: ./internal/evidence/facts
expect: "A response is the same with another nonce, hash and order"
