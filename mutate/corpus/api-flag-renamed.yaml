id: api-flag-renamed
why: 'Rule: a flag that a release had does not disappear unnoticed.'
file: internal/cli/doctor.go
in: doctorCommand
find: '"browser-only"'
replace: '"only-browser"'
package: ./internal/repospec
expect: The API keeps every line of the listing
