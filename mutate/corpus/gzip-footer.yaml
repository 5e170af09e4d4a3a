id: gzip-footer
why: "Fixed bug: a gzip body without its footer failed on both sides, and the gate passed a page that no visitor saw."
file: internal/traffic/httpread/encoding.go
in: "(*decoder).Read"
find: "return n, d.source.err"
replace: "return n, err"
package: ./capture
expect: "A capture and its replay make of odd answers and addresses what a plain Chromium does"
