id: empty-option-accepted
why: 'An empty gate.Against compared the page with its own replay, and passed.'
file: internal/settings/settings.go
in: 'Typed.To'
find: 'strings.TrimSpace(given.String()) == ""'
replace: 'false'
package: './internal/settings'
expect: 'Options are refused with empty text'
