id: config-key-twice
why: 'Rule: a second list of pages must not replace the first.'
file: internal/sys/yamlfile/value.go
in: 'Value.Mapping'
find: 'other.Key == known[at]'
replace: 'false'
package: './config'
expect: 'Load refuses, with its line, a key given twice'
