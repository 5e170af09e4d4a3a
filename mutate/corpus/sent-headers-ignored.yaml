id: sent-headers-ignored
why: "Fixed bug: a copy that sent another header passed."
file: internal/evidence/sent.go
in: "SentFields"
find: "!browserHeader.MatchString(name)"
replace: "false"
package: ./internal/evidence
expect: "What a page sends has the headers that a script set, and no boundary"
