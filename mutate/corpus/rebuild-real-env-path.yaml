id: rebuild-real-env-path
why: 'Fixed bug: code that knew the path of the real .env file could read it.'
file: dossier/rebuild/internal/sandbox/files.cjs
find: 'return isPrivate ?'
replace: 'return false ?'
package: ./dossier/rebuild/internal/sandbox
expect: 'Workspace hides a real .env file from an app that knows its path'
