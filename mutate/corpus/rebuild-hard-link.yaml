id: rebuild-hard-link
why: 'Fixed bug: a library wrote to the user''s node_modules through a hard link.'
file: dossier/rebuild/internal/sandbox/copy.go
in: '(*Workspace).copyDependencies'
find: 'copyFile(file, copied)'
replace: 'os.Link(file, copied)'
package: ./dossier/rebuild/internal/sandbox
expect: 'an app''s writes to its dependencies change only the copy'
