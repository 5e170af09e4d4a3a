id: rebuild-next-cache-key
why: 'Fixed bug: in a container each restart of Next.js compiled everything again.'
file: dossier/rebuild/internal/sandbox/sandbox.go
in: '(*Workspace).environ'
find: '[]byte(w.scratch)'
replace: '[]byte(strconv.Itoa(port))'
package: ./dossier/rebuild/internal/sandbox
expect: 'Workspace gives Next.js the same key at each start, so that its cache holds'
