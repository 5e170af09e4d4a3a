id: revisit-other-body
why: "Rule: a revisit whose digest no record has gets no other body of its address."
file: archive/import_warc.go
in: "(*warcLinks).name"
find: "strings.HasSuffix(record.Field(\"WARC-Profile\"), \"server-not-modified\")"
replace: "strings.HasSuffix(\"\", \"\")"
package: ./archive
expect: "importing a WARC gives a revisit the body of the record that it names, even a later one"
