id: seal-lifted-for-any-host
why: "Rule: a disposable app lifts the seal for its own origin alone."
file: internal/explore/sendrules.go
in: "SendRules.disposes"
find: "r.Exemptions.Names(method, rawURL)"
replace: "true"
package: ./internal/explore
expect: "The send rules not lift it for another host"
