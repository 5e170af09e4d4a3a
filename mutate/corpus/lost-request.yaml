id: lost-request
why: "Fixed bug: a request that failed only under clonegate left the verdict PASS."
file: internal/pass/control.go
in: "tryPlain"
find: "return loadsInPlain"
replace: "return \"\""
package: ./capture
expect: "A request that fails only under clonegate leaves a gate INCOMPLETE, and is named"
