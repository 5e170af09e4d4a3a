id: config-second-result
why: 'Rule: a later PASS must not replace a FAIL of the same page.'
file: internal/sys/shard/reports.go
in: 'Format.Read'
find: 'source[part] = path'
replace: ''
package: ./config
expect: 'Merge refuses a second result for a page'
