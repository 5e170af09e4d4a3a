id: rebuild-schema-bound
why: 'Rule: a bound in a schema that is not found is never tested, so a rebuild may move it.'
file: dossier/rebuild/internal/inputs/schemas.go
in: '(*Field).applyLimits'
find: 'addOnce(limits, 0)'
replace: ''
package: ./dossier/rebuild/internal/inputs
expect: 'Read finds nested zod schemas'
