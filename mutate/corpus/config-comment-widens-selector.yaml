id: config-comment-widens-selector
why: 'Rule: unquoted, main #price would allow all of main.'
file: config/yaml.go
in: (*reader).selector
find: 'v.Style == 0'
replace: 'false'
package: ./config
expect: 'Load refuses, with its line, a selector cut short by a comment'
