id: config-empty-against-accepted
why: 'An empty against in a config compared the page with its own replay, and passed.'
file: internal/sys/yamlfile/value.go
in: 'Value.Text'
find: 'strings.TrimSpace(text) == ""'
replace: 'false'
package: './config'
expect: 'Load refuses, with its line, an empty against'
