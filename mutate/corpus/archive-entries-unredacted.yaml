id: archive-entries-unredacted
why: 'Rule: entries are redacted before they are written.'
file: archive/publish.go
in: (*Writer).Publish
find: 'redactEntries(records.Normalization, entries)'
replace: 'entries'
package: ./archive
expect: Publish redacts entries
