id: config-no-break-space
why: 'Fixed bug: a config with a no-break space after a colon was told to mend its indentation, at the wrong line.'
file: internal/sys/yamlfile/yamlfile.go
in: explain
find: 'pitfalls'
replace: 'pitfalls[:0]'
package: ./config
expect: Load refuses, with its line, a no-break space
