id: config-comment-widens-selector
why: 'Rule: unquoted, main #price would allow all of main.'
file: internal/sys/yamlfile/value.go
in: 'Value.Selector'
find: 'v.Style == 0'
replace: 'false'
package: './config'
expect: 'Load refuses, with its line, a selector cut short by a comment'
