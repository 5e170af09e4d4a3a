id: config-key-twice
why: 'Rule: a second list of pages must not replace the first.'
file: config/yaml.go
in: (*reader).mapping
find: 'other.key == known[at]'
replace: 'false'
package: ./config
expect: 'Load refuses, with its line, a key given twice'
