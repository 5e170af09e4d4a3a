id: seal-below-allowed-request
why: "Rule: a seal outranks an allowed request."
file: internal/explore/sendrules.go
in: "SendRules.Route"
find: "r.disposes(method, rawURL)"
replace: "(r.disposes(method, rawURL) || r.Exemptions.Names(method, rawURL))"
package: ./internal/explore
expect: "The send rules put the seal above an allowed request"
