id: plan-override-header-ignored
why: "Fixed bug: a GET with X-HTTP-Method-Override: DELETE reached the server."
file: internal/explore/holdback.go
in: "EffectiveMethod"
find: |-
  strings.Join(header[name], ",")
replace: |-
  ""
package: ./internal/explore
expect: "A request's effective method is in X-HTTP-Method-Override"
