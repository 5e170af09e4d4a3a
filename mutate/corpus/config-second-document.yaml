id: config-second-document
why: 'Rule: pages in a second document must not be left out in silence.'
file: internal/sys/yamlfile/yamlfile.go
in: decode
find: 'root != nil'
replace: 'false'
package: ./config
expect: 'Load refuses, with its line, a second document'
