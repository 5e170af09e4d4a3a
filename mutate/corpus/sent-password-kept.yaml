id: sent-password-kept
why: "Rule: what a page sends is kept without its passwords."
file: internal/evidence/sent.go
in: "WithoutSecrets"
find: "strings.HasSuffix(field.Path, restOfLeaves)"
replace: "false"
package: ./internal/evidence
expect: "What a page sends keeps no password, even far into a long body"
