id: rebuild-bare-environment
why: 'Rule: the app must not get the caller''s secrets.'
file: dossier/rebuild/internal/sandbox/sandbox.go
in: '(*Workspace).environ'
find: 'BareEnviron()'
replace: 'os.Environ()'
package: ./dossier/rebuild/internal/sandbox
expect: 'Workspace keeps an app from secrets, real files and other servers'
