id: any-variable-typed
why: "Rule: a step can type only a variable that begins with CLONEGATE_."
file: internal/settings/server.go
in: "checkSecretVar"
find: "!secretVar.MatchString(name)"
replace: "name == \"\""
package: ./internal/settings
expect: "A server's settings are refused with another program's secret"
