id: guard-sed-replacement
why: 'Fixed bug: the words of sed''s replacement text were read as its w command, which blocked a source edit.'
file: dossier/rebuild/internal/shellscan/editors.go
in: '(*shell).sedScript'
find: 'until(next); until(next)'
replace: 'until(next)'
package: ./dossier/rebuild/internal/guard
expect: 'Guard passes reads and source edits'
