id: rebuild-ignored-by-real-path
why: 'Fixed bug: an app could serve ignored data through its real path.'
file: dossier/rebuild/internal/sandbox/files.cjs
find: 'privatePaths.has(real)'
replace: 'false'
package: ./dossier/rebuild/internal/sandbox
expect: 'Workspace hides ignored data from an app that knows its path, in the rest of a monorepo too'
