id: config-second-document
why: 'Rule: pages in a second document must not be left out in silence.'
file: config/yaml.go
in: (*reader).root
find: 'root != nil'
replace: 'false'
package: ./config
expect: 'Load refuses, with its line, a second document'
