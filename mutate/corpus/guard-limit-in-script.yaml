id: guard-limit-in-script
why: 'Fixed bug: a limit that was hit inside an inline script was forgotten, and the rest of that script passed.'
file: dossier/rebuild/internal/shellscan/inline.go
in: '(*shell).embeddedShell'
find: '!errors.As(s.err, new(syntax.ParseError))'
replace: 'false'
package: ./dossier/rebuild/internal/guard
expect: 'Guard refuses a command that loops for long inside a script'
