id: archive-records-unredacted
why: 'Rule: a URL in any record is redacted.'
file: archive/publish.go
in: (*Writer).Publish
find: 'redactRecords(records)'
replace: 'records'
package: ./archive
expect: Publish redacts every string of the records, and leaves the caller's alone
