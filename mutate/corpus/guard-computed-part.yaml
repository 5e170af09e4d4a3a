id: guard-computed-part
why: 'Fixed bug: rm "./$(tool)" passed, because only a wholly computed path counted as unknown.'
file: dossier/rebuild/internal/guard/fence.go
in: 'overlap'
find: '!strings.Contains(path, shellscan.Unknown)'
replace: 'true'
package: ./dossier/rebuild/internal/guard
expect: 'Guard blocks each kind of shell write'
