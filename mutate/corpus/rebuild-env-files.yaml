id: rebuild-env-files
why: 'Rule: the scratch copy must not have the app''s .env or its database files.'
file: dossier/rebuild/internal/sandbox/copy.go
in: '(*Workspace).copySource'
find: 'w.withholds(name, entry)'
replace: 'false'
package: ./dossier/rebuild/internal/sandbox
expect: 'Workspace keeps an app from secrets, real files and other servers'
