id: rebuild-unstarted-mutant
why: 'Rule: a mutant that keeps the app from starting says nothing about a test.'
file: dossier/rebuild/internal/mutants/check.go
in: '(*checker).kills'
find: 'm.Outcome = NotStarted'
replace: 'm.Outcome = Killed'
package: ./dossier/rebuild
expect: 'Generate counts only what it can trust'
