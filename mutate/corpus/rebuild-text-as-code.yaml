id: rebuild-text-as-code
why: 'Rule: what an app answers must stay text in a test, and never become its code.'
file: dossier/rebuild/internal/suite/render.go
in: 'escape'
find: 'strings.ContainsRune(special, r)'
replace: 'special == ""'
package: ./dossier/rebuild/internal/suite
expect: 'a written test keeps an app''s text as text, and fails on a near miss'
