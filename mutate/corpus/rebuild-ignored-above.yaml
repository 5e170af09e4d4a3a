id: rebuild-ignored-above
why: 'Fixed bug: data that a rule above the app ignores went into the package.'
file: dossier/internal/source/git.go
in: 'AskGit'
find: 'topOf(root)'
replace: 'root, false'
package: ./dossier/internal/source
expect: 'a repo leaves out what git ignores by a rule above the app, in info/exclude or in the user''s own list'
