id: rebuild-workspace-link
why: 'Fixed bug: a workspace package ran from the real folder, and wrote to its real data.'
file: dossier/rebuild/internal/sandbox/copy.go
in: '(*Workspace).copyDependencies'
find: 'target = filepath.Join(w.Dir, inside)'
replace: ''
package: ./dossier/rebuild/internal/sandbox
expect: 'Workspace runs a workspace package from the copy'
