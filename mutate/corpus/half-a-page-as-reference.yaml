id: half-a-page-as-reference
why: "Fixed bug: a document whose body broke off was captured as complete."
file: internal/pass/broken.go
in: "(*Result).checkDocument"
find: "document.Outcome == archive.Cut"
replace: "false"
package: ./cmd/internal/bench
expect: "TestFaults/origin resets"
